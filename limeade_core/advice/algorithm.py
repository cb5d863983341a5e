"""Algorithm 1 of Lee et al., "LIMEADE: From AI Explanations to Advice Taking", under its own names.

Lines 1 to 3 (EXPLAIN, DISPLAY, and the person's choice of a feature j and an action a) happen before
this module is called. An instance x is whatever RETRAIN can learn from: a vector, a text, a photo.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

X = TypeVar("X")
J = TypeVar("J")
F = TypeVar("F")


class Instance(NamedTuple, Generic[X]):
    x: X
    y: Any
    weight: float = 1.0


class Advice(NamedTuple, Generic[J]):
    """Instances that have the interpretable feature `j` should tend towards the label `a`."""

    j: J
    a: Any
    strength: float = 1.0


GetInstance = Callable[[J], tuple[Sequence[X] | np.ndarray, np.ndarray]]
"""Lines 5 to 7: instances that have the feature j, and the proximity pi of each."""


def take_advice(
    labelled: Iterable[Instance[X]],
    advice: Iterable[Advice[J]],
    *,
    get_instance: GetInstance[J, X],
    retrain: Callable[[list[Instance[X]]], F],
    condense: Callable[[Any, np.ndarray], X] | None = None,
) -> F:
    """The opaque model, retrained on X_L and on the pseudo-instances N_x of each piece of advice.

    One piece's pseudo-instances share its strength in proportion to their proximity. `condense`
    makes a single one of them, such as their centroid.
    """
    X_L = list(labelled)
    for j, a, strength in advice:
        found, pi = get_instance(j)
        if not len(pi) or not strength:
            continue
        pi = pi / pi.sum()
        if condense:
            N_x = [Instance(condense(found, pi), a, strength)]
        else:
            N_x = [Instance(x, a, strength * share) for x, share in zip(found, pi, strict=True)]
        X_L += N_x
    return retrain(X_L)
