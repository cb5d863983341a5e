"""Which feeds there are."""

from collections.abc import Sequence

import pandas as pd

from limeade_core.store import events
from limeade_core.store.database import Store
from limeade_core.store.events import Event, Scope


def exists(store: Store, feed_id: str, *, scope: Scope = "feed") -> bool:
    with store.read() as connection:
        return bool(
            connection.execute("FROM feeds WHERE scope = ? AND feed_id = ?", [scope, feed_id]).fetchall()
        )


def create(store: Store, feed_id: str, first: Sequence[Event] = (), *, scope: Scope = "feed") -> None:
    if first:
        events.append(store, feed_id, first, scope=scope)
        return
    with store.write() as connection:
        connection.execute("INSERT INTO feeds SELECT ?, ? EXCEPT FROM feeds", [scope, feed_id])


def listing(store: Store) -> pd.DataFrame:
    with store.read() as connection:
        return connection.sql(
            """
            SELECT feed_id, count(*) FILTER (kind = 'rating') AS ratings,
                   count(*) FILTER (kind = 'advice') AS thumbs, max(time) AS last_active
            FROM feeds LEFT JOIN events USING (scope, feed_id) WHERE scope = 'feed'
            GROUP BY feed_id ORDER BY max(seq) DESC NULLS FIRST, feed_id
            """
        ).df()
