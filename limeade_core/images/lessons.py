"""What a person has taught about one class of photos. It is a function of the class's events."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from limeade_core.errors import LimeadeError
from limeade_core.images.learners import DefaultLearner, Model, Region, balanced_accuracy
from limeade_core.store import Store, events
from limeade_core.store.events import Event
from limeade_core.store.history import State, fold

LONGEST_NAME = 100


def taught(store: Store) -> list[str]:
    return list(events.by_feed(store, scope="photo"))


class Change(NamedTuple):
    """Photos and their scores before and after an action, those that moved most first."""

    rows: np.ndarray
    before: np.ndarray
    after: np.ndarray
    truth: np.ndarray
    """+1 or -1 by the annotations, and 0 where they do not say."""

    @property
    def joined(self) -> int:
        return int(((self.before <= 0.5) & (self.after > 0.5)).sum())

    @property
    def left(self) -> int:
        return int(((self.before > 0.5) & (self.after <= 0.5)).sum())

    @property
    def accuracy(self) -> list[float] | None:
        """Balanced, before and after."""
        has, lacks = self.truth > 0, self.truth < 0
        if not (has.any() and lacks.any()):
            return None
        return [balanced_accuracy(own[has] - 0.5, own[lacks] - 0.5) for own in (self.before, self.after)]


@dataclass(frozen=True)
class Lesson:
    """Each action is durable on return, and gives the lesson as it then stands."""

    learner: DefaultLearner
    name: str
    log: Sequence[Event]

    @classmethod
    def open(cls, learner: DefaultLearner, name: str) -> "Lesson":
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

    @property
    def sides(self) -> set[int]:
        return {*self.labels.values(), *(a for _, a in self.advice)}

    @cached_property
    def model(self) -> Model | None:
        """None until something speaks for the class and something against."""
        return self.learner.fit(self.labels, self.advice) if len(self.sides) == 2 else None

    @cached_property
    def scores(self) -> np.ndarray | None:
        """From 0 to 1 for each photo; above 0.5 it is predicted to show the class."""
        return None if self.model is None else expit(self.model.scores(self.learner.features))

    @cached_property
    def change(self) -> Change | None:
        """What the last event did, if there was a model on both sides of it."""
        earlier = replace(self, log=self.log[:-1])
        if earlier.scores is None or self.scores is None:
            return None
        # Both models are judged on the same photos: those that neither was told about.
        told = [*self._told, *earlier._told]
        rows = np.flatnonzero(self.learner.unlabelled(told))
        before, after = earlier.scores[rows], self.scores[rows]
        order = np.argsort(-abs(after - before), kind="stable")
        return Change(rows[order], before[order], after[order], self._truth(rows[order]))

    def neighbours(self, region: Region, a: int) -> np.ndarray:
        """The photos that this advice brings in, closest first."""
        pool = self.learner.unlabelled(self.labels)
        return self.learner.nearest(region, a, pool, self.learner.neighbours)

    def lists(self) -> dict[str, np.ndarray]:
        """Ways to go through the photos."""
        photos, scores = self.learner.photos, self.scores
        lists = {"likely": np.argsort(photos.names if scores is None else -scores, kind="stable")}
        if scores is not None:
            lists["unsure"] = np.argsort(abs(scores - 0.5), kind="stable")
        if self.name in photos.classes:
            lists["annotated"] = np.flatnonzero(photos.classes[self.name])
        return lists | {"taught": np.array(list(dict.fromkeys(reversed(self._told))), int)}

    def predictions(self) -> pd.DataFrame:
        if self.scores is None:
            raise LimeadeError(f"Label a photo with {self.name} and one without, on the Images page.")
        photos = self.learner.photos
        table = pd.DataFrame({"photo_id": photos.ids, "name": photos.names, "score": self.scores})
        table["label"] = pd.Series(self.labels, dtype="Int8")
        return table.sort_values("score", ascending=False, ignore_index=True)

    @property
    def _told(self) -> list[int]:
        return [*self.labels, *(region.photo for region, _ in self.advice)]

    def _truth(self, rows: np.ndarray) -> np.ndarray:
        photos = self.learner.photos
        if self.name not in photos.classes:
            return np.zeros(len(rows))
        return (np.where(photos.classes[self.name], 1, -1) * photos.annotated)[rows]

    def _add(self, event: Event, event_id: str | None) -> "Lesson":
        if event.label not in (1, -1, None):
            raise LimeadeError("A label is +1, -1, or 0 to take one back.")
        event.event_id = event_id or event.event_id
        events.append(self.learner.photos.album.store, self.name, [event], scope="photo")
        return self.open(self.learner, self.name)
