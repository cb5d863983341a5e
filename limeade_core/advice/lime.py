"""LIME (Ribeiro, Singh and Guestrin, 2016): a linear model of what hiding parts of one instance does."""

from collections.abc import Callable

import numpy as np
from sklearn.linear_model import Ridge

WIDTH = 0.25


def proximity(cosine: np.ndarray, width: float = WIDTH) -> np.ndarray:
    """LIME's kernel, and Algorithm 1's pi, from cosine similarity in the interpretable space."""
    return np.exp(-((1 - cosine) ** 2) / (2 * width**2))


def draw_masks(parts: int, samples: int, rng: np.random.Generator) -> np.ndarray:
    """Which parts each sample keeps. The first keeps all."""
    keep = rng.random((samples, parts)) < 0.5
    keep[0] = True
    return keep


def mask_proximity(keep: np.ndarray) -> np.ndarray:
    return proximity(np.sqrt(keep.mean(1)))


def lime(score: Callable[[np.ndarray], np.ndarray], keep: np.ndarray) -> np.ndarray:
    """Each part's weight. `score` gives the opaque model's output for rows of `keep`, a few at a time."""
    scores = np.concatenate([score(keep[start : start + 100]) for start in range(0, len(keep), 100)])
    return Ridge().fit(keep, scores, sample_weight=mask_proximity(keep)).coef_
