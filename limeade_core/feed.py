"""A feed: what a person can do to it, and its pages."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from limeade_core.errors import LimeadeError
from limeade_core.settings import LONGEST_TEXT, MOST_STRENGTH, check_number, storable
from limeade_core.snapshot import Item, Profile, Snapshot
from limeade_core.store import Store, browsing, events
from limeade_core.store.events import Event, Scope
from limeade_core.text.index import Index
from limeade_core.text.recommender import PAGE


class Home(Protocol):
    """What a feed needs of its library."""

    @property
    def store(self) -> Store: ...

    @property
    def index(self) -> Index: ...


class Feed:
    """Every action is durable on return, and is seen by every other process."""

    def __init__(self, home: Home, feed_id: str, scope: Scope = "feed") -> None:
        self.home, self.feed_id, self.scope = home, feed_id, scope
        # Each is what the store held when it had this stamp.
        self._log: tuple[str | None, Sequence[Event]] = None, []
        self._impression: tuple[str | None, str | None] = None, None
        self._snapshots: list[Snapshot] = []

    @property
    def now(self) -> Snapshot:
        if (stamp := self.home.store.stamp) != self._log[0]:
            self._log = stamp, events.of_feed(self.home.store, self.feed_id, scope=self.scope)
        return self.at(self._log[1])

    def at(self, log: Sequence[Event]) -> Snapshot:
        """The feed after these events. The last few are kept, with the rankings they have worked out."""
        index = self.home.index
        kept = (each for each in self._snapshots[:] if each.index is index and each.log == log)
        if (snapshot := next(kept, None)) is None:
            snapshot = Snapshot(index, log)
            self._snapshots[:] = [snapshot, *self._snapshots[:3]]
        return snapshot

    @property
    def name(self) -> str:
        return self.now.state.settings.get("name", self.feed_id)

    @property
    def archived(self) -> bool:
        return self.now.state.settings.get("archived", False)

    def page(self, number: int = 0, *, size: int = PAGE, among: np.ndarray | None = None) -> list[Item]:
        now = self.now
        return now.explain(now.rows(number, size=size, among=among))

    def profile(self, size: int = 10) -> Profile:
        return self.now.profile(size)

    def rate(self, paper_id: str, label: int) -> None:
        if paper_id not in self.home.index.row_of:
            paper_id = browsing.merged_into(self.home.store, paper_id) or paper_id
        if paper_id not in self.home.index.row_of:
            raise LimeadeError(f"There is no paper with the id {paper_id!r}.")
        self.record([Event("rating", paper_id, label=_checked(label))])

    def advise(self, term: str, label: int, *, strength: float = 1.0, paper_id: str | None = None) -> None:
        """Thumb a term up or down. `strength` multiplies the feed's; `paper_id` is where it was seen."""
        check_number("Strength", strength, 0, MOST_STRENGTH)
        term = _short("A term", term)
        if not len(self.home.index.holders(term).rows):
            raise LimeadeError(f"No paper holds the term {term!r}, so advice on it would do nothing.")
        self.record([Event("advice", paper_id, term, _checked(label), strength)])

    def withdraw(self, term: str | None = None, *, paper_id: str | None = None) -> None:
        """Take back the advice on a term, or the rating of a paper."""
        if term is None and paper_id is None:
            raise LimeadeError("Say which term or paper to withdraw.")
        self.record([Event("withdrawal", paper_id, term)])

    def configure(self, **changes: Any) -> None:
        """Change any of `FeedSettings`."""
        self._set(**storable(changes))

    def rename(self, name: str) -> None:
        """Its id, and so its address and its place in logs, stays."""
        self._set(name=_short("A feed's name", name))

    def archive(self, archived: bool = True) -> None:
        self._set(archived=bool(archived))

    def undo(self) -> None:
        self.record([Event("undo", target=action.event_id) for action in self.now.undoable[-1:]])

    def redo(self) -> None:
        self.record([Event("redo", target=action.event_id) for action in self.now.state.redoable[-1:]])

    def saw(self, items: Sequence[Item]) -> None:
        """Log what is on show, unless it is what was last logged."""
        now = self.now
        papers = [{"paper_id": item.paper_id, "terms": [term.text for term in item.terms]} for item in items]
        how = {"policy": now.settings.policy, "gamma": now.settings.gamma}
        detail = json.dumps({"generation": now.index.about.generation, **how, "papers": papers})
        if items and detail != self._last_impression():
            self.record([Event("impression", detail=detail)])

    @contextmanager
    def batch(self) -> Iterator["Batch"]:
        """Actions on the batch show in it at once, and are stored in one write on leaving the block."""
        batch = Batch(self)
        yield batch
        self.record(batch.staged)

    def record(self, happened: Sequence[Event]) -> None:
        if happened:
            self._log = events.append(self.home.store, self.feed_id, happened, scope=self.scope)
            if happened[-1].kind == "impression":
                self._impression = self._log[0], happened[-1].detail

    def _set(self, **changes: Any) -> None:
        self.record([Event("setting", detail=json.dumps(changes))])

    def _last_impression(self) -> str | None:
        if (stamp := self.home.store.stamp) != self._impression[0]:
            self._impression = stamp, browsing.last_impression(self.home.store, self.feed_id, self.scope)
        return self._impression[1]


class Batch(Feed):
    """A feed whose actions wait in `staged`."""

    def __init__(self, feed: Feed) -> None:
        vars(self).update(vars(feed))
        self.log = list(feed.now.log)
        self._ids = {event.event_id for event in self.log}
        self.staged: list[Event] = []
        self.click: str | None = None
        """The id of the next action, so that a click that arrives twice counts once."""

    @property
    def now(self) -> Snapshot:
        return self.at(self.log[:])

    def record(self, happened: Sequence[Event]) -> None:
        for event in happened:
            if event.kind != "impression":
                event, self.click = replace(event, event_id=self.click or event.event_id), None
                if event.event_id in self._ids:
                    continue
                self._ids.add(event.event_id)
                self.log.append(event)
            self.staged.append(event)


def _checked(label: int) -> int:
    if label not in (1, -1):
        raise LimeadeError(f"A label is +1 or -1; got {label!r}.")
    return int(label)


def _short(what: str, text: str) -> str:
    if not isinstance(text, str) or not 0 < len(text.strip()) <= LONGEST_TEXT:
        raise LimeadeError(f"{what} is a text of 1 to {LONGEST_TEXT} characters.")
    return text.strip()
