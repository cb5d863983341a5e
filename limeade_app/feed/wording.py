"""A feed's actions and their effects, in words."""

from textwrap import shorten

from limeade_app.undoing import undoing
from limeade_core.effects import Move
from limeade_core.snapshot import Snapshot
from limeade_core.store.events import Event


def action(now: Snapshot, event: Event) -> str:
    if said := undoing(now.log, event, lambda target: action(now, target)):
        return said
    if event.kind == "setting":
        return ", ".join(map(_setting, event.values.items()))
    how = "More" if event.label == 1 else "Less"
    if event.term is not None:
        times = f" ×{event.strength:g}" if event.strength not in (None, 1) else ""
        return (
            f"{how} about “{event.term}”{times}" if event.label else f"Withdrew the advice on “{event.term}”"
        )
    row = now.index.row_of.get(str(event.paper_id))
    title = shorten(
        now.index.papers["title"][row].as_py() if row is not None else str(event.paper_id),
        48,
        placeholder="…",
    )
    return f"{how} like “{title}”" if event.label else f"Withdrew the rating of “{title}”"


def _setting(change: tuple[str, object]) -> str:
    name, value = change
    if name == "archived":
        return "Archived" if value else "Restored"
    value = f"{value:g}" if isinstance(value, float) else value
    return f"Renamed to “{value}”" if name == "name" else f"Set {name.replace('_', ' ')} to {value}"


def outcome(rose: list[Move], fell: list[Move]) -> str:
    return f": {len(rose)} rose, {len(fell)} fell." if rose or fell else "."


def seeding(likes: int, found: int) -> str:
    if not found:
        return "No paper matches. Try other words, or clear the filters."
    hint = [
        "Mark a few that you like, and your feed will follow them.",
        "1 liked. About three make a good start.",
    ]
    return f"{found:,} found. " + (hint[likes] if likes < 2 else f"{likes} liked.")
