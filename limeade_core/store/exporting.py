"""Whole tables, as they leave the store."""

from collections.abc import Sequence

import pyarrow as pa

from limeade_core.store.database import Store
from limeade_core.store.importing import PAPER


def paper_count(store: Store) -> int:
    with store.read() as connection:
        return connection.sql("SELECT count(*) FROM papers").fetchall()[0][0]


def papers(store: Store, ids: Sequence[str] | None = None) -> pa.Table:
    query = f"""
        SELECT {", ".join(PAPER.names)}, coalesce(names, []) AS aliases
        FROM papers LEFT JOIN (SELECT paper_id, list(alias ORDER BY alias) AS names FROM aliases GROUP BY ALL)
            USING (paper_id)
        WHERE $all OR paper_id IN (SELECT unnest($ids::VARCHAR[])) ORDER BY position
    """
    with store.read() as connection:
        return connection.sql(query, params={"all": ids is None, "ids": list(ids or [])}).to_arrow_table()


def events(store: Store, scopes: Sequence[str], feed_id: str | None = None) -> pa.Table:
    """In the order in which they happened. A rating of a merged duplicate names the paper that it became."""
    query = """
        SELECT feed_id, coalesce(aliases.paper_id, events.paper_id) AS paper_id, term, label, time, kind,
               strength, event_id, target, detail, scope, source,
               row_number() OVER (ORDER BY events.seq) AS seq
        FROM events LEFT JOIN aliases ON events.paper_id = alias
        WHERE scope IN $scopes AND ($feed IS NULL OR feed_id = $feed) ORDER BY events.seq
    """
    with store.read() as connection:
        return connection.sql(query, params={"scopes": list(scopes), "feed": feed_id}).to_arrow_table()
