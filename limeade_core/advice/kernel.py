"""The hybrid ranker's linear algebra, shared by the trainings of a batch."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from limeade_core.advice.pool import Pool
from limeade_core.advice.rankers import Centroid

TERMS = 0.75  # of the kernel; the rest is the embeddings'
DIRECT = 600  # rated rows, beyond which conjugate gradients keep time and memory linear


class Kernel:
    """Between a batch's instances: its rated rows, then its pseudo-instances.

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
        self.pool, self.first, self.columns = pool, len(rated), np.flatnonzero(used)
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

        self.Z = (np.vstack([pool.embeddings[rated], E]) - pool.mean_embedding) @ pool.whitening
        self.rated_T, self.pseudo_T = terms(0, len(rated)), T
        # Taking these from a product of terms, once for each side, centres it.
        mean = pool.mean_root[used]
        self.offsets = np.r_[self.rated_T @ mean, T @ mean] - pool.mean_root @ pool.mean_root / 2

    def solve(
        self, rated: list[int], pseudo: slice, extra: np.ndarray, y: np.ndarray, ridge: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The positions of one training's instances, and their dual coefficients. `extra` is further features."""
        at = np.array([*rated, *range(self.first + pseudo.start, self.first + pseudo.stop)], int)
        Z, offsets, pseudo_T, n = self.Z[at], self.offsets[at], self.pseudo_T[pseudo], len(rated)
        if self.first <= DIRECT:
            terms = np.empty((len(at), len(at)))
            terms[:n] = self._rated_products[at[:n, None], at]
            terms[n:, :n], terms[n:, n:] = terms[:n, n:].T, pseudo_T @ pseudo_T.T
            K = (1 - TERMS) * (Z @ Z.T) + TERMS * (terms - offsets - offsets[:, None]) + extra @ extra.T
            return at, np.linalg.solve(K + np.diag(ridge), y)

        from scipy.sparse.linalg import LinearOperator, cg

        T, Z = sparse.vstack([self.rated_T[rated], sparse.csr_array(pseudo_T)], "csr", float), Z.astype(float)

        def times(a: np.ndarray) -> np.ndarray:
            terms = T @ (T.T @ a) - offsets @ a - offsets * a.sum()
            return (1 - TERMS) * (Z @ (Z.T @ a)) + TERMS * terms + extra @ (extra.T @ a) + ridge * a

        return at, cg(LinearOperator((len(at), len(at)), times, dtype=float), y, rtol=1e-6)[0]

    def weights(self, alpha: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """On embeddings and on terms, a column for each column of dual coefficients."""
        u = np.outer(self.pool.mean_root, -TERMS * alpha.sum(axis=0))
        u[self.columns] += TERMS * (
            self.rated_T.T @ alpha[: self.first] + self.pseudo_T.T @ alpha[self.first :]
        )
        return self.pool.whitening @ (self.Z.T @ ((1 - TERMS) * alpha)), u

    @cached_property
    def _rated_products(self) -> np.ndarray:
        return np.hstack([(self.rated_T @ self.rated_T.T).toarray(), self.rated_T @ self.pseudo_T.T])
