"""One person at one feed: their clicks go in, and what to draw comes out. No Streamlit call is made here."""

import math
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, cast

import numpy as np

from limeade_app.components import Message
from limeade_app.feed.look import Look
from limeade_app.feed.views import Offer, Views, newest_first
from limeade_core.effects import Trajectory
from limeade_core.errors import LimeadeError
from limeade_core.facets.catalogue import Facets
from limeade_core.feed import Batch, Feed
from limeade_core.text.recommender import PAGE
from limeade_core.text.search import matching, search


@dataclass
class Desk:
    feed: Feed
    offer: Offer
    among: np.ndarray | None = None
    facets: Facets | None = None
    look: Look = field(default_factory=Look)
    error: str = ""
    highlighted: int | None = None
    """The row of the paper whose sentences are highlighted."""
    leaving: str | None = None
    """Where the person has asked to go: home or duplicate."""
    _address: Look | None = None
    _filtered: tuple[Any, Trajectory] | None = None
    _drawn: tuple[Any, Views] | None = None

    def follow(self, address: Look) -> None:
        """Go where the URL points, if it has changed: it lags behind clicks, and must not undo them."""
        if address != self._address:
            self.look = self._address = address

    def act(self, messages: list[Message]) -> None:
        """The clicks, and the page that they lead to, are stored in one write."""
        self.error = ""
        try:
            with self.feed.batch() as batch:
                for message in messages:
                    batch.click = message["id"]
                    try:
                        self._do(batch, message)
                    except LimeadeError as error:
                        self.error = str(error)
                self._views(batch)
        except LimeadeError as error:
            self.error = f"Not saved. {error}"

    def views(self) -> Views:
        return self._views(self.feed)

    @property
    def facet_values(self) -> list[str]:
        learnt = self.facets and self.facets.learnt
        return sorted(learnt.classifiers.values) if learnt else []

    @property
    def trajectory(self) -> Trajectory:
        """Its mask is that of the papers which pass the filters."""
        if self.look.facet and self.look.facet not in self.facet_values:
            self.error = f"There is no predicted facet “{self.look.facet}”, so that filter was dropped."
            self.look = replace(self.look, facet="")
        index, look = self.feed.home.index, self.look
        predicted = self.facets.mask([look.facet]) if self.facets and look.facet else None
        given = [mask for mask in (self.among, predicted) if mask is not None]
        key = index.about, look.filters, [mask.tobytes() for mask in given]
        if self._filtered is None or self._filtered[0] != key:
            since, until = (date.fromisoformat(day) if day else None for day in (look.since, look.until))
            mask = matching(
                index, categories=[look.category] if look.category else [], since=since, until=until
            )
            for each in given:
                mask[len(each) :] = False  # papers that were imported after it was made
                mask[: len(each)] &= each
            self._filtered = key, Trajectory(mask)
        return self._filtered[1]

    @property
    def _allowed(self) -> np.ndarray:
        return cast(np.ndarray, self.trajectory.among)

    def _do(self, feed: Batch, message: Message) -> None:
        offer, paper = self.offer, message.get("paper")
        row = feed.home.index.row_of.get(str(paper))
        if self.among is not None and row is not None and not self.among[row : row + 1].any():
            raise LimeadeError("That paper is not on offer here.")
        match message:
            case {"do": "rate", "paper": str(), "label": 0}:
                feed.withdraw(paper_id=paper)
            case {"do": "rate", "paper": str(paper), "label": label}:
                feed.rate(paper, label)
            case {"do": "advise", "term": str(term), "label": 0} if offer.thumbs:
                feed.withdraw(term)
            case {"do": "advise", "term": str(term), "label": label} if offer.thumbs:
                feed.advise(term, label, strength=message.get("strength", 1.0), paper_id=paper)
            case {"do": "highlight"} if offer.explanations:
                self.highlighted = row
            case {"do": "undo"}:
                feed.undo()
            case {"do": "redo"}:
                feed.redo()
            case {"do": "look", "at": dict(values)}:
                self.look = self.look.changed(values)
            case {
                "do": "configure",
                "setting": "policy" | "gamma" | "strength" | "ranker" as name,
                "value": value,
            } if offer.panel:
                feed.configure(**{name: math.inf if value == "Infinity" else value})
            case {"do": "rename", "name": name} if offer.managed:
                feed.rename(name)
            case {"do": "archive", "archived": archived} if offer.managed:
                feed.archive(archived)
            case {"do": "home" | "duplicate" as where} if offer.managed:
                self.leaving = where
            case _:
                raise LimeadeError("That cannot be done here.")

    def _views(self, feed: Feed) -> Views:
        now, allowed = feed.now, self._allowed
        key = id(now), self.look, self.offer, id(allowed)
        if self._drawn is None or self._drawn[0] != key:
            rows, total = self._listed(feed)
            drawn = Views(feed, self.offer, self.look, allowed, rows, total)
            if self.look.tab == "feed":
                feed.saw(drawn.items)
            self._drawn = key, drawn
        return self._drawn[1]

    def _listed(self, feed: Feed) -> tuple[np.ndarray, int]:
        """The rows of this page, and how many all pages hold. A page past the end becomes the last."""
        now, allowed, look = feed.now, self._allowed, self.look
        if look.tab == "feed":
            found = np.flatnonzero(now.unrated(allowed) & now.is_taught)
        elif look.tab == "rated":
            found = np.array(list(now.taught.ratings), int)[::-1]
        else:
            try:
                found = search(now.index, look.q) if look.q.strip() else newest_first(now.index)
            except LimeadeError as error:
                found, self.error = np.empty(0, int), str(error)
        found = found[allowed[found]]
        number = min(look.page - 1, max(len(found) - 1, 0) // PAGE)
        self.look = replace(look, page=number + 1)
        if look.tab == "feed" and len(found):
            return now.rows(number, among=allowed), len(found)
        return found[number * PAGE :][:PAGE], len(found)
