"""TF-IDF from counts."""

import numpy as np
from scipy import sparse


def inverse_frequency(holders: np.ndarray | int, papers: int) -> np.ndarray:
    return (np.log((1 + papers) / (1 + holders)) + 1).astype(np.float32)


def weigh(counts: sparse.csr_array, idf: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    """Rows of unit length, and the lengths they had."""
    return _unit_rows(counts, counts.data * idf[counts.indices])


def roots(tfidf: sparse.csr_array) -> sparse.csr_array:
    return _unit_rows(tfidf, np.sqrt(tfidf.data))[0]


def with_data(pattern: sparse.csr_array, data: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((data, pattern.indices, pattern.indptr), pattern.shape)


def _unit_rows(pattern: sparse.csr_array, data: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
    lengths = np.sqrt(with_data(pattern, data**2) @ np.ones(pattern.shape[1], np.float32)).clip(1e-6)
    data /= np.repeat(lengths, np.diff(pattern.indptr))
    return with_data(pattern, data), lengths
