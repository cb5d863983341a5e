"""The hybrid ranker's linear algebra, shared by the trainings of a batch."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from limeade_core.advice.pool import Pool
from limeade_core.advice.rankers import Centroid

TERMS = 0.75  # of the kernel; the rest is the embeddings'
DIRECT = 200  # instances, beyond which conjugate gradients keep time and memory linear


class Solution(NamedTuple):
    """The instances' features, and 1, summed by their dual coefficients."""

    Z: np.ndarray
    T: np.ndarray
    extra: np.ndarray
    total: float


class Kernel:
    """A batch's rated rows and pseudo-instances, in both representations.

    Terms are cut to the columns in use, and never centred in memory, which would make them dense.
    """

    def __init__(self, pool: Pool, rated: np.ndarray, pseudo: Sequence[Centroid]) -> None:
        groups = defaultdict(list)  # pseudo-instances of one term mix the same rows
        for at, x in enumerate(pseudo):
            groups[id(x.rows)].append(at)
        rows = np.concatenate([rated, *(pseudo[group[0]].rows for group in groups.values())])
        roots = pool.roots[rows]
        used = np.zeros(roots.shape[1], bool)
        used[roots.indices] = True
        self.pool, self.columns = pool, np.flatnonzero(used)
        indices, width = (np.cumsum(used, dtype=np.int32) - 1).take(roots.indices), len(self.columns)

        def terms(start: int, end: int) -> sparse.csr_array:
            own = slice(roots.indptr[start], roots.indptr[end])
            parts = roots.data[own], indices[own], roots.indptr[start : end + 1] - own.start
            return sparse.csr_array(parts, (end - start, width))

        E, T = (np.empty((len(pseudo), size), np.float32) for size in (len(pool.whitening), width))
        end = len(rated)
        for group in groups.values():
            shares = np.array([pseudo[at].shares for at in group], np.float32)
            start, end = end, end + shares.shape[1]
            E[group], T[group] = shares @ pool.embeddings[rows[start:end]], shares @ terms(start, end)

        self.rated_Z, self.pseudo_Z = (
            (embeddings - pool.mean_embedding) @ pool.whitening for embeddings in (pool.embeddings[rated], E)
        )
        self.rated_T, self.pseudo_T = terms(0, len(rated)), T
        self.mean, self.mean_square = pool.mean_root[used], pool.mean_root @ pool.mean_root

    def solve(
        self, rated: list[int], pseudo: slice, extra: np.ndarray, y: np.ndarray, ridge: np.ndarray
    ) -> Solution:
        """Ridge regression on some of the instances, which have `extra` as further features."""
        Z, T = np.concatenate([self.rated_Z[rated], self.pseudo_Z[pseudo]]), self._terms(rated, pseudo)
        # Taking these from a product of terms, once for each side, centres it.
        offsets = T @ self.mean - self.mean_square / 2
        if len(y) <= DIRECT:
            K = (1 - TERMS) * (Z @ Z.T) + TERMS * (T @ T.T - offsets - offsets[:, None]) + extra @ extra.T
            alpha = np.linalg.solve(K + np.diag(ridge), y).astype(np.float32)
        else:
            from scipy.sparse.linalg import LinearOperator, cg

            Z = Z.astype(float)

            def times(a: np.ndarray) -> np.ndarray:
                terms = T @ (a @ T) - offsets @ a - offsets * a.sum()
                return (1 - TERMS) * (Z @ (a @ Z)) + TERMS * terms + extra @ (a @ extra) + ridge * a

            alpha = cg(LinearOperator((len(y), len(y)), times, dtype=float), y, rtol=1e-6)[0]
        return Solution(alpha @ Z, alpha @ T, alpha @ extra, alpha.sum())

    def weights(self, solutions: Sequence[Solution]) -> tuple[np.ndarray, np.ndarray]:
        """On the pool's own embeddings and terms, a column for each solution."""
        Z, T, total = (
            np.array([getattr(each, name) for each in solutions], np.float32) for name in ("Z", "T", "total")
        )
        u = np.outer(self.pool.mean_root, -total)
        u[self.columns] = (T - np.outer(total, self.mean)).T
        u *= TERMS
        return (1 - TERMS) * (self.pool.whitening @ Z.T), u

    def _terms(self, rated: list[int], pseudo: slice) -> np.ndarray | sparse.csr_array:
        rated_T, pseudo_T = self.rated_T, self.pseudo_T[pseudo]
        if len(rated) + len(pseudo_T) > DIRECT:
            return sparse.vstack([rated_T[rated], sparse.csr_array(pseudo_T)], "csr", float)
        T = np.zeros((len(rated) + len(pseudo_T), len(self.columns)), np.float32)
        for row, at in zip(T, rated, strict=False):  # scipy's indexing would take longer than the fit
            own = slice(rated_T.indptr[at], rated_T.indptr[at + 1])
            row[rated_T.indices[own]] = rated_T.data[own]
        T[len(rated) :] = pseudo_T
        return T
