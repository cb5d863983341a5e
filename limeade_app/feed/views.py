"""What the list and the panel draw, as JSON."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow.compute as pc

from limeade_app.feed import wording
from limeade_app.feed.cards import card
from limeade_app.feed.look import Look
from limeade_core.effects import Move, moves
from limeade_core.facets.highlights import influential_spans
from limeade_core.feed import Feed
from limeade_core.snapshot import Item
from limeade_core.text.index import Index
from limeade_core.text.recommender import PAGE
from limeade_core.text.search import categories

LISTED = 5  # papers in each of the panel's lists
MOST_CATEGORIES = 500


@dataclass(frozen=True)
class Offer:
    """What the page lets a person see and do."""

    explanations: bool
    thumbs: bool
    panel: bool
    managed: bool


@lru_cache(maxsize=1)
def newest_first(index: Index) -> np.ndarray:
    return (
        pc.sort_indices(index.papers, [("year", "descending"), ("published", "descending")])
        .to_numpy()
        .astype(int)
    )


@lru_cache(maxsize=1)
def category_choices(index: Index) -> list[tuple[str, str]]:
    return [(name, f"{name} ({count:,})") for name, count in categories(index).items()][:MOST_CATEGORIES]


@lru_cache(maxsize=1)
def examples(index: Index) -> str:
    """A hint of what this collection is about, from its commoner two-word topics."""
    topics = index.vocabulary.terms[index.vocabulary.is_topic]
    pairs = [term for term in topics if term.count(" ") == 1 and term.islower()][:30:10]
    return f"Such as {', '.join(pairs)}" if pairs else "A topic, a method, a title"


class Views:
    def __init__(
        self, feed: Feed, offer: Offer, look: Look, allowed: np.ndarray, rows: np.ndarray, total: int
    ) -> None:
        self.offer, self.look, self.allowed, self.rows, self.total = offer, look, allowed, rows, total
        self.name, self.archived = feed.name, feed.archived
        self.now, self.index = feed.now, feed.now.index
        self.before = feed.at(self.now.log[:-1])
        self.last = next((event for event in self.now.log[-1:] if event.event_id != "defaults"), None)

    @cached_property
    def items(self) -> list[Item]:
        items = self.now.explain(self.rows)
        return items if self.offer.explanations else [replace(item, terms=[]) for item in items]

    @cached_property
    def moves(self) -> list[Move]:
        """Of the papers on this page now or before the last action, and of the one it was taken on."""
        if not self.last or not self.before.is_taught or not self.now.is_taught:
            return []
        number = self.look.page - 1 if self.look.tab == "feed" else 0
        pages = [row for then in (self.now, self.before) for row in then.rows(number, among=self.allowed)]
        acted_on = self.index.row_of.get(str(self.last.paper_id))
        return moves(self.before, self.now, pages if acted_on is None else [*pages, acted_on], self.allowed)

    @cached_property
    def rose(self) -> list[Move]:
        return sorted(
            (move for move in self.moves if move.after < move.before),
            key=lambda move: move.after / move.before,
        )

    @cached_property
    def fell(self) -> list[Move]:
        return sorted(
            (move for move in self.moves if move.after > move.before),
            key=lambda move: move.before / move.after,
        )

    def papers(self, error: str, facets: list[str], highlighted: int | None) -> dict[str, Any]:
        now, managed = self.now, self.offer.managed
        undo, redo = (
            wording.action(now, each[-1]) if each else None for each in (now.undoable, now.state.redoable)
        )
        likes = sum(label > 0 for label in now.taught.ratings.values())
        return (
            vars(self.offer)
            | {
                "name": self.name if managed else "",  # a study's feed is named after its condition
                "archived": self.archived,
                "look": vars(self.look),
                "pages": math.ceil(self.total / PAGE),
                "papers": self._cards,
                "moves": list(map(self._move, self.moves)),
                "advice": self._advice,
                "rated": len(now.taught.ratings),
                "lastRated": list(now.state.ratings)[-100:],
                "rewinds": sum(event.kind in ("undo", "redo") for event in now.log),
                "undo": undo,
                "redo": redo,
                "status": {
                    "text": error or self._status(likes),
                    "isError": bool(error),
                    "leadsOn": self.look.tab == "search" and likes > 0,
                },
                "categories": category_choices(self.index) if managed else [],
                "facets": [(value, value) for value in facets],
                "highlighted": None if highlighted is None else self._highlighted(highlighted),
            }
        )

    def panel(self) -> dict[str, Any]:
        profile, settings = self.now.profile(), self.now.settings
        return {
            "effect": self._effect() if self.last else None,
            "advice": self._advice,
            "drawn": [{"text": text, "size": weight} for text, weight in profile.drawn],
            "avoided": [{"text": text, "size": weight} for text, weight in profile.avoided[:LISTED]],
            "settings": vars(settings)
            | {"gamma": "Infinity" if math.isinf(settings.gamma) else settings.gamma},
        }

    @cached_property
    def _cards(self) -> list[dict[str, Any]]:
        if self.look.tab != "feed":
            sought = [self.look.q, *self.look.q.split()] if self.look.tab == "search" else []
            labels = self.now.taught.ratings
            return [
                card(self.index, row, sought) | {"terms": [], "label": labels.get(row, 0)}
                for row in self.rows.tolist()
            ]
        was = {move.row: move.before for move in self.moves}
        return [
            card(self.index, row, [term.text for term in item.terms])
            | {"rank": (self.look.page - 1) * PAGE + place, "was": was.get(row), "label": 0}
            | {"terms": [{"text": term.text, "size": term.contribution} for term in item.terms]}
            for place, (row, item) in enumerate(zip(self.rows.tolist(), self.items, strict=True), 1)
        ]

    @cached_property
    def _advice(self) -> list[dict[str, Any]]:
        """Newest first, each term spelt as the cards spell it."""
        vocabulary = self.index.vocabulary
        return [
            {
                "term": term
                if (column := vocabulary.column(term)) is None
                else str(vocabulary.terms[column]),
                "label": label,
                "strength": strength,
                "isHeld": len(self.index.holders(term).rows) > 0,
            }
            for term, label, strength in reversed(self.now.taught.advice)
        ]

    def _highlighted(self, row: int) -> dict[str, Any]:
        """The paper with the sentences that raise its score, by the code that explains a facet."""
        spans = influential_spans(self.index, row, self.now.recommender.term_weights(self.now.model))
        return card(self.index, row, [], spans)

    def _status(self, likes: int) -> str:
        if self.look.tab == "search":
            return wording.seeding(likes, self.total)
        if self.look.tab == "rated":
            return "Press a rating again to take it back." if self.total else "No rated papers to show."
        if not self.now.is_taught:
            return "This feed is empty. Search for a few papers that you like, and it will follow them."
        if not self.total:
            return "No unrated paper passes the filters."
        return (
            wording.action(self.now, self.last) + wording.outcome(self.rose, self.fell) if self.last else ""
        )

    def _effect(self) -> dict[str, Any]:
        assert self.last
        term = self.last.term if self.last.kind == "advice" else None
        rows, shares = self.now.recommender.sources(self.now.taught, term) if term else np.empty((2, 0))
        return {
            "action": wording.action(self.now, self.last),
            "isFirst": not self.before.is_taught,
            "rose": list(map(self._move, self.rose[:LISTED])),
            "fell": list(map(self._move, self.fell[:LISTED])),
            "holders": len(rows),
            "sources": [
                self._paper(row) | {"share": float(share)}
                for row, share in zip(rows[:LISTED], shares, strict=False)
            ],
        }

    def _move(self, move: Move) -> dict[str, Any]:
        return self._paper(move.row) | {"before": move.before, "after": move.after}

    def _paper(self, row: int) -> dict[str, Any]:
        return {"id": self.index.paper_ids[row], "title": self.index.papers["title"][row].as_py()}
