"""One person's way through a study. Where they are follows from what the store holds."""

import json
from collections.abc import Mapping
from itertools import pairwise
from typing import Any
from uuid import uuid4

from limeade_core.errors import LimeadeError
from limeade_core.feed import Feed
from limeade_core.library import Library
from limeade_core.seeds import generator
from limeade_core.settings import check_number
from limeade_core.store import events, studies
from limeade_core.store.events import Event
from simulations.studies.assignment import latin_row
from simulations.studies.design import FeedDesign
from simulations.studies.steps import Question, Step, questions, steps
from simulations.studies.study import Study

TICK = 10  # seconds between an open page's signs of life
DAY = 86_400


class Participant:
    def __init__(self, study: Study, name: str, records: studies.Records | None = None) -> None:
        self.study, self.design, self.name = study, study.design, name
        self.owner, self.steps = f"{study.name}/{name}", steps(study.design)
        self.records = studies.read(study.store, self.owner) if records is None else records
        self._stamp: str | None = None

    @classmethod
    def invited_by(cls, library: Library, secret: str) -> "Participant | None":
        found = studies.invited_by(library.store, secret)
        return cls(Study(library, found[0]), found[1]) if found else None

    def refresh(self) -> None:
        """Catch up with another tab, and with the clock."""
        if (stamp := self.study.store.stamp) != self._stamp:
            self._stamp, self.records = stamp, studies.read(self.study.store, self.owner)
        if self.step.kind == "curate" and not self.seconds_left:
            self._save(self.step.key, {"seconds": self._seconds_used})

    def __getitem__(self, step: Step | str) -> dict[str, Any]:
        return self.records[step if isinstance(step, str) else step.key].values

    @property
    def is_invited(self) -> bool:
        """False once they have been deleted."""
        return "invitation" in self.records

    @property
    def step(self) -> Step:
        return next(step for step in self.steps if step.key not in self.records)

    @property
    def conditions(self) -> list[Any]:
        """In this participant's order."""
        conditions = self.design.conditions
        return [conditions[number] for number in latin_row(self["consent"]["slot"], len(conditions))]

    @property
    def batch(self) -> int:
        """Each batch goes to as many people as there are conditions: one for each order."""
        return self["consent"]["slot"] // len(self.design.conditions) % self.study.batches

    def item(self, step: Step) -> dict[str, Any]:
        return self.study.batch(self.batch)["sequences"][step.part - 1][step.item - 1]

    def feed(self, part: int) -> Feed:
        return Feed(self.study, f"{self.owner}/{self.conditions[part - 1].name}", "study")

    @property
    def blind(self) -> dict[str, Any]:
        """Each feed's best held-out papers, and all of them shuffled together. Fixed when first asked for."""
        assert isinstance(self.design, FeedDesign)
        if "lists" not in self.records:
            index = self.study.index
            ranked = [
                self.feed(part + 1).now.rows(size=self.design.top, among=~index.offered)
                for part in range(len(self.conditions))
            ]
            lists = [[index.paper_ids[row] for row in rows] for rows in ranked]
            together = sorted({paper_id for own in lists for paper_id in own})
            generator("blind", self.design.seed, self.owner).shuffle(together)
            self._save("lists", {"lists": lists, "together": together})
        return self["lists"]

    @property
    def questions(self) -> list[Question]:
        step = self.step
        return questions(self.design, step, len(self.blind["together"]) if step.kind == "blind" else 0)

    @property
    def seconds_left(self) -> float:
        assert isinstance(self.design, FeedDesign)
        return self.design.minutes * 60 - self._seconds_used

    def tick(self) -> None:
        """The page is open, so the clock runs."""
        self.refresh()
        if self.step.kind == "curate":
            self._save(f"tick-{self.step.part}-{uuid4().hex}", {})

    def answer(self, key: str, given: Mapping[str, Any]) -> None:
        """Finish the current step. An answer to any other, as from a second tab, is ignored."""
        self.refresh()
        step = self.step
        if key != step.key or step.kind == "end" or not self.is_invited:
            return
        if step.kind == "consent":
            studies.enrol(self.study.store, self.study.name, self.name)
            self.refresh()
            return
        asked, answers = self.questions, given.get("answers", [])
        if not isinstance(answers, list) or len(answers) != len(asked):
            raise LimeadeError("Please answer every question.")
        values: dict[str, Any] = {"answers": list(map(Question.checked, asked, answers))}
        if step.kind == "seeds":
            values = {"papers": self._checked_seeds(given.get("papers"))}
        elif step.kind == "item":
            values |= self._checked_times(step, given)
        elif step.kind == "curate":
            values = {"seconds": self._seconds_used}
        elif step.kind == "instructions" and isinstance(self.design, FeedDesign):
            self._start_feed(step.part)
        self._save(key, values)

    @property
    def _seconds_used(self) -> float:
        """Since the instructions. A silence counts as two ticks at most, so time away is not lost."""
        assert isinstance(self.design, FeedDesign)
        part = self.step.part
        marks = (Step("instructions", part).key, f"tick-{part}-")
        times = [event.time for key, event in self.records.items() if key.startswith(marks) and event.time]
        gaps = [(later - earlier).total_seconds() for earlier, later in pairwise([*times, events.now()])]
        return min(sum(min(max(gap, 0), 2 * TICK) for gap in gaps), self.design.minutes * 60)

    def _start_feed(self, part: int) -> None:
        seeds = [
            Event("rating", paper_id, label=1, event_id=f"seed-{number}")
            for number, paper_id in enumerate(self["seeds"]["papers"])
        ]
        settings = json.dumps(self.conditions[part - 1].settings)
        self.feed(part).record([*seeds, Event("setting", detail=settings, event_id="defaults")])

    def _checked_seeds(self, papers: Any) -> list[str]:
        assert isinstance(self.design, FeedDesign)
        index, wanted = self.study.index, self.design.seed_papers
        rows = [index.row_of.get(str(paper_id)) for paper_id in papers] if isinstance(papers, list) else []
        offered = {row for row in rows if row is not None and index.offered[row]}
        if len(rows) != wanted or len(offered) != wanted:
            raise LimeadeError(f"Please choose exactly {wanted} of the papers.")
        return list(map(str, papers))

    def _checked_times(self, step: Step, given: Mapping[str, Any]) -> dict[str, Any]:
        """In seconds, as the browser measured them: on the item, over its text, and with each value highlighted."""
        seconds, pointer = given.get("seconds"), given.get("pointer", 0)
        highlighted = given.get("highlighted") if self.conditions[step.part - 1].highlights else None
        count = len(self.item(step)["values"])
        highlighted = highlighted or [0] * count
        if not isinstance(highlighted, list) or len(highlighted) != count:
            raise LimeadeError("There must be one highlighting time for each value.")
        for time in (seconds, pointer, *highlighted):
            check_number("A time", time, 0, DAY)
        return {"seconds": seconds, "pointer": pointer, "highlighted": highlighted}

    def _save(self, key: str, values: Mapping[str, Any]) -> None:
        studies.save(self.study.store, self.owner, key, values)
        self.refresh()
