"""One participant at one step: their clicks go in, and all that their browser gets comes out."""

import re
from dataclasses import dataclass
from typing import Any

from limeade_app.components import Message
from limeade_app.feed.cards import card
from limeade_core.errors import LimeadeError
from limeade_core.seeds import digest
from limeade_core.text.search import search
from simulations.studies import Participant
from simulations.studies.design import FacetDesign, FeedDesign
from simulations.studies.participant import TICK
from simulations.studies.steps import LONGEST_TOPIC, Step, system

FOUND = 30  # papers to choose seeds from, for each search


@dataclass
class Booth:
    person: Participant
    query: str | None = None
    error: str = ""

    def act(self, messages: list[Message]) -> None:
        self.error = ""
        for message in messages:
            try:
                match message:
                    case {"do": "answer", "step": str(step)}:
                        self.person.answer(step, message)
                    case {"do": "search", "q": str(query)}:
                        self.query = query[:LONGEST_TOPIC]
                    case {"do": "tick"}:
                        self.person.tick()
            except LimeadeError as error:
                self.error = str(error)

    def view(self) -> dict[str, Any]:
        person, step = self.person, self.person.step
        shared = {
            "who": f"{digest(person['invitation']['secret']):x}",
            "title": person.design.title,
            "step": step.key,
            "kind": step.kind,
            "done": person.steps.index(step) / (len(person.steps) - 1),
            "questions": [question._asdict() for question in person.questions],
            "error": self.error,
            "button": "Continue",
        }
        return shared | self._own(step)

    def _own(self, step: Step) -> dict[str, Any]:
        person, design = self.person, self.person.design
        parts = len(design.conditions)
        part = system(step.part) if isinstance(design, FeedDesign) else f"Part {step.part} of {parts}"
        match step.kind, design:
            case "consent", _:
                return _words("Before you start", design.consent) | {"button": "I agree to take part"}
            case "introduction", _:
                return _words("Your task", design.introduction)
            case "topic", _:
                return _words("Your topic")
            case "seeds", FeedDesign(seed_papers=wanted):
                return (
                    _words(f"Choose {wanted} paper{'s' * (wanted > 1)} on your topic")
                    | {"wanted": wanted}
                    | self._found()
                )
            case "instructions", _:
                instructions = person.conditions[step.part - 1].instructions
                if isinstance(design, FeedDesign):
                    instructions += (
                        f"\n\nYou have up to {design.minutes:g} min, counted while this page is open."
                    )
                return _words(part, instructions) | {"button": "Start"}
            case "curate", _:
                return _words(f"{part}: {self._topic}") | {"secondsLeft": person.seconds_left, "tick": TICK}
            case "item", FacetDesign(true_positives=trues, false_positives=falses):
                return _words(f"{part}: item {step.item} of {trues + falses}") | self._item(step)
            case "survey", _:
                return _words(f"{part}: how was it?")
            case "choices", _:
                systems = ", then ".join(system(number + 1) for number in range(parts))
                return _words("Compare the systems", f"You used {systems}.")
            case "blind", _:
                index = person.study.index
                papers = [card(index, index.row_of[paper_id], []) for paper_id in person.blind["together"]]
                return _words(f"New papers for your feed: {self._topic}") | {"papers": papers}
            case "comment", _:
                return _words("Nearly done") | {"button": "Finish"}
        return _words("Finished", design.thanks) | {"code": person["invitation"]["code"]}

    @property
    def _topic(self) -> str:
        return self.person["topic"]["answers"][0]

    def _found(self) -> dict[str, Any]:
        index, query = self.person.study.index, self._topic if self.query is None else self.query
        try:
            rows = search(index, query)
        except LimeadeError as error:
            return {"q": query, "papers": [], "error": str(error)}
        return {
            "q": query,
            "papers": [card(index, row, []) for row in rows[index.offered[rows]][:FOUND].tolist()],
        }

    def _item(self, step: Step) -> dict[str, Any]:
        """No id, title or truth, and only the aids that this condition has."""
        item, condition = self.person.item(step), self.person.conditions[step.part - 1]
        shown = ["name", *["confidence"] * condition.confidence, *["levels"] * condition.highlights]
        values = [{name: value[name] for name in shown} for value in item["values"]]
        return {"sentences": item["sentences"], "values": values, "button": "Submit"}


def _words(heading: str, text: str = "") -> dict[str, Any]:
    return {"heading": heading, "paragraphs": list(filter(None, re.split(r"\s*\n\s*\n\s*", text)))}
