"""One person at the Images page: clicks go in, and what to draw comes out. It makes no Streamlit call."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from limeade_app.components import Message
from limeade_app.images.drawing import THUMBNAIL, inline, trace
from limeade_app.undoing import undoing
from limeade_core.errors import LimeadeError
from limeade_core.images.album import LONGEST_SIDE
from limeade_core.images.learners import Region
from limeade_core.images.lessons import Lesson
from limeade_core.store.events import Event

PAGE = 12
LISTED = 6  # neighbours of a piece of advice, and photos that moved


@dataclass
class Easel:
    photo: str | None = None
    tab: str = "likely"
    q: str = ""
    page: int = 1
    error: str = ""

    def act(self, lesson: Lesson, messages: list[Message]) -> None:
        self.error = ""
        for message in messages:
            try:
                match message:
                    case {"do": "open", "photo": str(photo)}:
                        self.photo = photo
                    case {"do": "list", "tab": str(tab), "q": str(q), "page": int(page)}:
                        self.tab, self.q, self.page = tab, q[:200], max(page, 1)
                    # A message resent after a change of class must not teach the new one.
                    case {"name": name} if name != lesson.name:
                        raise LimeadeError(f"A click on {name} came too late, and was not kept.")
                    case {"do": "label", "photo": str(photo), "label": label}:
                        lesson = lesson.label(photo, label, event_id=message["id"])
                    case {"do": "advise", "photo": str(photo), "superpixel": int(part), "label": label}:
                        lesson = lesson.advise(photo, part, label, event_id=message["id"])
                    case {"do": "undo" | "redo" as rewind}:
                        lesson = getattr(lesson, rewind)(event_id=message["id"])
                    case _:
                        raise LimeadeError("That cannot be done here.")
            except LimeadeError as error:
                self.error = str(error)

    def view(self, lesson: Lesson) -> dict[str, Any]:
        photos, state, lists = lesson.learner.photos, lesson.state, lesson.lists()
        self.tab = self.tab if self.tab in lists else "likely"
        rows = [row for row in lists[self.tab].tolist() if self.q.casefold() in photos.names[row].casefold()]
        pages = max(math.ceil(len(rows) / PAGE), 1)
        self.page = min(self.page, pages)
        rows = rows[(self.page - 1) * PAGE :][:PAGE]
        if self.photo not in photos.ids:
            advised = [region.photo for region, _ in lesson.advice]
            self.photo = photos.ids[[*reversed(advised), *rows, 0][0]]
        return vars(self) | {
            "name": lesson.name,
            "tabs": list(lists),
            "pages": pages,
            "total": len(photos),
            "predicted": None if lesson.scores is None else int((lesson.scores > 0.5).sum()),
            "sides": sorted(lesson.sides),
            "gallery": [_tile(lesson, row) for row in rows],
            "opened": _opened(lesson, photos.row(str(self.photo))),
            "undo": (state.actions and _wording(lesson, state.actions[-1])) or None,
            "redo": (state.redoable and _wording(lesson, state.redoable[-1])) or None,
            "action": _wording(lesson, lesson.log[-1]) if lesson.log else None,
            "change": _change(lesson),
        }


def _tile(lesson: Lesson, row: int, longest: int = THUMBNAIL) -> dict[str, Any]:
    photos = lesson.learner.photos
    return inline(photos.album.picture(photos.ids[row]), longest) | {
        "id": photos.ids[row],
        "name": photos.names[row],
        "score": None if lesson.scores is None else float(lesson.scores[row]),
        "label": lesson.labels.get(row, 0),
    }


def _opened(lesson: Lesson, row: int) -> dict[str, Any]:
    learner, segments = lesson.learner, lesson.learner.photos.segments(row)
    advice = [(region, a) for region, a in lesson.advice if region.photo == row]
    labels = {part: a for region, a in advice for part in region.superpixels}
    sizes = learner.contributions(lesson.model, row) if lesson.model else np.zeros(segments.max() + 1)
    return _tile(lesson, row, LONGEST_SIDE) | {
        "superpixels": [
            trace(segments == part) | {"size": size, "label": labels.get(part, 0)}
            for part, size in enumerate(sizes.tolist())
        ],
        "neighbours": [_neighbours(lesson, region, a) for region, a in advice],
    }


def _neighbours(lesson: Lesson, region: Region, a: int) -> dict[str, Any]:
    learner, rows = lesson.learner, lesson.neighbours(region, a)
    closest = [
        _tile(lesson, row) | trace(learner.photos.segments(row) == learner.match(region, row))
        for row in rows[:LISTED].tolist()
    ]
    return {"label": a, "count": len(rows), "closest": closest}


def _change(lesson: Lesson) -> dict[str, Any] | None:
    if not (change := lesson.change):
        return None
    moved = zip(change.rows[:LISTED].tolist(), change.before.tolist(), change.after.tolist(), strict=False)
    return {
        "joined": change.joined,
        "left": change.left,
        "accuracy": change.accuracy,
        "moved": [_tile(lesson, row) | {"before": before} for row, before, after in moved if before != after],
    }


def _wording(lesson: Lesson, event: Event) -> str:
    if said := undoing(lesson.log, event, lambda action: _wording(lesson, action)):
        return said
    photos = lesson.learner.photos
    photo = photos.names[photos.row(str(event.paper_id))] if event.paper_id in photos.ids else "a photo"
    if not event.label:
        return f"Took back the {'advice on a superpixel' if event.term else 'label'} of {photo}"
    if event.term:
        return f"A superpixel of {photo} speaks {'for' if event.label > 0 else 'against'} {lesson.name}"
    return f"{photo} shows {'no ' * (event.label < 0)}{lesson.name}"
