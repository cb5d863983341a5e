"""What a person has taught about one class of photos. It is a function of the class's events."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit

from limeade_core.errors import LimeadeError
from limeade_core.images.learners import Learner, Model, Region
from limeade_core.store import Store, events
from limeade_core.store.events import Event
from limeade_core.store.history import State, fold

LONGEST_NAME = 100


def taught(store: Store) -> list[str]:
    return list(events.by_feed(store, scope="photo"))


@dataclass(frozen=True)
class Lesson:
    """Each action is durable on return, and gives the lesson as it then stands."""

    learner: Learner
    name: str
    log: Sequence[Event]

    @classmethod
    def open(cls, learner: Learner, name: str) -> "Lesson":
        if not name.strip() or len(name) > LONGEST_NAME:
            raise LimeadeError(f"A class's name has 1 to {LONGEST_NAME} characters.")
        return cls(learner, name, events.of_feed(learner.photos.album.store, name, scope="photo"))

    def label(self, photo_id: str, label: int, *, event_id: str | None = None) -> "Lesson":
        """+1 if the photo shows the class, -1 if not, and 0 to take the label back."""
        self.learner.photos.row(photo_id)
        return self._add(Event("rating" if label else "withdrawal", photo_id, label=label or None), event_id)

    def advise(self, photo_id: str, superpixel: int, label: int, *, event_id: str | None = None) -> "Lesson":
        """+1 if the superpixel speaks for the class, -1 if against, and 0 to take the advice back."""
        photos = self.learner.photos
        if superpixel not in range(photos.counts[photos.row(photo_id)]):
            raise LimeadeError(f"The photo has no superpixel {superpixel}.")
        term = f"{photo_id}/{int(superpixel)}"
        return self._add(Event("advice" if label else "withdrawal", photo_id, term, label or None), event_id)

    def undo(self, *, event_id: str | None = None) -> "Lesson":
        done = self.state.actions
        return self._add(Event("undo", target=done[-1].event_id), event_id) if done else self

    def redo(self, *, event_id: str | None = None) -> "Lesson":
        undone = self.state.redoable
        return self._add(Event("redo", target=undone[-1].event_id), event_id) if undone else self

    @cached_property
    def state(self) -> State:
        return fold(self.log)

    @cached_property
    def labels(self) -> dict[int, int]:
        photos = self.learner.photos
        return {photos.row(each): label for each, label in self.state.ratings.items() if each in photos.ids}

    @cached_property
    def advice(self) -> list[tuple[Region, int]]:
        """A photo's thumbs of one sign are one piece of advice, as an object spans several superpixels."""
        photos, pieces = self.learner.photos, defaultdict(list)
        for term, event in self.state.advice.items():
            photo_id, superpixel = term.split("/")
            if photo_id in photos.ids:
                pieces[photos.row(photo_id), event.label or 0].append(int(superpixel))
        return [(Region(row, tuple(sorted(own))), a) for (row, a), own in pieces.items()]

    @cached_property
    def model(self) -> Model | None:
        """None until something speaks for the class and something against."""
        if len({*self.labels.values(), *(a for _, a in self.advice)}) < 2:
            return None
        return self.learner.fit(self.labels, self.advice)

    @cached_property
    def scores(self) -> np.ndarray | None:
        """From 0 to 1 for each photo; above 0.5 it is predicted to show the class."""
        return None if self.model is None else expit(self.model.scores(self.learner.features))

    @cached_property
    def before(self) -> "Lesson":
        """As it stood before the last event."""
        return replace(self, log=self.log[:-1])

    def neighbours(self, region: Region, a: int) -> np.ndarray:
        return self.learner.nearest(region, a, self.learner.unlabelled(self.labels), self.learner.neighbours)[
            0
        ]

    def accuracy(self, *, apart_from: Iterable[int]) -> float | None:
        """Balanced, against the annotations, if there are any of this class."""
        photos = self.learner.photos
        if self.scores is None or self.name not in photos.classes:
            return None
        has = photos.classes[self.name]
        right = (has == (self.scores > 0.5))[self.learner.unlabelled(apart_from) & photos.annotated]
        by_side = right.groupby(has).mean()
        return float(by_side.mean()) if len(by_side) == 2 else None

    def predictions(self) -> pd.DataFrame:
        if self.scores is None:
            raise LimeadeError(f"Label a photo with {self.name} and one without, on the Images page.")
        photos = self.learner.photos
        table = pd.DataFrame({"photo_id": photos.ids, "name": photos.names, "score": self.scores})
        table["label"] = pd.Series(self.labels, dtype="Int8")
        return table.sort_values("score", ascending=False, ignore_index=True)

    def _add(self, event: Event, event_id: str | None) -> "Lesson":
        if event.label not in (1, -1, None):
            raise LimeadeError("A label is +1, -1, or 0 to take one back.")
        event.event_id = event_id or event.event_id
        events.append(self.learner.photos.album.store, self.name, [event], scope="photo")
        return self.open(self.learner, self.name)
