"""Any scikit-learn estimator, made to explain itself and take advice."""

from collections.abc import Callable, Hashable
from functools import partial
from numbers import Integral, Real
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, MetaEstimatorMixin, _fit_context, clone, is_classifier
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, get_tags
from sklearn.utils import _safe_indexing as take
from sklearn.utils._param_validation import HasMethods, Interval, StrOptions
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from limeade_core.advice import lime
from limeade_core.advice.algorithm import Advice, Instance, take_advice
from limeade_core.advice.fitting import fit_weighted
from limeade_core.advice.spaces import Batch, Columns, Space, Vocabulary, join
from limeade_core.errors import LimeadeError

SURROGATE_SAMPLE = 5000


class Given(NamedTuple):
    """One piece of advice, with the pseudo-instances that GETINSTANCE found for it."""

    feature: Any
    action: int
    label: Any
    strength: float
    instances: Batch
    proximity: np.ndarray


def _wrapped_has(method: str) -> Callable[[Any], bool]:
    return lambda self: hasattr(self.estimator, method)


class Advisable(MetaEstimatorMixin, BaseEstimator):
    """A classifier, or a regressor that ranks, which learns from thumbs on interpretable features.

    `space` says what those features are: `Columns()` by default, `Words()` or `Superpixels()`.
    `get_instance` turns advice into `k` instances of the pool, their centroid, or made-up ones.
    A piece of advice weighs as much as `strength` labels.
    """

    _parameter_constraints: ClassVar[dict] = {
        "estimator": [HasMethods(["fit", "predict"])],
        "space": [Space, None],
        "get_instance": [StrOptions({"sample", "centroid", "generate"})],
        "k": [Interval(Integral, 1, None, closed="left")],
        "strength": [Interval(Real, 0, None, closed="neither")],
        "random_state": [Interval(Integral, 0, None, closed="left")],
    }

    def __init__(
        self,
        estimator: Any,
        space: Space | None = None,
        *,
        get_instance: Literal["sample", "centroid", "generate"] = "sample",
        k: int = 50,
        strength: float = 5.0,
        random_state: int = 0,
    ) -> None:
        self.estimator = estimator
        self.space = space
        self.get_instance = get_instance
        self.k = k
        self.strength = strength
        self.random_state = random_state

    @_fit_context(prefer_skip_nested_validation=False)
    def fit(self, X: Batch, y: Any, sample_weight: Any = None, *, pool: Batch | None = None) -> Self:
        """Start from no advice. Advice draws on the unlabelled `pool`, or on X if there is none."""
        X, y = _batch(X), np.asarray(y)
        # X is kept beside the pool so that a feature which only it has can still be explained.
        self.pool_, self.pool_start_ = (X, 0) if pool is None else (join([X, _batch(pool)]), len(y))
        self.space_ = clone(self.space or Columns()).fit(self.pool_)
        self.head_ = None
        # Texts and categories have no mean, so a centroid is taken after a pipeline's transformers.
        if (
            self.get_instance == "centroid"
            and isinstance(self.estimator, Pipeline)
            and self.estimator.steps[1:]
        ):
            self.head_ = clone(self.estimator[:-1]).fit(X, y)
        weight = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight, float)
        self.labelled_ = Instance(self._encode(X), y, weight)  # type: ignore[arg-type]
        if is_classifier(self):
            self.classes_ = np.unique(y)
        return self._retrain({})

    def explain(
        self, x: Any, *, label: Any = None, method: Literal["global", "local"] = "local", samples: int = 500
    ) -> pd.Series:
        """What each feature of x adds to its score, largest first: by LIME, or by one surrogate of the pool.

        With more than two classes the score is that of `label`, by default the class predicted.
        """
        check_is_fitted(self)
        space, x = self.space_, self.space_.one(x)
        if label is None and len(getattr(self, "classes_", ())) > 2:
            label = self.predict(x)[0]
        score, parts = partial(self.scores, label=label), space.parts(x)
        if method not in ("global", "local") or (method == "global" and not isinstance(space, Vocabulary)):
            raise LimeadeError("The method is 'local', or 'global' for features that all instances share.")
        if not parts:
            weights = np.empty(0)
        elif method == "global":
            rows = self._rng().permutation(space.pool_.shape[0])[:SURROGATE_SAMPLE]
            surrogate = Ridge().fit(space.pool_[rows], score(take(self.pool_, rows)))
            own = space.transform(x)
            weights = own.data * surrogate.coef_[own.indices]
        else:
            keep = lime.draw_masks(len(parts), samples, self._rng())
            weights = lime.lime(lambda rows: score(space.mask(x, rows)), keep)
        return pd.Series(weights, parts, name="contribution").sort_values(ascending=False)

    def advise(
        self, feature: Any, action: int, *, on: Any = None, label: Any = None, strength: float | None = None
    ) -> Self:
        """Say that `feature` speaks for (+1) or against (-1) the class `label`, or a high score, and retrain.

        Instances close to `on`, the one that was explained, count for more.
        """
        check_is_fitted(self)
        strength = self.strength if strength is None else strength
        if action not in (-1, 1) or not 0 < strength < np.inf:
            raise LimeadeError("The action is +1 or -1, and the strength is a positive number.")
        x, label = None if on is None else self.space_.one(on), self._label(label)
        key = self.space_.key(feature, x), label if self._many_classes else None
        if self.get_instance == "generate":
            instances, pi = self.space_.generate(feature, x, self.k, self._rng())
        else:
            affinity = self.space_.affinity(feature, x)
            holders = self._rng().permutation(np.flatnonzero(affinity))  # ties fall at random
            holders = holders[holders >= self.pool_start_]
            rows = holders[np.argsort(-affinity[holders], kind="stable")[: self.k]]
            if not len(rows):
                raise LimeadeError(f"No instance of the pool has {feature!r}. Try get_instance='generate'.")
            instances, pi = take(self.pool_, rows), affinity[rows]
        return self._retrain(self.advice_ | {key: Given(feature, action, label, strength, instances, pi)})

    def withdraw(self, feature: Any, *, on: Any = None, label: Any = None) -> Self:
        """Retrain as if the advice on `feature` had never been given."""
        check_is_fitted(self)
        x = None if on is None else self.space_.one(on)
        key = self.space_.key(feature, x), self._label(label) if self._many_classes else None
        if key not in self.advice_:
            raise LimeadeError(f"There is no advice on {feature!r} to withdraw.")
        return self._retrain({other: given for other, given in self.advice_.items() if other != key})

    def scores(self, X: Batch, *, label: Any = None) -> np.ndarray:
        """A number for each instance to rank by: higher is more like `label`."""
        label = self._label(label)
        if label is None:
            return self.predict(X)
        scores = self.predict_proba(X) if hasattr(self, "predict_proba") else self.decision_function(X)
        by_class = scores if scores.ndim == 2 else np.column_stack([-scores, scores])
        return by_class[:, list(self.classes_).index(label)]

    def predict(self, X: Batch) -> np.ndarray:
        return self._call("predict", X)

    @available_if(_wrapped_has("predict_proba"))
    def predict_proba(self, X: Batch) -> np.ndarray:
        return self._call("predict_proba", X)

    @available_if(_wrapped_has("decision_function"))
    def decision_function(self, X: Batch) -> np.ndarray:
        return self._call("decision_function", X)

    def score(self, X: Batch, y: Any) -> float:
        return self._call("score", X, y)

    def __sklearn_tags__(self) -> Tags:
        return get_tags(self.estimator)

    def _retrain(self, standing: dict[Hashable, Given]) -> Self:
        def get_instance(given: Given) -> tuple[Any, np.ndarray]:
            found = self._encode(given.instances)
            return [take(found, [row]) for row in range(len(given.proximity))], given.proximity

        def retrain(X_L: list[Instance]) -> Any:
            X, y, weight = zip(*X_L, strict=True)
            estimator = self.estimator if self.head_ is None else self.estimator[-1]
            labels = np.hstack(y).astype(self.labelled_.y.dtype)
            return fit_weighted(estimator, join(X), labels, np.hstack(weight), seed=self.random_state)

        advice = [
            Advice(given, target, given.strength / len(targets))
            for given in standing.values()
            for targets in [self._targets(given)]
            for target in targets
        ]
        condense = _centroid if self.get_instance == "centroid" else None
        # Set together and last, so that advice which fails leaves the model as it was.
        self.estimator_, self.advice_ = (
            take_advice(
                [self.labelled_], advice, get_instance=get_instance, retrain=retrain, condense=condense
            ),
            standing,
        )
        return self

    def _targets(self, given: Given) -> list[Any]:
        """Advice against a class is shared among the others, which the paper's random choice does on average."""
        if given.label is None:
            return [self.labelled_.y.max() if given.action > 0 else self.labelled_.y.min()]
        return [given.label] if given.action > 0 else list(self.classes_[self.classes_ != given.label])

    def _label(self, label: Any) -> Any:
        """None for a regressor. Of two classes, the second is meant unless the first is named."""
        check_is_fitted(self)
        if not is_classifier(self):
            return None
        if label is None and not self._many_classes:
            return self.classes_[-1]
        if label not in list(self.classes_):
            raise LimeadeError(f"Pass label= one of the classes: {', '.join(map(str, self.classes_))}.")
        return label

    @property
    def _many_classes(self) -> bool:
        return len(getattr(self, "classes_", ())) > 2

    def _call(self, method: str, X: Batch, *rest: Any) -> Any:
        check_is_fitted(self)
        return getattr(self.estimator_, method)(self._encode(X), *rest)

    def _encode(self, X: Batch) -> Batch:
        return X if self.head_ is None else self.head_.transform(X)

    def _rng(self) -> np.random.Generator:
        return np.random.default_rng(self.random_state)


def _batch(X: Batch) -> Batch:
    """Texts as a list, whose rows have no labels to mistake for positions."""
    return list(X) if isinstance(X, pd.Series | tuple) or getattr(X, "ndim", 0) == 1 else X


def _centroid(found: list[Batch], pi: np.ndarray) -> Batch:
    rows = join(found)
    if sparse.issparse(rows):
        return sparse.csr_matrix(pi[None]) @ rows
    try:
        mean = np.tensordot(pi, np.asarray(rows, float), 1)[None]
    except ValueError as error:
        raise LimeadeError("A centroid needs numbers: wrap a Pipeline that makes them.") from error
    return pd.DataFrame(mean, columns=rows.columns) if isinstance(rows, pd.DataFrame) else mean
