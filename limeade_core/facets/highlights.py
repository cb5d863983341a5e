"""Which sentences of an item weigh on a linear model, for facets and for the feed alike."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
import pyarrow as pa
from scipy import sparse
from sentencex import segment

from limeade_core.text.index import Index
from limeade_core.text.tfidf import with_data

METHODS = ("shares", "equation-1")
LEVELS = 5


@dataclass(frozen=True)
class Sentences:
    """An item's title, and then the sentences of its text, which add up to the text."""

    texts: list[str]
    counts: sparse.csr_array

    @classmethod
    def of(cls, index: Index, row: int) -> "Sentences":
        title, text = (index.papers[name][int(row)].as_py() for name in ("title", "abstract"))
        starts, end = [], 0
        for sentence in filter(None, map(str.strip, segment("en", text))):
            starts.append(max(text.find(sentence, end), end))
            end = starts[-1] + len(sentence)
        texts = [title, *(text[start:end] for start, end in pairwise([0, *starts[1:], len(text)]) if text)]
        return cls(texts, index.vocabulary.count(pa.chunked_array([texts], pa.string())))

    def term_shares(self, item: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
        """Sentences by terms: each term's contribution to the item's score, split evenly among its mentions."""
        columns, counts = self.counts.indices, self.counts.data
        each = item.toarray()[0, columns] * weights[columns] / np.bincount(columns, counts)[columns]
        return with_data(self.counts, counts * each)


def relative(shares: np.ndarray) -> np.ndarray:
    """Influence from 0 to 1, where 1 is the item's largest share."""
    return shares.clip(0) / max(shares.max(initial=0), 1e-12)


def equation_1(raw: np.ndarray) -> np.ndarray:
    """Influence from the confidence that the item's classifier has in each sentence alone."""
    return np.maximum(0, raw - 0.5) / 0.5


def levels(influence: np.ndarray) -> np.ndarray:
    """The paper's five bins: up to 0.2 is 0, "not influential", and above 0.8 is 4."""
    return np.digitize(influence.round(6), np.arange(1, LEVELS) / LEVELS, right=True)


def influential_spans(index: Index, row: int, weights: np.ndarray) -> list[tuple[int, int, int]]:
    """(start, end, level from 1 to 4) in the item's text, under weights on the index's TF-IDF."""
    sentences = Sentences.of(index, row)
    found = levels(relative(sentences.term_shares(index.tfidf[[row]], weights).sum(axis=1)[1:]))
    edges = pairwise(accumulate(map(len, sentences.texts[1:]), initial=0))
    return [(start, end, int(level)) for (start, end), level in zip(edges, found, strict=True) if level]
