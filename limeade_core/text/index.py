"""A collection as the rankers and pages need it. Row i of everything is the paper at position i."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from limeade_core.advice.pool import Holders, Pool
from limeade_core.text import tfidf
from limeade_core.text.vocabulary import Vocabulary
from limeade_core.text.words import phrase


@dataclass(frozen=True)
class About:
    encoder: str
    generation: int
    """Rises whenever the vocabulary, IDF, whitening and surrogate map are learnt anew."""
    learnt_from: int
    """How many papers there were then."""
    revision: int
    """The last import that the index holds."""
    recipe: str
    """The code and word lists that made it."""


def texts(papers: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(papers["title"], papers["abstract"], ". ")


def spread(rows: int, most: int) -> np.ndarray:
    """An even sample of row numbers."""
    return np.linspace(0, rows - 1, min(rows, most)).round().astype(int)


@dataclass(frozen=True, eq=False)
class Index:
    about: About
    papers: pa.Table
    """paper_id, title, abstract, year, published, authors, categories, doi and url."""
    arrays: dict[str, np.ndarray] = field(repr=False)
    _holders: dict[str, Holders] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.papers)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(*(self.arrays[name] for name in ("terms", "is_topic", "codes", "columns")))

    @cached_property
    def tfidf(self) -> sparse.csr_array:
        parts = tuple(self.arrays[f"tfidf_{part}"] for part in ("data", "indices", "indptr"))
        return sparse.csr_array(parts, (len(self), len(self.vocabulary.terms)))

    @cached_property
    def pool(self) -> Pool:
        means = (self.arrays[name] for name in ("mean_embedding", "mean_root", "whitening"))
        return Pool(self.arrays["embeddings"], tfidf.with_data(self.tfidf, self.arrays["roots"]), *means)

    @cached_property
    def paper_ids(self) -> list[str]:
        return self.papers["paper_id"].to_pylist()

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {paper_id: row for row, paper_id in enumerate(self.paper_ids)}

    def records(self, rows: Iterable[int]) -> list[dict[str, Any]]:
        return [self.papers.slice(row, 1).to_pylist()[0] for row in rows]

    def holders(self, term: str) -> Holders:
        """The papers that hold a term, by falling TF-IDF. The term need not be in the vocabulary."""
        key = self.vocabulary.key(term)
        if (found := self._holders.get(key)) is None:
            column = self.vocabulary.column(term)
            rows, amounts = self._scan(term) if column is None else self._postings(column)
            order = np.argsort(-amounts, kind="stable")
            found = self._holders[key] = Holders(rows[order], amounts[order])
        return found

    def _postings(self, column: int) -> tuple[np.ndarray, np.ndarray]:
        own = slice(*self.arrays["postings_indptr"][column : column + 2])
        return self.arrays["postings_indices"][own], self.arrays["postings_data"][own]

    def _scan(self, term: str) -> tuple[np.ndarray, np.ndarray]:
        words = phrase(term).words
        rows = np.arange(len(self) if words else 0)
        known = [column for word in words if (column := self.vocabulary.column(word)) is not None]
        for column in known:
            rows = np.intersect1d(rows, self._postings(column)[0], assume_unique=True)
        papers = self.papers.select(["title", "abstract"])
        papers = papers.take(rows) if len(rows) < len(self) else papers
        if len(rows):
            title, abstract = (
                pc.match_substring_regex(part, phrase(term).pattern) for part in papers.columns
            )
            likely = pc.or_(title, abstract).to_numpy()
            rows, papers = rows[likely], papers.filter(likely)
        counts = phrase(term).occurrences(texts(papers))
        rows, counts = rows[counts > 0], counts[counts > 0]
        weights = counts * tfidf.inverse_frequency(len(rows), len(self))
        return rows, (weights / np.hypot(self.arrays["lengths"][rows], weights)).astype(np.float32)
