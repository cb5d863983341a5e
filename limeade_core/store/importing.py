"""Adding papers and events in bulk."""

import pyarrow as pa

from limeade_core.store import events
from limeade_core.store.database import Connection


def add_papers(connection: Connection, papers: pa.Table) -> int:
    connection.register("incoming", papers)
    return connection.execute(
        """
        INSERT INTO papers BY NAME
        SELECT * EXCLUDE line, (SELECT count(*) FROM papers) + row_number() OVER (ORDER BY line) - 1 AS position,
               (SELECT coalesce(max(revision), 0) + 1 FROM papers) AS revision
        FROM (FROM incoming QUALIFY row_number() OVER (PARTITION BY paper_id ORDER BY line) = 1)
        ANTI JOIN papers USING (paper_id)
        """
    ).fetchall()[0][0]


def add_events(connection: Connection, log: pa.Table, source: str) -> int:
    connection.register("incoming", log)
    rows = """
        SELECT * EXCLUDE line, 'feed' AS scope, ? AS source, row_number() OVER (ORDER BY time, line) AS seq,
               if(term IS NULL, 'rating', 'advice') AS kind,
               md5(concat_ws('|', paper_id, term, label, time,
                   row_number() OVER (PARTITION BY feed_id, paper_id, term, label, time ORDER BY line))) AS event_id
        FROM incoming
    """
    return events.insert(connection, rows, [source])
