"""The opaque models. Each takes advice through Algorithm 1, and fits many trainings in one call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy import sparse

from limeade_core.advice.algorithm import Advice, Instance, take_advice
from limeade_core.advice.pool import Holders, Pool

RANDOM_NEGATIVES = 100


class Training(NamedTuple):
    ratings: dict[int, int]
    """Label by row of the pool."""
    advice: Sequence[Advice[Holders]] = ()
    seed: int = 0


class Centroid(NamedTuple):
    """A weighted mean of rows of the pool. A rated row is the centroid of itself."""

    rows: Sequence[int] | np.ndarray
    shares: Sequence[float] | np.ndarray


Sampler = Callable[[int, Holders], tuple[np.ndarray, np.ndarray]]
"""GETINSTANCE for each training of a batch, by number: rows that hold j, and their proximities."""


class Model(Protocol):
    def scores(self, rows: np.ndarray | None = None) -> np.ndarray:
        """Of these rows of the pool, or of all."""


class Models(Model, Protocol):
    """One for each training. Their scores have a column each."""

    def __getitem__(self, number: int) -> Model: ...


class Ranker(Protocol):
    def sampler(self, pool: Pool, trainings: Sequence[Training]) -> Sampler: ...

    def fit(self, pool: Pool, trainings: Sequence[Training]) -> Models: ...


def instances(sampler: Sampler, number: int, training: Training) -> list[Instance[Centroid]]:
    """The ratings, then one pseudo-instance for each piece of advice. Rankers retrain on these in batches."""
    return take_advice(
        (Instance(Centroid((row,), (1.0,)), label) for row, label in training.ratings.items()),
        training.advice,
        get_instance=partial(sampler, number),
        condense=Centroid,
        retrain=list,
    )


def mixing(pool: Pool, centroids: Sequence[Centroid]) -> sparse.csr_array:
    """Times a representation of the pool, this gives the centroids in it."""
    rows = np.concatenate([np.empty(0, np.int32), *(x.rows for x in centroids)], dtype=np.int32)
    shares = np.concatenate([np.empty(0), *(x.shares for x in centroids)], dtype=np.float32)
    starts = np.cumsum([0, *(len(x.rows) for x in centroids)], dtype=np.int32)
    return sparse.csr_array((shares, rows, starts), (len(centroids), len(pool)))


@dataclass(frozen=True)
class Linear:
    """One model, or a batch whose weights have a column each."""

    pool: Pool
    embedding_weights: np.ndarray
    intercept: Any = 0.0
    root_weights: Any = None
    marks: Any = None
    """Further features of the pool's rows, as a sparse matrix."""
    mark_weights: Any = None

    def scores(self, rows: np.ndarray | None = None) -> np.ndarray:
        scores = self.intercept
        for features, weights in (
            (self.pool.embeddings, self.embedding_weights),
            (self.pool.roots, self.root_weights),
            (self.marks, self.mark_weights),
        ):
            if weights is not None:
                scores = scores + (features if rows is None else features[rows]) @ weights
        return scores

    def __getitem__(self, number: int) -> "Linear":
        names = ("embedding_weights", "intercept", "root_weights", "mark_weights")
        return replace(self, **{name: getattr(self, name)[..., number].copy() for name in names})


class Separate(list[Model]):
    def scores(self, rows: np.ndarray | None = None) -> np.ndarray:
        return np.column_stack([model.scores(rows) for model in self])


@dataclass(frozen=True)
class Fitted:
    pool: Pool
    estimator: Any

    def scores(self, rows: np.ndarray | None = None) -> np.ndarray:
        embeddings = self.pool.embeddings if rows is None else self.pool.embeddings[rows]
        if hasattr(self.estimator, "decision_function"):
            return self.estimator.decision_function(embeddings)
        if hasattr(self.estimator, "predict_proba"):
            return self.estimator.predict_proba(embeddings)[:, 1]
        return self.estimator.predict(embeddings)


@dataclass(frozen=True)
class PaperRanker:
    """Section 4 of the paper: a linear SVM, or any other estimator, on embeddings with random negatives."""

    estimator: Any = None
    size: int = 100

    def sampler(self, pool: Pool, trainings: Sequence[Training]) -> Sampler:
        return lambda _, j: (j.rows[: self.size], np.ones(len(j.rows[: self.size])))

    def fit(self, pool: Pool, trainings: Sequence[Training]) -> Separate:
        sampler = self.sampler(pool, trainings)
        return Separate(self._retrain(pool, each, instances(sampler, 0, each)) for each in trainings)

    def _retrain(self, pool: Pool, training: Training, taught: list[Instance[Centroid]]) -> Model:
        from sklearn import config_context
        from sklearn.svm import LinearSVC

        from limeade_core.advice.fitting import fit_weighted

        rated = len(training.ratings)
        drawn = np.random.default_rng(training.seed).choice(
            len(pool), min(len(pool), RANDOM_NEGATIVES + rated), False
        )
        negatives = [row for row in drawn.tolist() if row not in training.ratings][:RANDOM_NEGATIVES]
        y = np.array([instance.y for instance in taught] + [-1] * len(negatives))
        if len(set(y)) < 2:
            return Linear(pool, np.zeros_like(pool.mean_embedding))
        X = np.vstack(
            [mixing(pool, [instance.x for instance in taught]) @ pool.embeddings, pool.embeddings[negatives]]
        )

        # Classes are balanced without the advice, which would otherwise dilute the real ratings.
        total = max(rated + len(negatives), 1)
        likes = sum(label > 0 for label in training.ratings.values())
        balance = total / 2 / np.maximum(np.where(y > 0, likes, total - likes), 1)
        weight = balance * ([instance.weight for instance in taught] + [1] * len(negatives))
        if self.estimator is not None:
            return Fitted(pool, fit_weighted(self.estimator, X, y, weight))
        with config_context(assume_finite=True, skip_parameter_validation=True):  # a third of a small fit
            svm = LinearSVC(C=0.01, random_state=0).fit(X, y, sample_weight=weight)
        return Linear(pool, svm.coef_[0].astype(np.float32), float(svm.intercept_[0]))
