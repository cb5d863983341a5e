"""Undo and redo in words, for feeds, facets and photos."""

from collections.abc import Callable, Sequence

from limeade_core.store.events import Event


def undoing(log: Sequence[Event], event: Event, wording: Callable[[Event], str]) -> str:
    """An undo or a redo, by the wording of its action. Blank for any other event."""
    if not (verb := {"undo": "Undone", "redo": "Redone"}.get(event.kind)):
        return ""
    target = next((each for each in log if each.event_id == event.target), None)
    return f"{verb}: {wording(target) if target else 'nothing'}"
