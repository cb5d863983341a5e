"""The opaque models. Each takes advice through Algorithm 1, and fits many trainings in one call."""

from collections.abc import Sequence
from dataclasses import dataclass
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


class Model(Protocol):
    def scores(self, rows: np.ndarray | None = None) -> np.ndarray:
        """Of these rows of the pool, or of all."""


class Ranker(Protocol):
    def get_instance(self, pool: Pool, training: Training, j: Holders) -> tuple[np.ndarray, np.ndarray]:
        """The rows that a pseudo-instance for j is made from, and their proximities."""

    def fit(self, pool: Pool, trainings: Sequence[Training]) -> Sequence[Model]: ...


def instances(ranker: Ranker, pool: Pool, training: Training) -> list[Instance[Centroid]]:
    """The ratings, then one pseudo-instance for each piece of advice. Rankers retrain on these in batches."""
    return take_advice(
        (Instance(Centroid((row,), (1.0,)), label) for row, label in training.ratings.items()),
        training.advice,
        get_instance=partial(ranker.get_instance, pool, training),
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
    pool: Pool
    embedding_weights: np.ndarray
    root_weights: np.ndarray | None = None
    intercept: float = 0.0

    def scores(self, rows: np.ndarray | None = None) -> np.ndarray:
        embeddings = self.pool.embeddings if rows is None else self.pool.embeddings[rows]
        scores = embeddings @ self.embedding_weights + np.float32(self.intercept)
        if self.root_weights is not None:
            scores += (self.pool.roots if rows is None else self.pool.roots[rows]) @ self.root_weights
        return scores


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

    def get_instance(self, pool: Pool, training: Training, j: Holders) -> tuple[np.ndarray, np.ndarray]:
        rows = j.rows[: self.size]
        return rows, np.ones(len(rows))

    def fit(self, pool: Pool, trainings: Sequence[Training]) -> list[Model]:
        return [self._retrain(pool, training) for training in trainings]

    def _retrain(self, pool: Pool, training: Training) -> Model:
        from sklearn.svm import LinearSVC

        from limeade_core.advice.fitting import fit_weighted

        rated = len(training.ratings)
        drawn = np.random.default_rng(training.seed).choice(
            len(pool), min(len(pool), RANDOM_NEGATIVES + rated), False
        )
        negatives = [row for row in drawn.tolist() if row not in training.ratings][:RANDOM_NEGATIVES]
        taught = instances(self, pool, training)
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
        svm = LinearSVC(C=0.01, random_state=0).fit(X, y, sample_weight=weight)
        return Linear(pool, svm.coef_[0].astype(np.float32), intercept=svm.intercept_[0])
