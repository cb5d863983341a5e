"""One person at the Facets page: their clicks go in, and what to draw comes out. No Streamlit call is made here."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.special import expit

from limeade_app.components import Message
from limeade_app.undoing import undoing
from limeade_core.errors import LimeadeError
from limeade_core.facets import Facet, Facets
from limeade_core.facets.highlights import METHODS, Sentences
from limeade_core.store.events import Event
from limeade_core.text.recommender import best
from limeade_core.text.search import search

PAGE = 8
MOST_BARS = 6  # on a card, unless more values are filtered by
TERMS = 4  # behind a sentence
LISTED = 4  # items that joined or left
LOOK = ("q", "order", "method", "page")


@dataclass
class Browser:
    values: list[str] = field(default_factory=list)
    q: str = ""
    order: str = "best"
    method: str = METHODS[0]
    page: int = 1
    error: str = ""
    shown: dict[str, list[str]] = field(default_factory=dict)
    """The items last drawn, each with its values."""
    is_held: bool = False
    """After a correction the items and bars stay where they were, so that their change can be seen."""

    def look(self, at: dict[str, Any]) -> None:
        """From a click or a link. What makes no sense is ignored."""
        self.q = str(at.get("q", self.q))[:200]
        if "method" not in at:
            self.shown, self.is_held = {}, False
        self.order = at["order"] if at.get("order") in ("best", "doubtful") else self.order
        self.method = at["method"] if at.get("method") in METHODS else self.method
        page = str(at.get("page", "" if "method" in at else 1))
        self.page = max(int(page[:9]), 1) if page.isdecimal() else self.page

    @property
    def query(self) -> dict[str, Any]:
        changed = {name: value for name in LOOK if (value := getattr(self, name)) != getattr(Browser, name)}
        return {"value": self.values, **changed} if self.values else changed

    def act(self, facets: Facets, messages: list[Message], *, can_edit: bool) -> None:
        self.error = ""
        for message in messages:
            self.is_held |= message.get("do") in ("rate", "advise")
            try:
                match message:
                    case {"do": "look", "at": dict(at)}:
                        self.look(at)
                    case {"do": "filter", "value": str(value), "on": on}:
                        self.values = [each for each in self.values if each != value] + [value] * bool(on)
                        self.look({})
                    case {"do": "rate", "value": str(value), "item": str(item), "label": label} if can_edit:
                        facets.rate(value, item, label, click=message["id"])
                    case {"do": "advise", "value": str(value), "term": str(term), "label": label} if can_edit:
                        facets.advise(value, term, label, click=message["id"])
                    case {"do": "undo" | "redo" as rewind} if can_edit:
                        getattr(facets, rewind)(click=message["id"])
                    case _:
                        raise LimeadeError("That cannot be done here.")
            except LimeadeError as error:
                self.error = str(error)

    def view(self, facets: Facets, *, can_edit: bool) -> dict[str, Any]:
        self.values = [value for value in self.values if value in facets.now]
        allowed, scores = self._found(facets)
        total = int(allowed.sum())
        self.page = min(self.page, max(math.ceil(total / PAGE), 1))
        rows = best(scores, self.page * PAGE, allowed)[(self.page - 1) * PAGE :]
        fresh = {facets.index.paper_ids[row]: self._values_of(facets, row, can_edit) for row in rows.tolist()}
        are_learnt = all(value in facets.now for own in self.shown.values() for value in own)
        if not (self.is_held and self.shown and are_learnt):
            self.shown = fresh
        return {name: getattr(self, name) for name in ("values", "error", *LOOK)} | {
            "isOutdated": list(self.shown) != list(fresh),
            "total": total,
            "pages": math.ceil(total / PAGE),
            "counts": list(facets.counts(allowed).items()),
            "items": [self._card(facets, item, values, can_edit) for item, values in self.shown.items()],
            "corrections": _corrections(facets) if can_edit else None,
        }

    def _found(self, facets: Facets) -> tuple[np.ndarray, np.ndarray]:
        """A mask of the results, and the scores that order them."""
        allowed, scores = facets.mask(self.values), np.zeros(len(facets.index))
        if self.q.strip():
            try:
                rows = search(facets.index, self.q)
            except LimeadeError as error:
                rows, self.error = np.empty(0, int), str(error)
            scores[rows] = np.arange(len(rows), 0, -1)
            allowed &= scores > 0
        if self.values and (self.order == "doubtful" or not self.q.strip()):
            weakest = np.min([facets[value].logits for value in self.values], axis=0)
            scores = -weakest if self.order == "doubtful" else weakest
        return allowed, scores

    def _values_of(self, facets: Facets, row: int, can_edit: bool) -> list[str]:
        """Those filtered by, and then the most confident of the others."""
        others = [
            facet
            for value, facet in facets.now.items()
            if value not in self.values
            and (facet.predicted[row] or (can_edit and row in facet.taught.ratings))
        ]
        others.sort(key=lambda facet: -facet.logits[row])
        return self.values + [facet.value for facet in others[: max(MOST_BARS - len(self.values), 0)]]

    def _card(self, facets: Facets, item_id: str, values: list[str], can_edit: bool) -> dict[str, Any]:
        row = facets.index.row_of[item_id]
        sentences, (item,) = Sentences.of(facets.index, row), facets.index.records([row])
        return {
            "id": item_id,
            "sentences": sentences.texts,
            "byline": " · ".join(filter(None, [str(item["year"] or ""), ", ".join(item["categories"])])),
            "values": [
                {
                    "name": facet.value,
                    "isPredicted": bool(facet.predicted[row]),
                    "confidence": float(facet.confidence[row]),
                    "threshold": float(expit(facet.thresholds[row])),
                    "levels": facet.levels(row, sentences, self.method).tolist(),
                    "terms": facet.evidence(row, sentences, TERMS),
                    "label": facet.taught.ratings.get(row, 0) * can_edit,
                }
                for facet in map(facets.__getitem__, values)
            ],
        }


def _corrections(facets: Facets) -> dict[str, Any]:
    undoable, redoable, latest = facets.undoable, facets.redoable, facets.latest
    standing = [
        (facet, event)
        for facet in facets.now.values()
        for event in (
            *facet.state.advice.values(),
            *(Event("rating", item, label=label) for item, label in facet.state.ratings.items()),
        )
    ]
    return {
        "undo": undoable and _wording(undoable, undoable.state.actions[-1]),
        "redo": redoable and _wording(redoable, redoable.state.redoable[-1]),
        "change": latest and _change(latest),
        "standing": [
            {
                "value": facet.value,
                "term": event.term,
                "item": event.paper_id,
                "label": event.label,
                "text": _wording(facet, event),
            }
            for facet, event in standing
        ],
    }


def _change(facet: Facet) -> dict[str, Any]:
    joined, left, terms = facet.last_change
    titles = facet.learnt.index.papers["title"]
    return {
        "action": _wording(facet, facet.log[-1]),
        "value": facet.value,
        "terms": terms,
        "joined": {"count": len(joined), "titles": [titles[row].as_py() for row in joined[:LISTED]]},
        "left": {"count": len(left), "titles": [titles[row].as_py() for row in left[:LISTED]]},
    }


def _wording(facet: Facet, event: Event) -> str:
    if said := undoing(facet.log, event, lambda action: _wording(facet, action)):
        return said
    index = facet.learnt.index
    row = index.row_of.get(str(event.paper_id))
    subject = f"“{event.term or (event.paper_id if row is None else index.papers['title'][row].as_py())}”"
    if not event.label:
        return f"Took back the word on {subject} for {facet.value}"
    return f"{subject} is {'not ' * (event.label < 0)}{facet.value}"
