"""How a feed ranks and explains."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any

from limeade_core.errors import LimeadeError

RANKERS = ("hybrid", "paper")
POLICIES = ("fresh", "gamma", "greedy")
MOST_STRENGTH = 1000
LONGEST_TEXT = 200  # of a typed term, or of a feed's id or name


def check_number(name: str, value: Any, least: float, most: float = math.inf, *, whole: bool = False) -> None:
    if not isinstance(value, Real) or not least <= float(value) <= most or (whole and float(value) % 1):
        bounds = f"{least:,} or more" if most == math.inf else f"from {least:,} to {most:,}"
        raise LimeadeError(f"{name} must be a {'whole ' * whole}number, {bounds}; got {value!r}.")


@dataclass(frozen=True, kw_only=True)
class FeedSettings:
    ranker: Any = "hybrid"
    """One of RANKERS, or in an experiment any scikit-learn estimator."""
    strength: float = 1.0
    """The weight of a thumb on a term."""
    policy: Any = "fresh"
    """One of POLICIES, or in an experiment any function of the kind `display.Policy`."""
    gamma: float = 4.0
    """For the policy `gamma`: 0 samples terms evenly, and infinity is greedy."""
    pseudo_size: int | None = None
    """How many of a term's papers make its pseudo-instance. None is the ranker's own choice."""

    def __post_init__(self) -> None:
        if self.ranker not in RANKERS and not hasattr(self.ranker, "fit"):
            raise LimeadeError(
                f"The ranker must be {' or '.join(RANKERS)}, or an estimator; got {self.ranker!r}."
            )
        if self.policy not in POLICIES and not callable(self.policy):
            raise LimeadeError(
                f"The policy must be one of {', '.join(POLICIES)}, or a function; got {self.policy!r}."
            )
        check_number("Strength", self.strength, 0, MOST_STRENGTH)
        check_number("Gamma", self.gamma, 0)
        if self.pseudo_size is not None:
            check_number("The pseudo-instance size", self.pseudo_size, 1, whole=True)
            object.__setattr__(self, "pseudo_size", int(self.pseudo_size))
        for name in ("strength", "gamma"):
            object.__setattr__(self, name, float(getattr(self, name)))


SETTINGS = tuple(field.name for field in fields(FeedSettings))


def storable(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Some of `FeedSettings`, checked, as JSON holds them."""
    if unknown := changes.keys() - SETTINGS:
        raise LimeadeError(f"There is no setting {min(unknown)!r}; there are {', '.join(SETTINGS)}.")
    settings = FeedSettings(**changes)
    if not isinstance(settings.ranker, str) or not isinstance(settings.policy, str):
        raise LimeadeError("Only a built-in ranker and policy can be stored.")
    return {name: getattr(settings, name) for name in changes}
