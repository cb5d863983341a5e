"""The two recipes. Nothing that judges an item, its calibration and threshold included, has seen its label."""

import warnings
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import logit
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve

from limeade_core.facets.classifiers import Classifiers, counts_of, data_key, features
from limeade_core.facets.labels import UNLABELLED, FacetSettings, labels
from limeade_core.progress import Progress, silent
from limeade_core.text.index import Index, spread

FLOOR = 0.01  # the share of items that hold a word, below which the paper's recipe leaves it out
RIDGE = 4.0
SMOOTHING = 30  # in items: how hard a term's log odds are drawn to 0
CONTEXT = 16  # the commonest values, whose scores have a say in every value
CONTEXT_SCALE = 0.1  # of those scores, so that they are held to 0 harder than a value's own
MOST_ROWS = 40_000  # that one fit learns from

Model = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Weights (terms by values), biases and thresholds."""


def learn(index: Index, settings: FacetSettings, progress: Progress = silent) -> Classifiers:
    values, truth, fold, left_out = labels(index, settings)
    rows = np.flatnonzero(fold != UNLABELLED)
    x = features(settings.recipe, counts_of(index), index)[rows]
    usable = np.ones(x.shape[1], bool)
    if settings.recipe == "paper":
        usable = np.bincount(x.indices, minlength=x.shape[1]) >= FLOOR * len(rows)
        usable &= list(map(_is_unigram, index.vocabulary.terms))
        x = x[:, usable]
    x.indices, x.indptr = sparse.safely_cast_index_arrays(x)
    recipe = _paper if settings.recipe == "paper" else _default
    models = zip(*recipe(x, truth[rows], fold[rows], progress), strict=True)
    used, bias, threshold = (np.array([*part, np.mean(part, axis=0)], np.float32) for part in models)
    weights = np.zeros((len(used), len(usable), len(values)), np.float32)
    weights[:, usable] = used
    return Classifiers(
        settings, values, left_out, data_key(index, len(fold)), weights, bias, threshold, fold, usable
    )


def _is_unigram(term: str) -> bool:
    """One word, or an abbreviation shown with its long form, that is no stop word."""
    return (not {" ", "-"} & set(term) or term.endswith(")")) and term.lower() not in ENGLISH_STOP_WORDS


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
    """Linear scores, a logistic blend of them, and the threshold with the best F1; the last two from inner folds.

    A blend of linear scores is linear, so each term still has one weight, and highlights are exact.
    """
    folds, values = range(fold.max() + 1), truth.shape[1]
    # The fit without folds a and b is an inner fit for both of them.
    omitted = [*combinations(folds, 1), *combinations(folds, 2)]
    fits: dict[frozenset[int], tuple[np.ndarray, np.ndarray]] = {}
    for held_out in omitted:
        rows = _some(~np.isin(fold, held_out))
        fits[frozenset(held_out)] = _scorers(x[rows], truth[rows].astype(np.float32))
        progress("Learning facets", len(fits), len(omitted) + len(folds))
    for held in folds:
        scores, rows = np.zeros((len(fold), 2 * values), np.float32), _some(fold != held)
        for inner in set(folds) - {held}:
            weights, bias = fits[frozenset((held, inner))]
            own = rows[fold[rows] == inner]
            scores[own] = x[own] @ weights + bias
        blend, shift, threshold = _blend(scores[rows], truth[rows])
        weights, bias = fits[frozenset([held])]
        progress("Learning facets", len(omitted) + held + 1, len(omitted) + len(folds))
        yield weights @ blend, bias @ blend + shift, threshold


def _some(mask: np.ndarray) -> np.ndarray:
    return np.flatnonzero(mask)[spread(int(mask.sum()), MOST_ROWS)]


def _scorers(x: sparse.csr_array, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights and biases of two scores a value: ridge regression, and then each term's log odds ratio."""
    weights, bias = ridge(x, y)
    holds, base = x.sign().T, (y.sum(axis=0) + 1) / (len(y) + 2)
    odds = logit((holds @ y + SMOOTHING * base) / (holds.sum(axis=1)[:, None] + SMOOTHING)) - logit(base)
    return np.hstack([weights, odds]), np.hstack([bias, np.zeros_like(base)])


def ridge(x: sparse.csr_array, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As scikit-learn's, which solves for one column of `y` after another. All at once is several times as fast."""
    mean, scale = y.mean(axis=0), y.std(axis=0).clip(1e-3)
    target = x.T @ ((y - mean) / scale)

    def normal(weights: np.ndarray) -> np.ndarray:
        scores = x @ weights.reshape(target.shape)
        return (x.T @ (scores - scores.mean(axis=0))).ravel() + RIDGE * weights

    solution, _ = cg(LinearOperator((target.size,) * 2, normal, dtype=x.dtype), target.ravel(), rtol=1e-3)
    weights = solution.reshape(target.shape) * scale
    return weights, mean - x.mean(axis=0) @ weights


def _blend(scores: np.ndarray, truth: np.ndarray) -> Model:
    """Platt's scaling, of a value's own two scores and of the commonest values' ridge scores at once."""
    values = truth.shape[1]
    context = np.argsort(-truth.sum(axis=0), kind="stable")[:CONTEXT]
    blend, shift, threshold = np.zeros((2 * values, values)), np.zeros(values), np.zeros(values)
    for value, y in enumerate(truth.T):
        used = np.array([value, values + value, *context[context != value]])
        scale = np.where(np.arange(len(used)) < 2, 1, CONTEXT_SCALE) / scores[:, used].std(axis=0).clip(1e-6)
        platt = LogisticRegression(solver="newton-cholesky").fit(scores[:, used] * scale, y)
        blend[used, value], shift[value] = platt.coef_[0] * scale, platt.intercept_.item()
        precision, recall, cuts = precision_recall_curve(
            y, scores[:, used] @ blend[used, value] + shift[value]
        )
        best = np.argmax((precision * recall / np.maximum(precision + recall, 1e-12))[:-1])
        threshold[value] = (cuts[best] + cuts[max(best - 1, 0)]) / 2
    return blend, shift, threshold
