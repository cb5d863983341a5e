"""Which values to learn, and from which items."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from limeade_core.errors import LimeadeError
from limeade_core.seeds import digest
from limeade_core.settings import check_number
from limeade_core.text.index import Index
from limeade_core.text.search import categories, matching

RECIPES = ("paper", "default")
OTHERS = ("auto", "negative", "unlabelled")
MOST_VALUES = 200
COMMONEST = 40  # values learnt when none are named
COVERAGE = 0.9
UNLABELLED = -1


@dataclass(frozen=True, kw_only=True)
class FacetSettings:
    recipe: str = "default"
    values: tuple[str, ...] = ()
    """Categories to learn; with none, the commonest."""
    min_examples: int = 20
    """Of items with a value, and of items without it."""
    folds: int = 5
    others: str = "auto"
    """What an item is whose categories hold none of the values: a `negative` of them all, or `unlabelled`, as
    in the paper. `auto` is the latter when nine in ten items hold one, since the rest then look half-tagged."""

    def __post_init__(self) -> None:
        for name, allowed in (("recipe", RECIPES), ("others", OTHERS)):
            if getattr(self, name) not in allowed:
                raise LimeadeError(
                    f"{name} must be one of {', '.join(allowed)}; got {getattr(self, name)!r}."
                )
        check_number("The number of folds", self.folds, 3, 10, whole=True)
        check_number("The fewest examples", self.min_examples, self.folds, whole=True)
        if isinstance(self.values, str) or len(self.values) > MOST_VALUES:
            raise LimeadeError(f"The values must be a list of at most {MOST_VALUES} categories.")
        object.__setattr__(self, "values", tuple(self.values))


class Labels(NamedTuple):
    values: list[str]
    truth: np.ndarray
    """Items by values."""
    fold: np.ndarray
    """Each item's fold, or UNLABELLED."""
    left_out: dict[str, str]
    """Why each other category was not learnt."""


def truth_of(index: Index, values: list[str]) -> np.ndarray:
    return np.column_stack([matching(index, categories=[value]) for value in values])


def labels(index: Index, settings: FacetSettings) -> Labels:
    counts, fewest = categories(index), settings.min_examples
    if not counts:
        raise LimeadeError(
            "Facets are learnt from categories, and no item here has any. Import some that do."
        )
    labelled = matching(index, categories=list(counts))
    spelt = {name.casefold(): name for name in reversed(counts)}
    asked = [name if name in counts else spelt.get(name.casefold(), name) for name in settings.values]
    values: list[str] = []
    left_out, total = {}, int(labelled.sum())
    for name in dict.fromkeys(asked or counts):
        count = counts.get(name, 0)
        if count < fewest:
            left_out[name] = f"only {count} of the {fewest} examples needed"
        elif total - count < fewest:
            left_out[name] = f"only {max(total - count, 0)} of the {fewest} counter-examples needed"
        elif not asked and len(values) == COMMONEST:
            left_out[name] = f"not among the {COMMONEST} commonest"
        else:
            values.append(name)
    if not values:
        reasons = "; ".join(f"{name}: {why}" for name, why in list(left_out.items())[:5])
        raise LimeadeError(f"No category can be learnt. {reasons}.")

    truth = truth_of(index, values)
    covered = truth.sum(axis=1) > 0
    has_negatives = covered.sum() - truth.sum(axis=0).max() >= fewest
    if settings.others == "unlabelled" and not has_negatives:
        raise LimeadeError(
            "Without the items that hold none of these values, too few counter-examples are left."
        )
    if settings.others == "unlabelled" or (
        settings.others == "auto" and has_negatives and covered.sum() >= COVERAGE * total
    ):
        labelled = covered
    return Labels(values, truth, _folds(index, truth, labelled, settings.folds), left_out)


def _folds(index: Index, truth: np.ndarray, labelled: np.ndarray, folds: int) -> np.ndarray:
    """Items are dealt in turn, grouped by their rarest value, so that every fold has some of each."""
    rows = np.flatnonzero(labelled)
    shuffled = np.array([digest("fold", index.paper_ids[row]) for row in rows], np.uint64)
    rarest_first = truth[rows][:, np.argsort(truth.sum(axis=0), kind="stable")]
    group = np.where(rarest_first.any(axis=1), rarest_first.argmax(axis=1), -1)
    fold = np.full(len(index), UNLABELLED, np.int8)
    fold[rows[np.lexsort((shuffled, group))]] = np.arange(len(rows)) % folds
    return fold
