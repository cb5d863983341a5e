"""The two recipes. Nothing that judges an item, its calibration and threshold included, has seen its label."""

import warnings
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import precision_recall_curve

from limeade_core.facets.classifiers import Classifiers, columns_key, counts_of, features
from limeade_core.facets.labels import UNLABELLED, FacetSettings, labels
from limeade_core.progress import Progress, silent
from limeade_core.text.index import Index, spread

FLOOR = 0.01  # the share of items that hold a word, below which the paper's recipe leaves it out
RIDGE = 4.0
MOST_ROWS = 40_000  # that one fit learns from

Model = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Weights (terms by values), biases and thresholds."""


def learn(index: Index, settings: FacetSettings, progress: Progress = silent) -> Classifiers:
    values, truth, fold, left_out = labels(index, settings)
    rows = np.flatnonzero(fold != UNLABELLED)
    x = features(settings.recipe, counts_of(index), index)[rows]
    usable = np.ones(x.shape[1], bool)
    if settings.recipe == "paper":
        is_word = [not {" ", "-"} & set(term) or term.endswith(")") for term in index.vocabulary.terms]
        usable = is_word & (np.bincount(x.indices, minlength=x.shape[1]) >= FLOOR * len(rows))
        x = x[:, usable]
    x.indices, x.indptr = sparse.safely_cast_index_arrays(x)
    recipe = _paper if settings.recipe == "paper" else _default
    models = zip(*recipe(x, truth[rows], fold[rows], progress), strict=True)
    used, bias, threshold = (np.array([*part, np.mean(part, axis=0)], np.float32) for part in models)
    weights = np.zeros((len(used), len(usable), len(values)), np.float32)
    weights[:, usable] = used
    return Classifiers(settings, values, left_out, columns_key(index), weights, bias, threshold, fold, usable)


def _paper(x: sparse.csr_array, truth: np.ndarray, fold: np.ndarray, progress: Progress) -> Iterator[Model]:
    """Section 3.3: scikit-learn's logistic regression as it comes, on word counts, cut at a confidence of 0.5."""
    folds, values = fold.max() + 1, truth.shape[1]
    for held in range(folds):
        known, fits = x[fold != held], []
        for y in truth[fold != held].T:
            with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
                fits.append(LogisticRegression().fit(known, y))
            progress(
                "Learning facets by the paper's recipe", int(held * values + len(fits)), int(folds) * values
            )
        yield (
            np.vstack([fit.coef_ for fit in fits]).T,
            np.hstack([fit.intercept_ for fit in fits]),
            np.zeros(values),
        )


def _default(x: sparse.csr_array, truth: np.ndarray, fold: np.ndarray, progress: Progress) -> Iterator[Model]:
    """Ridge regression, then Platt's scaling and the threshold with the best F1, both from inner folds."""
    folds = range(fold.max() + 1)
    # The fit without folds a and b is an inner fit for both of them.
    omitted = [*combinations(folds, 1), *combinations(folds, 2)]
    fits: dict[frozenset[int], tuple[np.ndarray, np.ndarray]] = {}
    for held_out in omitted:
        rows = np.flatnonzero(~np.isin(fold, held_out))
        rows = rows[spread(len(rows), MOST_ROWS)]
        fit = Ridge(RIDGE, solver="sparse_cg", tol=1e-3).fit(x[rows], truth[rows].astype(np.float32))
        fits[frozenset(held_out)] = np.atleast_2d(fit.coef_).T, fit.intercept_
        progress("Learning facets", len(fits), len(omitted))
    for held in folds:
        scores = np.zeros(truth.shape)
        for inner in set(folds) - {held}:
            weights, bias = fits[frozenset((held, inner))]
            scores[fold == inner] = x[fold == inner] @ weights + bias
        slope, shift, threshold = np.array(
            list(map(_calibrate, scores[fold != held].T, truth[fold != held].T))
        ).T
        weights, bias = fits[frozenset([held])]
        yield weights * slope, bias * slope + shift, threshold


def _calibrate(scores: np.ndarray, y: np.ndarray) -> tuple[float, float, float]:
    scale = scores.std() or 1.0
    platt = LogisticRegression(solver="newton-cholesky").fit(scores[:, None] / scale, y)
    slope, shift = platt.coef_.item() / scale, platt.intercept_.item()
    precision, recall, cuts = precision_recall_curve(y, slope * scores + shift)
    best = np.argmax((precision * recall / np.maximum(precision + recall, 1e-12))[:-1])
    return slope, shift, (cuts[best] + cuts[max(best - 1, 0)]) / 2
