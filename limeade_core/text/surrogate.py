"""EXPLAIN: a global ridge regression from the topics' TF-IDF to whatever the opaque model computes."""

import numpy as np
from scipy import linalg, sparse

SAMPLE = 5_000
RIDGE = 1.0


def ridge(tfidf: sparse.csr_array, is_topic: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Term weights for each column of `targets`, with an intercept; other terms than topics get 0.

    With the embeddings as targets this is the map M: the surrogate of any linear model w is then M @ w.
    """
    terms = sparse.csr_array(tfidf * is_topic.astype(np.float32))
    gram = np.vstack(
        [(terms[start : start + 1000] @ terms.T).toarray() for start in range(0, len(targets), 1000)]
    )
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    gram[np.diag_indices_from(gram)] += RIDGE
    factor = linalg.cho_factor(gram.T, overwrite_a=True, check_finite=False)
    return (terms.T @ linalg.cho_solve(factor, targets - targets.mean(axis=0))).astype(np.float32)
