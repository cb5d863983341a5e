"""What the live feed reads besides a feed's actions."""

from collections import defaultdict
from typing import Any

from limeade_core.store.database import Store
from limeade_core.store.events import Event, Scope
from limeade_core.store.history import fold


def last_impression(store: Store, feed_id: str, scope: Scope) -> str | None:
    query = "SELECT arg_max(detail, seq) FROM events WHERE scope = ? AND feed_id = ? AND kind = 'impression'"
    with store.read() as connection:
        return connection.execute(query, [scope, feed_id]).fetchall()[0][0]


def merged_into(store: Store, alias: str) -> str | None:
    with store.read() as connection:
        return connection.execute(
            "SELECT min(paper_id) FROM aliases WHERE alias = ?", [str(alias)]
        ).fetchall()[0][0]


def settings_by_feed(store: Store) -> dict[str, dict[str, Any]]:
    """The standing settings of the feeds that have any, without reading their ratings."""
    with store.read() as connection:
        rows = connection.execute(
            "SELECT feed_id, kind, event_id, target, detail FROM events "
            "WHERE scope = 'feed' AND kind IN ('setting', 'undo', 'redo') ORDER BY seq"
        ).fetchall()
    logs = defaultdict(list)
    for feed_id, kind, event_id, target, detail in rows:
        logs[feed_id].append(Event(kind, event_id=event_id, target=target, detail=detail))
    return {feed_id: fold(log).settings for feed_id, log in logs.items()}
