"""Reading the collection."""

import pyarrow as pa

from limeade_core.store.database import Store


def facts(store: Store) -> tuple[bool, int]:
    """Whether the papers are generated, and their revision: 0 for none, and one more with each change."""
    query = """
        SELECT EXISTS (FROM meta WHERE key = 'generated' AND value = 'true'), coalesce(max(revision), 0)
        FROM papers
    """
    with store.read() as connection:
        return connection.execute(query).fetchall()[0]


def changed_since(store: Store, revision: int) -> pa.Table:
    """Papers added or changed after `revision`, by position."""
    with store.read() as connection:
        query = "FROM papers WHERE revision > ? ORDER BY position"
        return connection.sql(query, params=[revision]).to_arrow_table()
