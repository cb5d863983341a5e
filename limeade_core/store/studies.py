"""User studies, as events of the scope `study`, which the ordinary log leaves out.

A record is a `setting` event whose id is its key, so the first one written stands. Its owner is its `feed_id`:
STUDY, STUDY/batch-0 or STUDY/P001. A participant's feeds are STUDY/P001/CONDITION.
"""

import json
import secrets
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any

import pyarrow as pa

from limeade_core.errors import LimeadeError
from limeade_core.store import events
from limeade_core.store.database import Connection, Store
from limeade_core.store.events import Event

Records = dict[str, Event]
CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none looks like another
_BELOW = "scope = 'study' AND starts_with(feed_id || '/', $owner || '/')"


def create(store: Store, study: str, design: str, batches: Sequence[Mapping[str, Any]]) -> None:
    with store.write() as connection:
        if connection.execute(f"FROM feeds WHERE {_BELOW}", {"owner": study}).fetchall():
            raise LimeadeError(f"There is a study named {study!r} already. Give this one another name.")
        _insert(
            connection,
            [
                (study, "design", {"toml": design, "batches": len(batches)}),
                *((f"{study}/batch-{number}", "batch", batch) for number, batch in enumerate(batches)),
            ],
        )


def names(store: Store) -> list[str]:
    """Newest first."""
    query = "SELECT feed_id FROM events WHERE scope = 'study' AND event_id = 'design' ORDER BY seq DESC"
    with store.read() as connection:
        return [name for (name,) in connection.execute(query).fetchall()]


def invite(store: Store, study: str, how_many: int) -> list[str]:
    """New participants, each with a secret for their link and a completion code."""
    with store.write() as connection:
        query = f"SELECT count(*) FROM feeds WHERE {_BELOW} AND regexp_full_match(feed_id, '[^/]+/P[0-9]+')"
        ((earlier,),) = connection.execute(query, {"owner": study}).fetchall()
        new = [f"P{earlier + number + 1:03}" for number in range(how_many)]
        _insert(connection, [(f"{study}/{name}", "invitation", _invitation()) for name in new])
    return new


def invited_by(store: Store, secret: str) -> tuple[str, str] | None:
    """The study and the participant whose link holds this secret."""
    query = (
        "SELECT feed_id FROM events "
        "WHERE scope = 'study' AND event_id = 'invitation' AND contains(detail, $quoted)"
    )
    with store.read() as connection:
        row = connection.execute(query, {"quoted": f'"secret": {json.dumps(secret)}'}).fetchone()
    return tuple(row[0].split("/")) if row else None


def enrol(store: Store, study: str, participant: str) -> None:
    """Record consent, with the lowest slot that nobody holds. One transaction, so no two get the same."""
    with store.write() as connection:
        query = f"SELECT detail FROM events WHERE {_BELOW} AND event_id = 'consent'"
        taken = {json.loads(row)["slot"] for (row,) in connection.execute(query, {"owner": study}).fetchall()}
        slot = next(number for number in count() if number not in taken)
        _insert(connection, [(f"{study}/{participant}", "consent", {"slot": slot})])


def save(store: Store, owner: str, key: str, values: Mapping[str, Any]) -> None:
    with store.write() as connection:
        _insert(connection, [(owner, key, values)])


def read(store: Store, owner: str) -> Records:
    return {event.event_id: event for event in events.of_feed(store, owner, scope="study")}


def read_all(store: Store, study: str) -> dict[str, Records]:
    """By owner, as of one moment."""
    query = (
        f"SELECT feed_id, {', '.join(events.COLUMNS)} FROM events "
        f"WHERE {_BELOW} AND kind != 'impression' ORDER BY seq"
    )
    with store.read() as connection:
        rows = connection.execute(query, {"owner": study}).fetchall()
    found: dict[str, Records] = {}
    for owner, *cells in rows:
        event = Event(*cells)
        found.setdefault(owner, {})[event.event_id] = event
    return found


def copy_to_log(store: Store, feed_ids: Sequence[str]) -> int:
    """Copy feeds into the ordinary log, and count the events that it lacked."""
    rows = (
        "SELECT * REPLACE ('feed' AS scope) FROM events WHERE scope = 'study' AND list_contains(?, feed_id)"
    )
    with store.write() as connection:
        return events.insert(connection, rows, [list(feed_ids)]) if feed_ids else 0


def delete(store: Store, owners: Sequence[str]) -> None:
    """For good: studies, or participants with their feeds. A participant's name is not given out again."""

    def change(connection: Connection) -> None:
        for owner in owners:
            connection.execute(f"DELETE FROM events WHERE {_BELOW}", {"owner": owner})
            spared = "feed_id = $owner AND contains($owner, '/')"
            connection.execute(f"DELETE FROM feeds WHERE {_BELOW} AND NOT ({spared})", {"owner": owner})

    store.rewrite(change)


def _invitation() -> dict[str, str]:
    return {"secret": secrets.token_hex(16), "code": "".join(secrets.choice(CODE_LETTERS) for _ in range(8))}


def _insert(connection: Connection, records: Iterable[tuple[str, str, Mapping[str, Any]]]) -> None:
    rows = [
        {"feed_id": owner, "event_id": key, "detail": json.dumps(values), "time": events.now(), "seq": seq}
        for seq, (owner, key, values) in enumerate(records)
    ]
    connection.register("incoming", pa.Table.from_pylist(rows))
    events.insert(connection, "SELECT 'study' AS scope, 'setting' AS kind, 'live' AS source, * FROM incoming")
