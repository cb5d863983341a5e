"""Interpretable spaces: the features that explanations show and that advice is about."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from difflib import get_close_matches
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.utils import _safe_indexing as take

from limeade_core.advice import lime
from limeade_core.errors import LimeadeError

Batch = Any
"""Instances as an estimator takes them: an array, a sparse matrix, a frame or a list."""


def join(batches: Sequence[Batch]) -> Batch:
    if isinstance(batches[0], pd.DataFrame):
        return pd.concat(batches, ignore_index=True)
    if sparse.issparse(batches[0]):
        return sparse.vstack(batches, format="csr")
    if isinstance(batches[0], np.ndarray):
        return np.concatenate(batches)
    return [instance for batch in batches for instance in batch]


class Space(BaseEstimator, ABC):
    """The paper's h'. Every `x` is a batch of one instance."""

    @abstractmethod
    def fit(self, pool: Batch) -> Self:
        """Learn the features, and which instances of the pool have them."""

    @abstractmethod
    def parts(self, x: Batch) -> list[Any]:
        """The features that x has."""

    @abstractmethod
    def mask(self, x: Batch, keep: np.ndarray) -> Batch:
        """For each row of `keep`, x with only those of its parts."""

    @abstractmethod
    def key(self, j: Any, x: Batch | None) -> Hashable:
        """What advice on j is about: later advice with the same key replaces it."""

    @abstractmethod
    def affinity(self, j: Any, x: Batch | None) -> np.ndarray:
        """For each instance of the pool, how much it has j, times its proximity to x."""

    def one(self, instance: Any) -> Batch:
        return [instance]

    def generate(self, j: Any, x: Batch | None, k: int, rng: np.random.Generator) -> tuple[Batch, np.ndarray]:
        """Made-up instances that have j, and their proximity: x with others of its parts hidden."""
        parts = [] if x is None else self.parts(x)
        if j not in parts:
            raise LimeadeError(f"To generate instances, pass on= an instance that has {j!r}.")
        keep = lime.draw_masks(len(parts), k, rng)
        keep[:, parts.index(j)] = True
        return self.mask(x, keep), lime.mask_proximity(keep)


class Vocabulary(Space):
    """A space whose features mean the same in every instance, so that it can have a global surrogate."""

    names_: pd.Index
    pool_: sparse.csr_array

    @abstractmethod
    def transform(self, X: Batch) -> sparse.csr_array:
        """How much each instance has each feature, with sorted indices."""

    def parts(self, x: Batch) -> list[Any]:
        return list(self.names_[self.transform(x).indices])

    def key(self, j: Any, x: Batch | None) -> Hashable:
        if j not in self.names_:
            near = ", ".join(map(repr, get_close_matches(str(j), self.names_)))
            raise LimeadeError(
                f"No instance has the feature {j!r}." + (f" Close to it: {near}." * bool(near))
            )
        return j

    def affinity(self, j: Any, x: Batch | None) -> np.ndarray:
        amount = self.pool_[:, [self.names_.get_loc(j)]].toarray().ravel()
        if x is None:
            return amount
        return amount * lime.proximity(cosine_similarity(self.pool_, self.transform(x)).ravel(), width=0.5)


class Columns(Vocabulary):
    """For tables. A number is `age high` or `age low`, about its median; anything else is `city = Oslo`."""

    def fit(self, pool: Batch) -> Self:
        if sparse.issparse(pool) or np.ndim(pool) != 2:
            raise LimeadeError(
                "Columns() reads dense tables. For text pass Words(), for pictures Superpixels()."
            )
        table = self.table_ = pd.DataFrame(pool).reset_index(drop=True)
        numbers = table.select_dtypes("number")
        # Where most values are the largest, nothing lies above the median.
        self.cuts_ = numbers.median().where(numbers.median() < numbers.max(), numbers.mean())
        self.names_ = pd.Index(pd.unique(self._describe(pool).ravel())).dropna()
        self.pool_ = self.transform(pool)
        return self

    def transform(self, X: Batch) -> sparse.csr_array:
        described = self._describe(X)
        found = self.names_.get_indexer(described.ravel()).reshape(described.shape)
        rows, columns = np.nonzero(found >= 0)
        return sparse.csr_array(
            (np.ones(len(rows)), (rows, found[rows, columns])), (len(found), len(self.names_))
        )

    def one(self, instance: Any) -> Batch:
        if isinstance(instance, pd.Series):
            return pd.DataFrame([instance])
        return instance if isinstance(instance, pd.DataFrame) else np.reshape(instance, (1, -1))

    def mask(self, x: Batch, keep: np.ndarray) -> Batch:
        """A hidden value gives way to one drawn from its column of the pool."""
        table = pd.DataFrame(take(x, [0] * len(keep))).reset_index(drop=True)
        column_of = dict(zip(self._describe(x)[0], self.table_.columns, strict=True))
        rng = np.random.default_rng(np.packbits(keep))
        for part, kept in zip(self.parts(x), keep.T, strict=True):
            column = column_of[part]
            table[column] = np.where(kept, table[column], rng.choice(self.table_[column], len(keep)))
        return table if isinstance(x, pd.DataFrame) else table.to_numpy()

    def _describe(self, X: Batch) -> np.ndarray:
        table, described = pd.DataFrame(X), []
        for column in self.table_:
            values, name = table[column], column if isinstance(column, str) else f"x{column}"
            if column in self.cuts_:
                words = np.where(values.astype(float) > self.cuts_[column], f"{name} high", f"{name} low")
            else:
                words = f"{name} = " + values.astype(str)
            described.append(np.where(values.isna(), np.array(None), words))
        return np.column_stack(described)
