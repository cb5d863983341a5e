"""The default ranker: kernel ridge regression on whitened embeddings and terms, in closed form.

Both representations are centred, so an average paper scores 0 and no random negatives are needed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from limeade_core.advice.kernel import Kernel
from limeade_core.advice.pool import Holders, Pool, unit
from limeade_core.advice.rankers import Linear, Sampler, Training, instances, mixing

DISLIKE_TARGET = -0.3
DISLIKE_WEIGHT = 0.5  # a dislike is mostly a near miss, which still shows the feed's subject
LOCALITY = 3
FULL_THUMBS = 4  # more thumbs share the weight of this many, or they would drown the ratings
# Each advised term is also a feature of its own, held by pseudo-instances and by the unrated papers that
# have the term. This is what makes a thumb visible. Its weight in the kernel, by the thumb's direction:
MARK = {1: 0.012, -1: 0.06}


@dataclass(frozen=True)
class HybridRanker:
    size: int = 300

    def sampler(self, pool: Pool, trainings: Sequence[Training]) -> Sampler:
        """Proximity is to the feed's likes, so that "agents" means what this feed means by it."""
        tastes = np.zeros((len(trainings), len(pool.mean_embedding)), np.float32)
        for taste, training in zip(tastes, trainings, strict=True):
            if training.advice and (likes := [row for row, label in training.ratings.items() if label > 0]):
                taste += pool.embeddings[likes].sum(axis=0) / len(likes) - pool.mean_embedding
        tastes = unit(tastes)
        found: dict[int, tuple[np.ndarray, np.ndarray]] = {}

        def get_instance(number: int, j: Holders) -> tuple[np.ndarray, np.ndarray]:
            if id(j) not in found:  # the trainings of a batch mostly share their terms
                rows = j.rows[: self.size]
                nearness = tastes @ pool.embeddings[rows].T
                found[id(j)] = rows, np.sqrt(j.amounts[: self.size]) * np.exp(LOCALITY * nearness)
            rows, pi = found[id(j)]
            return rows, pi[number]

        return get_instance

    def fit(self, pool: Pool, trainings: Sequence[Training]) -> Linear:
        sampler = self.sampler(pool, trainings)
        taught = [instances(sampler, number, training) for number, training in enumerate(trainings)]
        rated = {row: at for at, row in enumerate({row: None for each in trainings for row in each.ratings})}
        pseudo = [
            x for each, own in zip(trainings, taught, strict=True) for x, *_ in own[len(each.ratings) :]
        ]
        kernel = Kernel(pool, np.array(list(rated), int), pseudo)
        terms = {id(j): j for training in trainings for j, *_ in training.advice}
        term_at = {key: at for at, key in enumerate(terms)}
        marks = _marks(pool, list(terms.values()))
        pseudo_marks = (mixing(pool, pseudo) @ marks).toarray()

        solutions = []
        mark_weights = np.zeros((len(terms), len(trainings)), np.float32)
        start = 0
        for number, (training, own) in enumerate(zip(trainings, taught, strict=True)):
            n = len(training.ratings)
            advised = slice(start, start := start + len(own) - n)
            active = [advice for advice in training.advice if advice.strength and len(advice.j.rows)]
            columns = [term_at[id(advice.j)] for advice in active]
            scale = np.sqrt([MARK[advice.a] for advice in active])
            own_marks = np.zeros((len(own), len(active)))
            own_marks[n:] = pseudo_marks[advised, columns] * scale

            y = np.array([1 if instance.y > 0 else DISLIKE_TARGET for instance in own], float)
            weight = np.array([instance.weight for instance in own], float)
            weight[:n][y[:n] < 0] *= DISLIKE_WEIGHT
            weight[n:] *= FULL_THUMBS / max(len(active), FULL_THUMBS)
            own_rated = [rated[row] for row in training.ratings]
            solutions.append(kernel.solve(own_rated, advised, own_marks, y, 1 / weight))
            mark_weights[columns, number] = scale * solutions[-1].extra
        w, u = kernel.weights(solutions)
        return Linear(pool, w, -(pool.mean_embedding @ w + pool.mean_root @ u), u, marks, mark_weights)


def _marks(pool: Pool, terms: Sequence[Holders]) -> sparse.csr_array:
    """Which rows of the pool hold each term."""
    rows = np.concatenate([np.empty(0, np.int32), *(j.rows for j in terms)], dtype=np.int32)
    starts = np.cumsum([0, *(len(j.rows) for j in terms)], dtype=np.int32)
    return sparse.csc_array((np.ones(len(rows), np.float32), rows, starts), (len(pool), len(terms))).tocsr()
