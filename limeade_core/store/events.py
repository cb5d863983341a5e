"""The append-only log."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal
from uuid import uuid4

import pyarrow as pa

from limeade_core.store.database import Connection, Store

Kind = Literal["rating", "advice", "withdrawal", "setting", "undo", "redo", "impression"]
Scope = Literal["feed", "facet", "photo", "study"]


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


@dataclass(slots=True)
class Event:
    """One thing that happened to a feed. The schema says what each field holds."""

    kind: Kind
    paper_id: str | None = None
    term: str | None = None
    label: int | None = None
    strength: float | None = None
    target: str | None = None
    detail: str | None = None
    event_id: str = field(default_factory=lambda: uuid4().hex)
    time: datetime | None = field(default_factory=now)
    source: str = "live"

    @property
    def values(self) -> dict[str, Any]:
        return json.loads(self.detail) if self.detail else {}


COLUMNS = [column.name for column in fields(Event)]

# A rating of a merged duplicate counts for the paper that it was merged into.
_SELECT = f"""
SELECT feed_id, {", ".join(COLUMNS)}
FROM (SELECT events.* REPLACE (coalesce(aliases.paper_id, events.paper_id) AS paper_id)
      FROM events LEFT JOIN aliases ON events.paper_id = alias)
"""


def insert(connection: Connection, rows: str, parameters: Sequence[Any] = ()) -> int:
    """Append the events of the query `rows` that their feeds lack, and count them.

    The query gives the table's columns, with `seq` as any number that orders its own rows.
    """
    (added,) = connection.execute(
        f"""
        INSERT INTO events BY NAME
        SELECT * REPLACE ((SELECT coalesce(max(seq), 0) FROM events) + row_number() OVER (ORDER BY seq)
                          AS seq)
        FROM ({rows}) ANTI JOIN events USING (scope, feed_id, event_id)
        """,
        parameters,
    ).fetchall()[0]
    connection.execute(f"INSERT INTO feeds SELECT scope, feed_id FROM ({rows}) EXCEPT FROM feeds", parameters)
    return added


def append(
    store: Store, feed_id: str, events: Sequence[Event], *, scope: Scope = "feed"
) -> tuple[str, list[Event]]:
    """Durable on return. An event whose id the feed already has is skipped, so resending is safe.

    Returns the store's stamp and the feed's actions as of this write, which saves the caller a connection.
    """
    unique = list({event.event_id: event for event in events}.values())
    table = pa.table(
        {name: [getattr(event, name) for event in unique] for name in COLUMNS} | {"seq": range(len(unique))}
    )
    with store.write() as connection:
        connection.register("incoming", table)
        insert(connection, "SELECT ? AS scope, ? AS feed_id, * FROM incoming", [scope, feed_id])
        return store.stamp, _of_feed(connection, feed_id, scope, impressions=False)


def of_feed(store: Store, feed_id: str, *, scope: Scope = "feed", impressions: bool = False) -> list[Event]:
    with store.read() as connection:
        return _of_feed(connection, feed_id, scope, impressions=impressions)


def _of_feed(connection: Connection, feed_id: str, scope: Scope, *, impressions: bool) -> list[Event]:
    query = f"{_SELECT} WHERE scope = ? AND feed_id = ? AND (? OR kind != 'impression') ORDER BY seq"
    return [Event(*row[1:]) for row in connection.execute(query, [scope, feed_id, impressions]).fetchall()]


def by_feed(store: Store, *, scope: Scope = "feed") -> dict[str, list[Event]]:
    """Every feed's actions, in order."""
    query = f"{_SELECT} WHERE scope = ? AND kind != 'impression' ORDER BY feed_id, seq"
    with store.read() as connection:
        rows = connection.execute(query, [scope]).fetchall()
    return {feed_id: [Event(*row[1:]) for row in own] for feed_id, own in groupby(rows, itemgetter(0))}


def fingerprint(store: Store) -> str:
    """Changes with anything in the log that a replay reads."""
    with store.read() as connection:
        (row,) = connection.execute(
            "SELECT count(*), sum(hash(feed_id, event_id)), (SELECT count(*) FROM aliases) "
            "FROM events WHERE scope = 'feed' AND kind NOT IN ('impression', 'setting')"
        ).fetchall()
    return str(row)
