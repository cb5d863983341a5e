"""The default ranker: kernel ridge regression on whitened embeddings and terms, in closed form."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from limeade_core.advice.pool import Holders, Pool, unit
from limeade_core.advice.rankers import Linear, Training, instances, mixing

TERMS = 0.75
DISLIKE = -0.3


@dataclass(frozen=True)
class HybridRanker:
    size: int = 300

    def get_instance(self, pool: Pool, training: Training, j: Holders) -> tuple[np.ndarray, np.ndarray]:
        rows, amounts = j.rows[: self.size], j.amounts[: self.size]
        likes = [row for row, label in training.ratings.items() if label > 0]
        if not likes:
            return rows, amounts
        taste = unit(pool.embeddings[likes].mean(axis=0) - pool.mean_embedding)
        return rows, amounts * np.exp(3 * (pool.embeddings[rows] - pool.mean_embedding) @ taste)

    def fit(self, pool: Pool, trainings: Sequence[Training]) -> list[Linear]:
        return [self._retrain(pool, training) for training in trainings]

    def _retrain(self, pool: Pool, training: Training) -> Linear:
        taught = instances(self, pool, training)
        mix = mixing(pool, [instance.x for instance in taught])
        Z = (mix @ pool.embeddings - pool.mean_embedding) @ pool.whitening
        T = (mix @ pool.roots).toarray() - pool.mean_root
        kernel = (
            (1 - TERMS) * Z @ Z.T + TERMS * T @ T.T + np.diag([1 / instance.weight for instance in taught])
        )
        alpha = np.linalg.solve(kernel, [1 if instance.y > 0 else DISLIKE for instance in taught]).astype(
            np.float32
        )
        w, u = (1 - TERMS) * pool.whitening @ (alpha @ Z), TERMS * alpha @ T
        return Linear(pool, w, u, -float(w @ pool.mean_embedding + u @ pool.mean_root))
