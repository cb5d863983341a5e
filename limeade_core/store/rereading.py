"""A log that is imported again under other options replaces its earlier reading, and is not doubled."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa

from limeade_core.seeds import digest
from limeade_core.store.database import Connection

_OWN = "source = $source AND (target IS NULL OR kind IN ('undo', 'redo'))"  # not a duplicate's copies


@contextmanager
def replacing(
    connection: Connection, log: pa.Table, source: str, content: str, *, forced: bool
) -> Iterator[int]:
    """Around adding `log`: removes, and counts, the events of its file's name that it lacks.

    Unless `forced`, only if they all came from this very `content`, and `log` has as many events.
    """
    key, before = f"import {digest(source):x}", _count(connection, source)
    recorded = connection.execute("DELETE FROM meta WHERE key = ? RETURNING value", [key]).fetchall()
    is_same = bool(content) and recorded == [(json.dumps([content, before]),)]
    removed = (
        _remove(connection, log, source) if before and (forced or (is_same and len(log) >= before)) else 0
    )
    yield removed
    if is_same or forced or not before:
        connection.execute(
            "INSERT INTO meta VALUES (?, ?)", [key, json.dumps([content, _count(connection, source)])]
        )


def _count(connection: Connection, source: str) -> int:
    query = f"SELECT count(*) FROM events WHERE {_OWN}"
    return connection.execute(query, {"source": source}).fetchall()[0][0]


def _remove(connection: Connection, log: pa.Table, source: str) -> int:
    connection.register("incoming", log)
    connection.execute(
        f"""
        CREATE OR REPLACE TEMP TABLE misread AS SELECT seq, scope, feed_id
        FROM (FROM events WHERE {_OWN}) ANTI JOIN incoming USING (scope, feed_id, event_id)
        """,
        {"source": source},
    )
    ((removed,),) = connection.execute("DELETE FROM events WHERE seq IN (SELECT seq FROM misread)").fetchall()
    if removed:
        connection.execute(
            "DELETE FROM feeds WHERE (scope, feed_id) IN "
            "(SELECT scope, feed_id FROM misread EXCEPT SELECT scope, feed_id FROM events)"
        )
    return removed
