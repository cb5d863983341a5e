"""What a person can say about a file that the file does not say itself."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from limeade_core.errors import LimeadeError


@dataclass(frozen=True, kw_only=True)
class Options:
    mapping: Mapping[str, str] = field(default_factory=dict)
    """The column that holds each field. An empty name leaves the field unread."""
    feed: str | None = None
    """The feed of rows that name none."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """What the file's own labels mean: like, dislike or none."""
    threshold: float | None = None
    """On a scale, the lowest number that is a like. Lower ones are dislikes."""
    all_liked: bool = False
    """Every row of a log with no label column is a like."""
    date_order: Literal["day-first", "month-first"] | None = None
    overwrite: bool = False
    """A paper replaces the stored one of its id, even if the two have nothing else in common."""
    replace: bool = False
    """A log removes what earlier files of its name added and it lacks."""
    sheet: str | None = None


def pairs(text: str) -> dict[str, str]:
    """`a=b,c=d`. A comma that no `=` follows belongs to its value."""
    parts = [part.partition("=") for part in re.split(r",(?=[^,]*=)", text) if part.strip()]
    if not all(sign for _, sign, _ in parts):
        raise LimeadeError(f"{text!r} is not of the form NAME=VALUE.")
    return {name.strip(): value.strip() for name, _, value in parts}
