"""Saved results of experiments."""

import io

import pandas as pd

from limeade_core.store.database import Store
from limeade_core.store.events import now


def save(
    store: Store,
    run_id: str,
    result: pd.DataFrame,
    *,
    kind: str,
    settings: str,
    fingerprint: str,
    generation: int,
    version: str,
) -> bool:
    """False, and nothing is saved, if one of its feeds has been deleted meanwhile."""
    row = [
        run_id,
        kind,
        settings,
        fingerprint,
        generation,
        version,
        now(),
        result.to_parquet(compression="zstd"),
    ]
    with store.write() as connection:
        feeds = connection.sql("SELECT feed_id FROM feeds WHERE scope = 'feed'").df().feed_id
        if not result.feed_id.isin(feeds).all():
            return False
        connection.execute("DELETE FROM runs WHERE run_id = ?", [run_id])
        connection.execute("INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
    return True


def listing(store: Store) -> pd.DataFrame:
    """Everything but the results, newest first."""
    with store.read() as connection:
        return connection.sql("SELECT * EXCLUDE (result) FROM runs ORDER BY created DESC").df()


def result(store: Store, run_id: str) -> pd.DataFrame | None:
    with store.read() as connection:
        row = connection.execute("SELECT result FROM runs WHERE run_id = ?", [run_id]).fetchone()
    return pd.read_parquet(io.BytesIO(row[0])) if row else None
