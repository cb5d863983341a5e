"""A study's design, read from TOML. The presets explain each key."""

import tomllib
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from limeade_core.errors import LimeadeError
from limeade_core.ingest.source import encoding
from limeade_core.settings import FeedSettings

PRESETS = ("feed", "facets")
MOST_BYTES = 200_000
PERFORMANCE = ("accuracy", "normalized accuracy", "precision", "recall", "yes rate")
BEHAVIOUR = ("seconds per item", "pointer on text", "highlighting", "highlighting entropy")
QUALITY = ("dcg", "average precision")
EFFORT = ("minutes", "paper ratings", "term thumbs")

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Name = Annotated[Text, StringConstraints(max_length=40)]
Ends = Annotated[list[Text], Field(min_length=2, max_length=2)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class Item(Part):
    text: Text
    name: Name | None = None
    reverse: bool = False
    ends: Ends | None = None


class Scale(Part):
    name: Name
    points: int = Field(7, ge=2, le=11)
    ends: Ends = ["Strongly disagree", "Strongly agree"]
    average: bool = True
    items: list[Item] = Field(min_length=1)

    @property
    def item_names(self) -> list[str]:
        return [item.name or f"{self.name} {number}" for number, item in enumerate(self.items, 1)]

    @property
    def measures(self) -> list[str]:
        return [self.name] if self.average else self.item_names


class Choice(Part):
    name: Name
    text: Text


class FeedCondition(Part):
    name: Name
    instructions: Text
    interface: Literal["ratings", "explanations", "limeade"]
    policy: str = FeedSettings.policy
    gamma: float = FeedSettings.gamma
    ranker: str = FeedSettings.ranker
    strength: float = FeedSettings.strength

    @property
    def settings(self) -> dict[str, Any]:
        return self.model_dump(include={"policy", "gamma", "ranker", "strength"})

    @model_validator(mode="after")
    def _check(self) -> Self:
        FeedSettings(**self.settings)
        return self


class FacetCondition(Part):
    name: Name
    instructions: Text
    confidence: bool = False
    highlights: bool = False


class _Shared(Part):
    title: Text
    consent: Text
    introduction: Text
    thanks: Text
    comment: str = ""
    last_comment: str = ""
    seed: int = 0
    scales: list[Scale] = []

    @property
    def measures(self) -> list[str]:
        """Those that the scales give."""
        return [measure for scale in self.scales for measure in scale.measures]

    @model_validator(mode="after")
    def _check_scales(self) -> Self:
        _distinct("scales", [scale.name for scale in self.scales])
        _distinct("items", [name for scale in self.scales for name in scale.item_names])
        _distinct("measures", [*self.measures, *PERFORMANCE, *BEHAVIOUR, *QUALITY, *EFFORT])
        return self


class FeedDesign(_Shared):
    kind: Literal["feed"]
    conditions: list[FeedCondition] = Field(min_length=2, max_length=4)
    choices: list[Choice] = []
    topic_question: Text
    blind_question: Text
    seed_papers: int = Field(3, ge=1, le=10)
    minutes: float = Field(10, gt=0, le=240)
    held_out: float = Field(0.3, gt=0, lt=1)
    top: int = Field(20, ge=1, le=100)

    @model_validator(mode="after")
    def _check(self) -> Self:
        _distinct("conditions", [condition.name for condition in self.conditions])
        _distinct("choices", [choice.name for choice in self.choices])
        return self


class FacetDesign(_Shared):
    kind: Literal["facets"]
    conditions: list[FacetCondition] = Field(min_length=2, max_length=8)
    item_question: Text
    batches: int = Field(50, ge=1, le=250)
    true_positives: int = Field(5, ge=1, le=25)
    false_positives: int = Field(5, ge=1, le=25)
    fewest_values: int = Field(2, ge=1)
    most_values: int = Field(3, le=7)  # as many as there are colours
    highlighting: Literal["shares", "equation-1"] = "shares"
    too_fast_seconds: float = Field(12, ge=0)

    @model_validator(mode="after")
    def _check(self) -> Self:
        _distinct("conditions", [condition.name for condition in self.conditions])
        if self.fewest_values > self.most_values:
            raise LimeadeError("fewest_values is more than most_values")
        return self


Design = FeedDesign | FacetDesign


def load(source: str | Path) -> str:
    """The TOML of a preset or a file."""
    path = Path(__file__).parent / f"presets/{source}.toml" if source in PRESETS else Path(source)
    if not path.is_file():
        raise LimeadeError(f"{source} is neither a preset ({', '.join(PRESETS)}) nor a file.")
    with path.open("rb") as file:
        return decode(file.read(MOST_BYTES + 1))


def decode(data: bytes) -> str:
    try:
        if len(data) > MOST_BYTES:
            raise LimeadeError(f"it has more than {MOST_BYTES:,} bytes.")
        return data.decode(encoding(data)).replace("\r\n", "\n").replace("\r", "\n")
    except LimeadeError as error:
        raise LimeadeError(f"The design cannot be read: {error}") from error


def parse(toml: str) -> Design:
    try:
        values = tomllib.loads(toml)
    except (ValueError, RecursionError) as error:
        raise LimeadeError(f"The design is not valid TOML: {error}.") from error
    if values.get("kind") not in PRESETS:
        raise LimeadeError('The design must start with kind = "feed" or kind = "facets".')
    try:
        return (FeedDesign if values["kind"] == "feed" else FacetDesign).model_validate(values)
    except ValidationError as error:
        raise LimeadeError(f"The design is wrong. {' '.join(map(_fault, error.errors()[:5]))}") from error


def _fault(error: Any) -> str:
    place = " ".join(str(part + 1) if isinstance(part, int) else part for part in error["loc"])
    own = {"extra_forbidden": "there is no such key here", "missing": "it is missing"}
    reason = own.get(error["type"], error["msg"].removeprefix("Value error, ").rstrip("."))
    return f"{place}: {reason}." if place else f"{reason}."


def _distinct(what: str, names: list[str]) -> None:
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise LimeadeError(f"Two {what} are named {repeated[0]!r}")
