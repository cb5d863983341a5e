"""The default ranker: kernel ridge regression on whitened embeddings and terms, in closed form.

Both representations are centred, so an average paper scores 0 and no random negatives are needed.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from limeade_core.advice.pool import Holders, Pool, unit
from limeade_core.advice.rankers import Centroid, Linear, Sampler, Training, instances

TERMS = 0.75  # of the kernel; the rest is the embeddings'
DISLIKE_TARGET = -0.3
DISLIKE_WEIGHT = 0.5  # a dislike is mostly a near miss, which still shows the feed's subject
LOCALITY = 3
# Each advised term is a feature of its own, held by its pseudo-instance and by the unrated papers that have
# the term. This is what makes a thumb visible. Its weight in the kernel, by the thumb's direction:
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
        terms = {id(j): j for training in trainings for j, *_ in training.advice}
        term_at = {key: at for at, key in enumerate(terms)}
        marks = _marks(pool, list(terms.values()))
        features = _Features.of(pool, np.array(list(rated), int), pseudo, marks)

        alpha = np.zeros((len(rated) + len(pseudo), len(trainings)), np.float32)
        mark_weights = np.zeros((len(terms), len(trainings)), np.float32)
        start = 0
        for number, (training, own) in enumerate(zip(trainings, taught, strict=True)):
            n = len(training.ratings)
            advised = slice(start, start := start + len(own) - n)
            at, kernel = features.kernel([rated[row] for row in training.ratings], advised)
            active = [advice for advice in training.advice if advice.strength]
            columns = [term_at[id(advice.j)] for advice in active]
            held = features.marks[at][:, columns]
            held[:n] = 0
            scale = np.array([MARK[advice.a] for advice in active])
            up = np.array([instance.y > 0 for instance in own], bool)
            weight = np.array([instance.weight for instance in own], float)
            weight[:n][~up[:n]] *= DISLIKE_WEIGHT
            y = np.where(up, 1, DISLIKE_TARGET)
            alpha[at, number] = solved = np.linalg.solve(
                kernel + (held * scale) @ held.T + np.diag(1 / weight), y
            )
            mark_weights[columns, number] = scale * (solved @ held)
        w, u = features.weights(alpha)
        return Linear(pool, w, -(pool.mean_embedding @ w + pool.mean_root @ u), u, marks, mark_weights)


def _marks(pool: Pool, terms: Sequence[Holders]) -> sparse.csc_array:
    """Which rows of the pool hold each term."""
    rows = np.concatenate([np.empty(0, np.int32), *(j.rows for j in terms)], dtype=np.int32)
    starts = np.cumsum([0, *(len(j.rows) for j in terms)], dtype=np.int32)
    return sparse.csc_array((np.ones(len(rows), np.float32), rows, starts), (len(pool), len(terms)))


@dataclass(frozen=True)
class _Features:
    """A batch's rated rows, then its pseudo-instances. Terms are cut to the columns in use, and never centred
    in memory, which would make them dense."""

    pool: Pool
    columns: np.ndarray
    Z: np.ndarray
    rated_T: sparse.csr_array
    pseudo_T: np.ndarray
    marks: np.ndarray
    rated_gram: np.ndarray
    """The products of the rated rows' terms with every instance's."""
    offsets: np.ndarray
    """Taking these from a product of terms, once for each side, centres it."""

    @classmethod
    def of(
        cls, pool: Pool, rated: np.ndarray, pseudo: Sequence[Centroid], marks: sparse.csc_array
    ) -> "_Features":
        groups = defaultdict(list)
        for at, x in enumerate(pseudo):
            groups[id(x.rows)].append(at)
        rows = np.concatenate([rated, *(pseudo[group[0]].rows for group in groups.values())])
        roots, held = pool.roots[rows], marks[rows].toarray()
        used = np.zeros(roots.shape[1], bool)
        used[roots.indices] = True
        indices = (np.cumsum(used, dtype=np.int32) - 1).take(roots.indices)

        def terms(start: int, end: int) -> sparse.csr_array:
            own = slice(roots.indptr[start], roots.indptr[end])
            parts = roots.data[own], indices[own], roots.indptr[start : end + 1] - own.start
            return sparse.csr_array(parts, (end - start, used.sum()))

        E, T, H = (
            np.empty((len(pseudo), width), np.float32)
            for width in (len(pool.whitening), used.sum(), held.shape[1])
        )
        end = len(rated)
        for group in groups.values():
            shares = np.array([pseudo[at].shares for at in group], np.float32)
            start, end = end, end + shares.shape[1]
            E[group], T[group] = shares @ pool.embeddings[rows[start:end]], shares @ terms(start, end)
            H[group] = shares @ held[start:end]

        rated_T, mean = terms(0, len(rated)), pool.mean_root[used]
        Z = (np.vstack([pool.embeddings[rated], E]) - pool.mean_embedding) @ pool.whitening
        gram = np.hstack([(rated_T @ rated_T.T).toarray(), rated_T @ T.T])
        offsets = np.r_[rated_T @ mean, T @ mean] - pool.mean_root @ pool.mean_root / 2
        return cls(
            pool, np.flatnonzero(used), Z, rated_T, T, np.vstack([held[: len(rated)], H]), gram, offsets
        )

    def kernel(self, rated: list[int], pseudo: slice) -> tuple[np.ndarray, np.ndarray]:
        """The positions of one training's instances, and their kernel matrix."""
        n, first = len(rated), len(self.rated_gram)
        at = np.array([*rated, *range(first + pseudo.start, first + pseudo.stop)], int)
        terms = np.empty((len(at), len(at)))
        terms[:n] = self.rated_gram[at[:n, None], at]
        terms[n:, :n] = terms[:n, n:].T
        terms[n:, n:] = self.pseudo_T[pseudo] @ self.pseudo_T[pseudo].T
        Z, offsets = self.Z[at], self.offsets[at]
        return at, (1 - TERMS) * (Z @ Z.T) + TERMS * (terms - offsets - offsets[:, None])

    def weights(self, alpha: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """On embeddings and on terms, a column for each column of dual coefficients."""
        first = len(self.rated_gram)
        u = np.outer(self.pool.mean_root, -TERMS * alpha.sum(axis=0))
        u[self.columns] += TERMS * (self.rated_T.T @ alpha[:first] + self.pseudo_T.T @ alpha[first:])
        return self.pool.whitening @ (self.Z.T @ ((1 - TERMS) * alpha)), u
