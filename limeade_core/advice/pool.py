"""The unlabelled pool X_U: every instance in both of its representations."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

SHRINKAGE = 10


class Holders(NamedTuple):
    """The rows that have an interpretable feature, and how much of it each has, most first."""

    rows: np.ndarray
    amounts: np.ndarray


@dataclass(frozen=True)
class Pool:
    embeddings: np.ndarray
    """The opaque representation, at unit length."""
    roots: sparse.csr_array
    """The square root of the interpretable representation, at unit length."""
    mean_embedding: np.ndarray
    mean_root: np.ndarray
    whitening: np.ndarray

    def __len__(self) -> int:
        return len(self.embeddings)


def whitening(centred: np.ndarray) -> np.ndarray:
    """Damps the few directions in which all instances vary most, and scales to a mean squared norm of 1."""
    variances, axes = np.linalg.eigh(centred.T.astype(float) @ centred / len(centred))
    if variances.mean() < 1e-12:
        return np.eye(len(variances), dtype=np.float32)
    scales = (variances / variances.mean() + SHRINKAGE) ** -0.5
    scales /= np.sqrt(variances @ scales**2)
    return ((axes * scales) @ axes.T).astype(np.float32)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12)
