"""What a feed's events add up to."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from limeade_core.seeds import digest
from limeade_core.store.events import Event


@dataclass
class State:
    ratings: dict[str, int] = field(default_factory=dict)
    """Label by paper id, oldest first."""
    advice: dict[str, Event] = field(default_factory=dict)
    """The standing advice by term key, oldest first."""
    settings: dict[str, Any] = field(default_factory=dict)
    actions: list[Event] = field(default_factory=list)
    """Everything done and not undone. The last is the next to undo."""
    redoable: list[Event] = field(default_factory=list)
    """The last is the next to redo."""


def fold(events: Iterable[Event], *, term_key: Callable[[str], str] = str.casefold) -> State:
    """A later action on a paper or term replaces the earlier. Terms with one key are one term.

    Files may be imported in any order, so an imported action yields to one with a later time. A click never does.
    """
    state = State()
    actions: dict[str | None, Event] = {}
    undone: set[str | None] = set()
    for event in events:
        if event.kind == "undo" and event.target in actions and event.target not in undone:
            undone.add(event.target)
            state.redoable.append(actions[event.target])
        elif event.kind == "redo":
            undone.discard(event.target)
            state.redoable = [action for action in state.redoable if action.event_id != event.target]
        elif event.kind not in ("undo", "impression"):
            actions[event.event_id] = event
            state.redoable.clear()

    state.actions = [action for event_id, action in actions.items() if event_id not in undone]
    latest: dict[tuple[bool, str | None], datetime] = {}
    for action in state.actions:
        if action.kind == "setting":
            state.settings |= action.values
            continue
        key = None if action.term is None else term_key(action.term)
        if action.time:
            subject = key is None, key or action.paper_id
            latest[subject] = max(action.time, latest.get(subject, action.time))
            if action.time < latest[subject] and action.source != "live":
                continue
        if key is not None:
            state.advice.pop(key, None)
            if action.kind == "advice":
                state.advice[key] = action
        elif action.paper_id is not None:
            state.ratings.pop(action.paper_id, None)
            if action.kind == "rating" and action.label:
                state.ratings[action.paper_id] = action.label
    return state


def origin(feed_id: str) -> str:
    """The `target` of the actions that a duplicate copied from this feed. It outlives the feed, so it is no name."""
    return f"{digest(feed_id):x}"
