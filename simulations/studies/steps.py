"""The screens of a study in order, and the questions on them."""

import re
from string import ascii_uppercase
from typing import Any, Literal, NamedTuple

from limeade_core.errors import LimeadeError
from simulations.studies.design import Design, FacetDesign, FeedDesign

LONGEST_COMMENT, LONGEST_TOPIC = 5_000, 200
NO_YES = ["No", "Yes"]

Kind = Literal[
    "consent",
    "introduction",
    "topic",
    "seeds",
    "instructions",
    "curate",
    "item",
    "survey",
    "choices",
    "blind",
    "comment",
    "end",
]


class Step(NamedTuple):
    kind: Kind
    part: int = 0
    """Which of the participant's conditions it belongs to, from 1; 0 for none."""
    item: int = 0

    @property
    def key(self) -> str:
        return "-".join(str(each) for each in self if each)


class Question(NamedTuple):
    """Answered by the position of an option or, where it has none, in words."""

    text: str
    options: list[str]
    ends: list[str] | None = None
    longest: int = LONGEST_COMMENT
    required: bool = True

    def checked(self, answer: Any) -> int | str:
        if self.options and type(answer) is int and 0 <= answer < len(self.options):
            return answer
        if not self.options and isinstance(answer, str | None) and len(answer or "") <= self.longest:
            # Control characters would act on a terminal, and half a surrogate pair cannot be saved.
            words = re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "", answer or "").strip()
            if words or not self.required:
                return words
        raise LimeadeError(f"Please answer: {self.text}")


def steps(design: Design) -> list[Step]:
    is_feed = isinstance(design, FeedDesign)
    found = [Step("consent"), Step("introduction"), *[Step("topic"), Step("seeds")] * is_feed]
    for part in range(1, len(design.conditions) + 1):
        found.append(Step("instructions", part))
        if isinstance(design, FacetDesign):
            found += [
                Step("item", part, item + 1) for item in range(design.true_positives + design.false_positives)
            ]
        found += [*[Step("curate", part)] * is_feed, Step("survey", part)]
    found += [*[Step("choices"), Step("blind")] * is_feed, Step("comment"), Step("end")]
    return [
        step for step in found if step.kind not in ("survey", "choices", "comment") or questions(design, step)
    ]


def system(part: int) -> str:
    """What a participant calls a condition."""
    return f"System {ascii_uppercase[part - 1]}"


def questions(design: Design, step: Step, papers: int = 0) -> list[Question]:
    """`papers` is how many there are to rate blind."""
    match step.kind, design:
        case "topic", FeedDesign(topic_question=text):
            return [Question(text, [], longest=LONGEST_TOPIC)]
        case "item", FacetDesign(item_question=text):
            return [Question(text, NO_YES)]
        case "survey", _:
            return [
                Question(
                    item.text, [str(point + 1) for point in range(scale.points)], item.ends or scale.ends
                )
                for scale in design.scales
                for item in scale.items
            ] + _optional(design.comment)
        case "choices", FeedDesign(choices=choices):
            systems = [system(part + 1) for part in range(len(design.conditions))]
            return [Question(choice.text, systems) for choice in choices]
        case "blind", FeedDesign(blind_question=text):
            return [Question(text, NO_YES)] * papers
        case "comment", _:
            return _optional(design.last_comment)
    return []


def _optional(text: str) -> list[Question]:
    return [Question(text.strip(), [], required=False)] if text.strip() else []
