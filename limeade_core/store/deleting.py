"""Deleting a feed for good."""

import io
import shutil

import pandas as pd

from limeade_core.errors import LimeadeError
from limeade_core.store import feeds
from limeade_core.store.database import Connection, Store
from limeade_core.store.events import Scope


def delete_feed(store: Store, feed_id: str, scope: Scope = "feed") -> None:
    """Leaves nothing of the feed in the store's files: no event, saved run, checkpoint or job's output."""
    if not feeds.exists(store, feed_id, scope=scope):
        raise LimeadeError(f"There is no feed {feed_id!r}.")

    def delete(connection: Connection) -> None:
        for table in ("events", "feeds"):
            connection.execute(f"DELETE FROM {table} WHERE scope = ? AND feed_id = ?", [scope, feed_id])
        for run_id, result in connection.sql("SELECT run_id, result FROM runs").fetchall():
            if pd.read_parquet(io.BytesIO(result), columns=["feed_id"]).feed_id.eq(feed_id).any():
                connection.execute("DELETE FROM runs WHERE run_id = ?", [run_id])

    shutil.rmtree(store.path / "checkpoints", ignore_errors=True)
    for file in store.path.glob("jobs/*"):
        if file.suffix != ".process":  # only a number, by which a page finds its running job
            file.unlink(missing_ok=True)
    store.rewrite(delete)
