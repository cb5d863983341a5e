"""The one exception to append-only."""

from limeade_core.store.database import Store
from limeade_core.store.events import Scope


def delete_feed(store: Store, feed_id: str, scope: Scope = "feed") -> None:
    with store.write() as connection:
        for table in ("events", "feeds"):
            connection.execute(f"DELETE FROM {table} WHERE scope = ? AND feed_id = ?", [scope, feed_id])
