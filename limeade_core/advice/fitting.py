"""RETRAIN for any scikit-learn estimator, whether or not it takes sample weights."""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import has_fit_parameter

MOST_COPIES = 20
"""Resampling makes the training set at most about this many times as long."""


def fit_weighted(estimator: Any, X: Any, y: Any, weight: Any, *, seed: int = 0) -> Any:
    """A fitted clone. If it takes no weights, it gets each row about as often as the row weighs.

    `seed` also fills every `random_state` left at None, so that the same rows give the same model.
    """
    model = clone(estimator)
    settings = model.get_params()
    model.set_params(
        **{name: seed for name, value in settings.items() if name.endswith("random_state") and value is None}
    )
    y, weight = np.asarray(y), np.asarray(weight, float)
    with config_context(enable_metadata_routing=False):
        if parameter := _weight_parameter(model):
            return model.fit(X, y, **{parameter: weight})
        rows = _resample(weight, y if is_classifier(model) else np.zeros(len(y)), seed)
        return model.fit(_safe_indexing(X, rows), y[rows])


def _weight_parameter(model: Any) -> str | None:
    if isinstance(model, Pipeline):
        name, last = model.steps[-1]
        inner = _weight_parameter(last)
        return inner and f"{name}__{inner}"
    return "sample_weight" if has_fit_parameter(model, "sample_weight") else None


def _resample(weight: np.ndarray, classes: np.ndarray, seed: int) -> np.ndarray:
    """Systematic resampling: a row's copies are within one of its share, and no class is lost."""
    expected = weight / max(weight[weight > 0].min(), weight.mean() / MOST_COPIES)
    for label in np.unique(classes[weight > 0]):
        expected[classes == label] /= min(expected[classes == label].sum(), 1)
    order = np.argsort(classes, kind="stable")
    edges = np.floor(np.cumsum(expected[order]) + np.random.default_rng(seed).uniform(0.01, 0.99))
    return np.sort(np.repeat(order, np.diff(edges, prepend=0).astype(int)))
