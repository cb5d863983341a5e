"""Text as a stream of words. The work on single words is done once per distinct spelling."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from os.path import commonprefix
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
import Stemmer

from limeade_core.seeds import digest

PUNCTUATION, STOP, GENERIC, VAGUE, CONTENT = range(5)
HYPHENS = "-‐‑"
TOKEN = regex.compile(rf"[\p{{L}}\p{{N}}\p{{M}}]+[{HYPHENS}]?|\S")  # a word keeps the hyphen after it
CHUNK = 4_000  # texts in a stream
_MIX = 0x9E3779B97F4A7C15
_STEMMER, _STEMMING = Stemmer.Stemmer("english", 0), Lock()
_INFLECTION = re.compile(r"(i?e[sd]?|ings?|[dsy])$")
_PLURAL_INITIALS = re.compile(
    r"(?<=[^aeiou]{3})s$|(?<=[^aeiou]{2}u)s$"
)  # LLMs and GPUs, which Snowball leaves


def stem(word: str) -> str:
    """The same for "fair" and "fairness"."""
    with _STEMMING:
        return _STEMMER.stemWord(word)


def word_key(spelling: str) -> str:
    """The same for inflections ("train", "Training") and not for derivations ("transform", "transformer")."""
    word = unicodedata.normalize("NFKC", re.sub("(?<=[A-Z]{2})s$", "", spelling)).casefold().rstrip(HYPHENS)
    if len(word) <= 5 and not word.endswith("ss"):
        word = _PLURAL_INITIALS.sub("", word)
    root = stem(word)
    if root == word:
        return root
    ending = _INFLECTION.sub("", word[len(commonprefix([root, word])) :])
    return root if ending in ("", root[-1:]) else f"{root}+{ending}"


def _listed(name: str) -> set[str]:
    text = (Path(__file__).parent / name).read_text("utf-8")
    return {word_key(word) for word in re.sub("#.*", "", text).split()}


_KINDS = {
    key: kind
    for name, kind in (("vague_words.txt", VAGUE), ("generic_words.txt", GENERIC), ("stop_words.txt", STOP))
    for key in _listed(name)
}


class Word(NamedTuple):
    code: int
    kind: int
    hyphenated: bool


@lru_cache(maxsize=200_000)
def _word(spelling: str) -> Word:
    key = word_key(spelling)
    if not key[:1].isalnum():
        return Word(digest(key), PUNCTUATION, False)
    kind = _KINDS.get(key, CONTENT) if any(map(str.isalpha, key)) else STOP
    return Word(digest(key), GENERIC if kind == CONTENT and len(key) == 1 else kind, spelling[-1] in HYPHENS)


def is_word(spelling: str) -> bool:
    """Neither punctuation nor a stop word."""
    return _word(spelling).kind >= GENERIC


@dataclass(frozen=True)
class Stream:
    """Texts, end to end. Every array has an entry for each word or mark, and each text ends in a full stop."""

    spellings: list[str]
    spelling: np.ndarray
    text: np.ndarray
    code: np.ndarray
    kind: np.ndarray
    hyphenated: np.ndarray

    @classmethod
    def of(cls, texts: pa.ChunkedArray | list[str]) -> "Stream":
        column = (
            pa.chunked_array([texts], pa.string()) if isinstance(texts, list) else texts.cast(pa.string())
        )
        split = pc.utf8_split_whitespace(pc.binary_join_element_wise(column, " .", "").combine_chunks())
        runs = split.flatten().dictionary_encode()
        pieces = [[run] if run.isalnum() else TOKEN.findall(run) for run in runs.dictionary.to_pylist()]
        distinct = pa.array(chain.from_iterable(pieces), pa.string()).dictionary_encode()
        offsets = np.cumsum([0, *map(len, pieces)], dtype=np.int32)
        by_run = pa.ListArray.from_arrays(offsets, distinct.indices).take(runs.indices)
        spellings = distinct.dictionary.to_pylist()
        words = np.array(list(map(_word, spellings)), [("code", "u8"), ("kind", "i1"), ("hyphenated", "?")])
        spelling = by_run.flatten().to_numpy()
        lengths = np.diff(by_run.offsets.to_numpy()[split.offsets.to_numpy()])
        text = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        return cls(spellings, spelling, text, *(words[name].copy()[spelling] for name in Word._fields))

    def phrases(self, starts: np.ndarray, length: int) -> np.ndarray:
        """A code for the `length` words from each start, which is the same wherever their keys are."""
        codes = self.code[starts]
        for offset in range(1, length):
            codes = codes * np.uint64(_MIX) + self.code.take(starts + offset, mode="clip")
        return codes

    def runs(self, longest: int) -> Iterator[tuple[int, np.ndarray]]:
        """For each length, where that many words start with no stop word or punctuation among them.

        Stop words come first, each alone: how a paper is worded tells a ranker what kind of paper it is.
        """
        yield 1, np.flatnonzero(self.kind == STOP)
        starts = np.flatnonzero(self.kind >= GENERIC)
        for length in range(1, longest + 1):
            yield length, starts
            starts = starts[self.kind[starts + length] >= GENERIC]

    def spell(self, start: int, length: int) -> str:
        words = (self.spellings[number] for number in self.spelling[start : start + length])
        return re.sub(f"[{HYPHENS}] ", "-", " ".join(words)).rstrip(HYPHENS)


class Phrase(NamedTuple):
    code: int
    words: tuple[str, ...]

    @property
    def pattern(self) -> str:
        """A regular expression that matches every text that holds the phrase, and a few more."""
        words = [word.lower().rstrip(HYPHENS) for word in self.words]
        starts = [commonprefix([stem(word), word]) for word in words]
        return "(?is)" + ".{0,16}".join(re.escape(start[: max(len(start) - 1, 3)]) for start in starts)

    def occurrences(self, texts: pa.ChunkedArray) -> np.ndarray:
        counts = np.zeros(len(texts))
        for start in range(0, len(texts), CHUNK):
            stream = Stream.of(texts[start : start + CHUNK])
            found = stream.phrases(np.arange(len(stream.code)), len(self.words)) == self.code
            np.add.at(counts, start + stream.text[found], 1)
        return counts


@lru_cache(maxsize=50_000)
def phrase(term: str) -> Phrase:
    """A typed or logged term, read as a paper's text is. An abbreviation in brackets after it is dropped."""
    words = tuple(TOKEN.findall(re.sub(r"(?<=\w) \(\w+\)$", "", term.strip().strip("\"'“”‘’.,;"))))
    code = 0
    for word in words:
        code = (code * _MIX + _word(word).code) % 2**64
    return Phrase(code, words)
