"""Finding papers by their words, categories and dates."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from limeade_core.errors import LimeadeError
from limeade_core.text.index import Index
from limeade_core.text.words import is_word, phrase

MOST_WORDS = 40


def search(index: Index, query: str) -> np.ndarray:
    """Rows that hold any of the query's words: those with most of them first, then by TF-IDF."""
    if query.strip() in index.row_of:
        return np.array([index.row_of[query.strip()]])
    words = phrase(query).words
    if len(words) > MOST_WORDS:
        raise LimeadeError(f"A search can have at most {MOST_WORDS} words.")
    pairs = [pair for pair in map(" ".join, pairwise(words)) if index.vocabulary.column(pair) is not None]
    scores = np.zeros(len(index))
    for term in {*(list(filter(is_word, words)) or [query]), *pairs}:
        rows, amounts = index.holders(term)
        scores[rows] += 1 + amounts
    found = np.flatnonzero(scores)
    return found[np.argsort(-scores[found], kind="stable")]


def categories(index: Index) -> dict[str, int]:
    """How many papers each category has, largest first."""
    counts = pc.value_counts(pc.list_flatten(index.papers["categories"])).to_pylist()
    return {row["values"]: row["counts"] for row in sorted(counts, key=lambda row: -row["counts"])}


def matching(
    index: Index, *, categories: Sequence[str] = (), since: date | None = None, until: date | None = None
) -> np.ndarray:
    """A mask of the papers in any of the categories and within the dates. A bare year counts as all its days."""
    mask = np.ones(len(index), bool)
    if categories:
        column = index.papers["categories"]
        chosen = pc.is_in(pc.list_flatten(column), pa.array(categories))
        mask[:] = False
        mask[pc.list_parent_indices(column).filter(chosen).to_numpy()] = True
    for day, holds in ((since, pc.greater_equal), (until, pc.less_equal)):
        if day:
            within = pc.coalesce(
                holds(index.papers["published"], day), holds(index.papers["year"], day.year), False
            )
            mask &= within.to_numpy()
    return mask
