"""A store's facets: learning them, filtering by them and correcting them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from threading import Lock

import numpy as np

from limeade_core.errors import LimeadeError
from limeade_core.facets.classifiers import Classifiers
from limeade_core.facets.facet import Facet, Learnt
from limeade_core.facets.labels import FacetSettings
from limeade_core.progress import Progress, silent
from limeade_core.store import Store, events
from limeade_core.store.events import Event
from limeade_core.text.index import Index


class Facets:
    """Keep one for as long as its index is current. It follows what other processes learn and correct."""

    def __init__(self, store: Store, index: Index) -> None:
        self.store, self.index = store, index
        self._file = store.path / "facets.npz"
        self._lock = Lock()
        self._learnt: tuple[object, Learnt | None] = None, None
        self._now: tuple[object, dict[str, Facet]] = None, {}

    @property
    def settings(self) -> FacetSettings:
        """As last learnt. They outlive the classifiers, which a new generation of the index makes stale."""
        return FacetSettings(**self.store.get("facets", {}))

    @property
    def learnt(self) -> Learnt | None:
        """None until `learn` has run on this generation of the index."""
        with self._lock:
            version = self._file.exists() and self._file.stat().st_mtime_ns
            if version != self._learnt[0]:
                classifiers = Classifiers.load(self._file, self.index)
                self._learnt = version, Learnt(self.index, classifiers) if classifiers else None
            return self._learnt[1]

    @property
    def is_stale(self) -> bool:
        """Whether facets were learnt once, and need learning again."""
        return not self.learnt and bool(self.store.get("facets"))

    def learn(self, settings: FacetSettings | None = None, *, progress: Progress = silent) -> Classifiers:
        """Corrections are events, so they apply to the new classifiers too."""
        from limeade_core.facets.learning import learn

        classifiers = learn(self.index, settings or self.settings, progress)
        self.store.set("facets", asdict(classifiers.settings))
        classifiers.save(self._file)
        return classifiers

    @property
    def now(self) -> dict[str, Facet]:
        """Each value with its corrections; empty, and quick, where nothing is learnt."""
        if not (learnt := self.learnt):
            return {}
        with self._lock:
            if (key := (learnt, self.store.stamp)) != self._now[0]:
                logs = events.by_feed(self.store, scope="facet")
                known = {value: facet for value, facet in self._now[1].items() if facet.learnt is learnt}
                facets = {
                    value: Facet(learnt, value, logs.get(value, [])) for value in learnt.classifiers.values
                }
                unchanged = {value: facet for value, facet in known.items() if facet.log == facets[value].log}
                self._now = key, facets | unchanged
            return self._now[1]

    def __getitem__(self, value: str) -> Facet:
        if (facet := self.now.get(value)) is None:
            raise LimeadeError(
                f"{value!r} is not a learnt facet value. `limeade facets learn` learns values."
            )
        return facet

    def mask(self, values: Iterable[str]) -> np.ndarray:
        """The items that are predicted to have all of the values."""
        return np.logical_and.reduce(
            [np.ones(len(self.index), bool), *(self[value].predicted for value in values)]
        )

    def counts(self, among: np.ndarray | None = None) -> dict[str, int]:
        """How many items each value would leave of those in the mask."""
        allowed = True if among is None else among
        return {value: int(np.count_nonzero(facet.predicted & allowed)) for value, facet in self.now.items()}

    def rate(self, value: str, paper_id: str, label: int, *, click: str | None = None) -> None:
        """Say that an item has the value (+1) or lacks it (-1), or take that back (0)."""
        if paper_id not in self.index.row_of:
            raise LimeadeError(f"There is no item with the id {paper_id!r}.")
        self._record(value, Event("rating" if label else "withdrawal", paper_id, label=label or None), click)

    def advise(self, value: str, term: str, label: int, *, click: str | None = None) -> None:
        """Say that a term speaks for the value (+1) or against it (-1), or take that back (0)."""
        if label and not self[value].typical_amount(term):
            raise LimeadeError(
                f"The classifiers do not read the term {term!r}, so advice on it would do nothing."
            )
        self._record(value, Event("advice" if label else "withdrawal", term=term, label=label or None), click)

    @property
    def undoable(self) -> Facet | None:
        """The value that has the latest standing correction."""
        corrected = [facet for facet in self.now.values() if facet.state.actions]
        return max(corrected, key=lambda facet: _when(facet.state.actions), default=None)

    @property
    def latest(self) -> Facet | None:
        """The value that was last acted on."""
        return max(
            (facet for facet in self.now.values() if facet.log),
            key=lambda facet: _when(facet.log),
            default=None,
        )

    @property
    def redoable(self) -> Facet | None:
        """Undoing goes back in time, so the earliest undone correction is the next to redo."""
        now = self.now.values()
        acted = max((_when([event]) for facet in now for event in facet.log if not event.target), default="")
        undone = [facet for facet in now if facet.state.redoable and _when(facet.log) > acted]
        return min(undone, key=lambda facet: _when(facet.state.redoable), default=None)

    def undo(self, *, click: str | None = None) -> None:
        if facet := self.undoable:
            self._record(facet.value, Event("undo", target=facet.state.actions[-1].event_id), click)

    def redo(self, *, click: str | None = None) -> None:
        if facet := self.redoable:
            self._record(facet.value, Event("redo", target=facet.state.redoable[-1].event_id), click)

    def _record(self, value: str, event: Event, click: str | None) -> None:
        """`click` is the action's id, so that one that arrives twice counts once."""
        if event.label not in (None, 1, -1):
            raise LimeadeError(f"A label is +1, -1 or 0; got {event.label!r}.")
        if not any(earlier.event_id == click for facet in self.now.values() for earlier in facet.log):
            event = replace(event, event_id=click or event.event_id)
            events.append(self.store, self[value].value, [event], scope="facet")


def _when(log: Sequence[Event]) -> str:
    return str(log[-1].time)
