"""Reading the collection."""

import pyarrow as pa

from limeade_core.store.database import Store


def revision(store: Store) -> int:
    """Rises with every import that adds or changes a paper; 0 for an empty collection."""
    with store.read() as connection:
        return connection.execute("SELECT coalesce(max(revision), 0) FROM papers").fetchall()[0][0]


def changed_since(store: Store, revision: int) -> pa.Table:
    """Papers added or changed after `revision`, by position."""
    with store.read() as connection:
        query = "FROM papers WHERE revision > ? ORDER BY position"
        return connection.sql(query, params=[revision]).to_arrow_table()
