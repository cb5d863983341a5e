"""The terms that explanations are made of, and their counts in texts."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from limeade_core.text.topics import read_as_topics
from limeade_core.text.words import CHUNK, GENERIC, HYPHENS, TOKEN, Stream, phrase, stem

SIZE = 20_000
SAMPLE = 30_000  # papers that choose the terms; all papers are counted
LONGEST = 4  # words in the long form of an abbreviation
# Adjectives are no topics, and two initials mean too many things unless tied to a long form.
NO_TOPIC = (
    r"(?i:.*\w{3}(ed|[ai]ble|ally)|.*\w-(free|level|aware|agnostic|centric|driven|wise)"
    r"|(\w+ally|fully|highly|closely) .*)|[A-Z]{2}s?|[a-z]{1,2}\d?"
)


@dataclass(frozen=True)
class Vocabulary:
    terms: np.ndarray
    """Each column's term, in its commonest spelling."""
    is_topic: np.ndarray
    """Whether a term can be shown. All terms serve the ranker and can be typed as advice."""
    codes: np.ndarray
    columns: np.ndarray
    """The column of each code. An abbreviation and its long form share one."""

    @classmethod
    def learn(cls, titles: pa.ChunkedArray, abstracts: pa.ChunkedArray) -> "Vocabulary":
        rows = np.unique(np.linspace(0, len(titles) - 1, SAMPLE).astype(int))
        stream = Stream.of(pa.chunked_array([*titles.take(rows).chunks, *abstracts.take(rows).chunks]))
        found = pd.concat([_frequent(stream, length, starts, len(rows)) for length, starts in stream.runs(2)])
        found = found.sort_values(["count", "code"], ascending=False).head(SIZE).set_index("code")
        found["term"] = [stream.spell(*place) for place in zip(found.start, found.length, strict=True)]

        found["is_topic"] &= ~found.term.astype(str).str.fullmatch(NO_TOPIC)
        ties = _long_forms(stream, found.term)
        found.loc[list(ties), "term"] = [f"{long} ({found.term[code]})" for code, long in ties.items()]
        found.loc[list(ties), "is_topic"] = [
            Stream.of([long]).kind.max() > GENERIC and not re.fullmatch(NO_TOPIC, long)
            for long in ties.values()
        ]
        aliases = {phrase(long).code: code for code, long in ties.items()}
        found = found[~found.index.isin(list(aliases))]
        codes = np.array([*found.index, *aliases], np.uint64)
        columns = found.index.get_indexer(np.array([*found.index, *aliases.values()], np.uint64))
        return cls(found.term.to_numpy(str), found.is_topic.to_numpy(bool), codes, columns.astype(np.int32))

    def column(self, term: str) -> int | None:
        """Finds a term as it is shown, or by any inflection, abbreviation or long form."""
        return self._by_code.get(phrase(term).code)

    def key(self, term: str) -> str:
        """The same for all ways of writing one term."""
        column = self.column(term)
        return f"#{phrase(term).code}" if column is None else str(column)

    def count(self, texts: pa.ChunkedArray) -> sparse.csr_array:
        parts = [self._count(texts[start : start + CHUNK]) for start in range(0, len(texts), CHUNK)]
        return sparse.vstack(parts, format="csr")

    def spans(self, text: str, columns: list[int]) -> list[tuple[int, int, int]]:
        """(start, end, column) for each place where the text holds one of these terms."""
        words = [(word.start(), word.start() + len(word[0].rstrip(HYPHENS))) for word in TOKEN.finditer(text)]
        return sorted(
            (words[start][0], words[start + length - 1][1], int(column))
            for length, starts, found in self._occurrences(Stream.of([text]))
            for start, column in zip(starts, found, strict=True)
            if column in columns
        )

    @cached_property
    def stems(self) -> "_Stems":
        return _Stems(self.terms)

    def _occurrences(self, stream: Stream) -> list[tuple[int, np.ndarray, np.ndarray]]:
        found = []
        for length, starts in stream.runs(LONGEST):
            at = self._code_index.get_indexer(stream.phrases(starts, length))
            found.append((length, starts[at >= 0], self.columns[at[at >= 0]]))
        return found

    def _count(self, texts: pa.ChunkedArray) -> sparse.csr_array:
        stream = Stream.of(texts)
        _, starts, columns = zip(*self._occurrences(stream), strict=True)
        places = stream.text[np.concatenate(starts)], np.concatenate(columns)
        return sparse.csr_array((np.ones(len(places[0]), np.float32), places), (len(texts), len(self.terms)))

    @cached_property
    def _code_index(self) -> pd.Index:
        index = pd.Index(self.codes)
        index.get_indexer(self.codes[:1])  # builds its hash table before threads can race to
        return index

    @cached_property
    def _by_code(self) -> dict[int, int]:
        return dict(zip(self.codes.tolist(), self.columns.tolist(), strict=True))


