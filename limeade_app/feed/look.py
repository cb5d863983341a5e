"""Which papers a person is looking at. It lives in the URL, and is no part of the log."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import date
from typing import Any

TABS = ("feed", "search", "rated")
FILTERS = ("category", "facet", "since", "until")


@dataclass(frozen=True)
class Look:
    tab: str = "feed"
    q: str = ""
    page: int = 1
    category: str = ""
    facet: str = ""
    since: str = ""
    until: str = ""

    @classmethod
    def read(cls, values: Mapping[str, Any]) -> "Look":
        """A value that makes no sense, as in a mangled link, is left at its default."""
        parsers = {"tab": lambda tab: TABS[TABS.index(tab)], "page": lambda page: max(int(page), 1)}
        parsers |= dict.fromkeys(["since", "until"], lambda day: date.fromisoformat(day).isoformat())
        read: dict[str, Any] = {}
        for field in fields(cls):
            with suppress(KeyError, TypeError, ValueError):
                read[field.name] = parsers.get(field.name, str)(values[field.name])
        return cls(**read)

    def changed(self, values: Mapping[str, Any]) -> "Look":
        return Look.read(vars(self) | {"page": 1} | dict(values))

    @property
    def query(self) -> dict[str, str]:
        return {name: str(value) for name, value in vars(self).items() if value != getattr(Look, name)}

    @property
    def filters(self) -> tuple[str, ...]:
        return tuple(getattr(self, name) for name in FILTERS)
