"""A study in a store: making one, inviting people to it, and deleting it."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from limeade_core.errors import LimeadeError
from limeade_core.library import Library
from limeade_core.progress import Progress, silent
from limeade_core.settings import check_number
from limeade_core.store import studies
from limeade_core.text.recommender import PAGE
from simulations.studies.assignment import draw_batches
from simulations.studies.design import FacetDesign, FeedDesign, parse
from simulations.studies.held_out import Split, split

MOST_INVITED = 5_000  # at once


class Study:
    """Its design and its items are fixed when it is made."""

    def __init__(self, library: Library, name: str) -> None:
        self.library, self.store, self.name = library, library.store, name
        if not (record := studies.read(self.store, name).get("design")):
            known = ", ".join(studies.names(self.store)) or "none; make one with `limeade study create`"
            raise LimeadeError(f"There is no study named {name!r}. This store has {known}.")
        self.toml: str = record.values["toml"]
        self.batches: int = record.values["batches"]
        self.design = parse(self.toml)
        self._batches: dict[int, dict[str, Any]] = {}

    @classmethod
    def create(
        cls, library: Library, name: str, toml: str, *, participants: int = 24, progress: Progress = silent
    ) -> "Study":
        """A facet study learns the store's facets first if there are none."""
        design, batches = parse(toml), []
        if not re.fullmatch(r"\w[\w.-]{0,39}", name):
            raise LimeadeError(f"A study's name is 1 to 40 letters, digits, dots or dashes; got {name!r}.")
        _check_invited(participants)
        if isinstance(design, FacetDesign):
            if not library.facets.learnt:
                library.facets.learn(progress=progress)
            assert library.facets.learnt
            batches = draw_batches(library.facets.learnt, design, progress)
        else:
            offered = split(library.index, design.held_out, design.seed).offered
            if (~offered).sum() < design.top or offered.sum() < design.seed_papers + PAGE:
                raise LimeadeError(
                    f"The study needs {design.top} held-out papers and {design.seed_papers + PAGE} others, and "
                    f"has {(~offered).sum()} and {offered.sum()}. Import more, or change held_out or top."
                )
        studies.create(library.store, name, toml, batches)
        studies.invite(library.store, name, participants)
        return cls(library, name)

    @classmethod
    def open(cls, library: Library, name: str | None = None) -> "Study":
        """With no name, the store's only study."""
        if name is None and len(names := studies.names(library.store)) != 1:
            raise LimeadeError(
                f"Name a study: {', '.join(names)}."
                if names
                else "This store has no study. Make one with `limeade study create`."
            )
        return cls(library, names[0] if name is None else name)

    @property
    def index(self) -> Split:
        """What a feed study's feeds rank."""
        assert isinstance(self.design, FeedDesign)
        return split(self.library.index, self.design.held_out, self.design.seed)

    def batch(self, number: int) -> dict[str, Any]:
        if number not in self._batches:
            self._batches[number] = studies.read(self.store, f"{self.name}/batch-{number}")["batch"].values
        return self._batches[number]

    def read(self) -> dict[str, studies.Records]:
        """Every owner's records in one reading, which also loads the batches."""
        everything = studies.read_all(self.store, self.name)
        for number in set(range(self.batches)) - set(self._batches):
            self._batches[number] = everything[f"{self.name}/batch-{number}"]["batch"].values
        return everything

    def invite(self, how_many: int) -> list[str]:
        _check_invited(how_many)
        return studies.invite(self.store, self.name, how_many)

    def links(self, address: str) -> pd.DataFrame:
        """`address` is where participants reach `limeade study serve`."""
        rows = [
            (
                owner.partition("/")[2],
                f"{address.rstrip('/')}/?p={own['invitation'].values['secret']}",
                "consent" in own,
            )
            for owner, own in self.read().items()
            if "invitation" in own
        ]
        return pd.DataFrame(rows, columns=["participant", "link", "used"])

    def add_to_log(self) -> int:
        """Copy the feeds into the ordinary log, where the replay reads them. Counts the new events."""
        feed_ids = [owner for owner, own in self.read().items() if "defaults" in own]
        return studies.copy_to_log(self.store, feed_ids)

    def delete(self, participants: Sequence[str] = ()) -> None:
        """The whole study, or these participants, whose slots go to the next to consent."""
        if unknown := set(participants) - set(self.links("").participant):
            raise LimeadeError(f"The study {self.name!r} has no participant {min(unknown)!r}.")
        studies.delete(self.store, [f"{self.name}/{each}" for each in participants] or [self.name])

    def describe(self) -> str:
        design = self.design
        conditions = ", ".join(condition.name for condition in design.conditions)
        if isinstance(design, FeedDesign):
            return (
                f"Feed study of {conditions}, up to {design.minutes:g} minutes each; "
                f"{(~self.index.offered).sum():,} of {len(self.index):,} papers are held out."
            )
        self.read()
        values = self.batch(0)["values"]
        covered = [
            len({value["name"] for item in sequence for value in item["values"]})
            for number in range(self.batches)
            for sequence in self.batch(number)["sequences"]
        ]
        coverage = (
            f"all {len(values)}"
            if min(covered) == len(values)
            else f"at least {min(covered)} of the {len(values)}"
        )
        return (
            f"Facet study of {conditions}, with items for {len(covered):,} participants before any batch is "
            f"used again. Every sequence covers {coverage} values."
        )


def _check_invited(how_many: int) -> None:
    check_number("The number of participants", how_many, 1, MOST_INVITED, whole=True)