class _Stems(dict[int, frozenset[str]]):
    """The stems of each column's words, worked out on first use."""

    def __init__(self, terms: np.ndarray) -> None:
        self.terms = terms

    def __missing__(self, column: int) -> frozenset[str]:
        self[column] = frozenset(map(stem, re.findall(r"\w+", self.terms[column].casefold())))
        return self[column]


def _frequent(stream: Stream, length: int, starts: np.ndarray, titles: int) -> pd.DataFrame:
    """The commonest phrases of one length, and which of them read as topics."""
    number, codes = pd.factorize(stream.phrases(starts, length))
    count = np.bincount(number, minlength=len(codes))
    kept = np.argsort(-count, kind="stable")[:SIZE]
    kept = kept[count[kept] >= length]
    rank = np.full(len(codes), -1, np.int32)
    rank[kept] = np.arange(len(kept))
    starts, number, count = starts[rank[number] >= 0], rank[number][rank[number] >= 0], count[kept]
    last = starts + length - 1

    spelled = stream.spelling[starts].astype(np.int64) * len(stream.spellings) + stream.spelling[last]
    variant, variants = pd.factorize(spelled)
    example = np.empty(len(variants), int)
    example[variant] = np.arange(len(variant))
    example = example[np.argsort(np.bincount(variant), kind="stable")]
    start = np.empty(len(kept), int)
    start[number[example]] = starts[example]  # the commonest spelling is written last

    is_topic = read_as_topics(stream, length, starts, number, titles)
    return pd.DataFrame(
        {"code": codes[kept], "count": count, "start": start, "length": length, "is_topic": is_topic}
    )


def _long_forms(stream: Stream, terms: pd.Series) -> dict[int, str]:
    """The long form of each abbreviation that papers agree on, from "reinforcement learning (RL)"."""
    brackets = np.flatnonzero(np.array([word == "(" for word in stream.spellings])[stream.spelling])
    defined: dict[int, Counter[str]] = defaultdict(Counter)
    spelling = {code: term for code, term in terms.items() if re.fullmatch(rf"[A-Z]{{2,{LONGEST}}}s?", term)}
    bracketed = Counter(stream.code[brackets + 1].tolist())
    for bracket in brackets[np.isin(stream.code[brackets + 1], np.array(list(spelling), np.uint64))]:
        code = int(stream.code[bracket + 1])
        initials = spelling[code].removesuffix("s").lower()
        start = max(bracket - len(initials), 0)
        long = stream.spell(start, len(initials)).lower()
        if [word[:1] for word in re.split("[ -]", long)] == list(initials) and (
            stream.kind[start:bracket] >= GENERIC
        ).all():
            defined[code][long] += 1
    ties = {}
    for code, forms in defined.items():
        long = forms.most_common(1)[0][0]
        agreeing = sum(count for form, count in forms.items() if phrase(form).code == phrase(long).code)
        if agreeing >= max(2, 0.8 * forms.total(), 0.65 * bracketed[code]):
            ties[code] = long
    return ties
