"""Adding papers and events in bulk. SQL does what is sure, and hands over only the rows in doubt."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from limeade_core.store.database import Connection, connect

Row = dict[str, Any]
TEXTS = pa.list_(pa.string())
PAPER = pa.schema(
    {
        "paper_id": pa.string(),
        "title": pa.string(),
        "abstract": pa.large_string(),
        "year": pa.int32(),
        "published": pa.date32(),
        "authors": TEXTS,
        "categories": TEXTS,
        "doi": pa.string(),
        "url": pa.string(),
        "vector": pa.list_(pa.float32()),
    }
)
CONTENT = PAPER.names[1:]
INCOMING = pa.schema(
    [
        *PAPER,
        ("aliases", TEXTS),
        ("row", pa.int64()),
        ("line", pa.int64()),
        ("named", pa.bool_()),  # the file gave the id
        ("loose", pa.bool_()),  # another paper may have the id, and this one then takes `spare_id`
        ("spare_id", pa.string()),
    ]
)

# Letters, marks and digits of every script stay, and so does the difference between C, C++ and C#.
_TITLE_KEY = r"regexp_replace(lower(coalesce(nullif(title, ''), abstract)), '[^\pL\pM\pN+#]+', '', 'g')"
_HASH = f"hash({', '.join(CONTENT)})"
_NAMES = "(SELECT paper_id AS name, paper_id FROM papers UNION ALL FROM aliases)"


def _column(connection: Connection, query: str) -> list[Any]:
    return connection.sql(query).to_arrow_table().column(0).to_pylist()


def vector_lengths(connection: Connection, papers: pa.Table) -> list[int]:
    stored = _column(connection, "SELECT len(vector) FROM papers WHERE vector IS NOT NULL LIMIT 1")
    return sorted({*stored, *pc.unique(pc.list_value_length(papers["vector"])).drop_null().to_pylist()})


def compare(connection: Connection, papers: pa.Table) -> tuple[list[int], Iterator[Row], list[Row]]:
    """The rows that are stored as they are; those that may be duplicates; and the papers that they may be."""
    connection.register("incoming", papers)
    connection.execute(
        f"""
        CREATE OR REPLACE TEMP TABLE fresh AS
        SELECT row, paper_id, spare_id, aliases, doi, {_TITLE_KEY} AS title_key, {_HASH} AS content
        FROM incoming;

        CREATE OR REPLACE TEMP TABLE same AS
        SELECT row FROM fresh SEMI JOIN (SELECT paper_id, {_HASH} AS content FROM papers)
            USING (paper_id, content)
        WHERE aliases = [];

        CREATE OR REPLACE TEMP TABLE clues AS
        SELECT row, NULL AS paper_id, hash(clue) AS clue
        FROM (SELECT row, unnest(list_distinct([paper_id, spare_id, doi, title_key] || aliases)) AS clue
              FROM fresh ANTI JOIN same USING (row))
        UNION ALL SELECT NULL, paper_id, hash(unnest([paper_id, doi, {_TITLE_KEY}])) FROM papers
        UNION ALL SELECT NULL, paper_id, hash(alias) FROM aliases;

        CREATE OR REPLACE TEMP TABLE shared AS
        FROM clues SEMI JOIN (SELECT clue FROM clues GROUP BY clue HAVING count(*) > 1 AND count(row) > 0)
            USING (clue)
        """
    )
    stored = connection.sql(
        f"""
        SELECT papers.*, {_TITLE_KEY} AS title_key, coalesce(names, []) AS aliases
        FROM papers SEMI JOIN shared USING (paper_id)
        LEFT JOIN (SELECT paper_id, list(alias) AS names FROM aliases GROUP BY ALL) USING (paper_id)
        ORDER BY position
        """
    ).to_arrow_table()
    doubtful = connection.sql(
        """
        SELECT incoming.*, title_key, first
        FROM incoming
        JOIN (SELECT row, title_key, row = min(row) OVER (PARTITION BY paper_id) AS first FROM fresh)
            USING (row)
        WHERE row IN (SELECT row FROM shared WHERE row IS NOT NULL) OR aliases != []
        ORDER BY row
        """
    ).to_arrow_table()
    rows = (row for batch in doubtful.to_batches(10_000) for row in batch.to_pylist())
    return _column(connection, "FROM same"), rows, stored.to_pylist()


def add_papers(
    connection: Connection,
    papers: pa.Table,
    skipped: list[int],
    ids: dict[int, str],
    changed: list[Row],
    aliases: dict[str, str],
) -> tuple[int, int]:
    """Add the rows not `skipped`, under `ids` where given. Counts them, and those with no abstract."""
    ((before, revision),) = connection.sql(
        "SELECT count(*), coalesce(max(revision), 0) + 1 FROM papers"
    ).fetchall()
    # In one statement, since DuckDB then writes as it goes. Many small ones are held until the commit.
    kept = ~np.isin(papers["row"].to_numpy(), skipped)
    names = list(map(ids.get, papers["row"].to_pylist(), papers["paper_id"].to_pylist()))
    new = papers.select(CONTENT).append_column("paper_id", pa.array(names, pa.string()))
    positions = pa.array(before + np.cumsum(kept) - 1, mask=~kept)
    connection.register("new", new.append_column("position", positions))
    connection.execute(
        "INSERT INTO papers BY NAME SELECT *, ? AS revision FROM new WHERE position IS NOT NULL", [revision]
    )
    if changed:
        connection.register("new", pa.Table.from_pylist(changed, PAPER))
        values = ", ".join(f"{name} = new.{name}" for name in CONTENT)
        connection.execute(
            f"UPDATE papers SET {values}, revision = ? FROM new WHERE papers.paper_id = new.paper_id",
            [revision],
        )
    if aliases:
        connection.register("new", pa.table({"alias": list(aliases), "paper_id": list(aliases.values())}))
        connection.execute("INSERT INTO aliases FROM new")
    (bare,) = _column(connection, f"SELECT count(*) FROM papers WHERE position >= {before} AND abstract = ''")
    return int(kept.sum()), bare


def identify(log: pd.DataFrame) -> pa.Table:
    """Rows as events. One with no id takes it from its content and how many like it came before."""
    table = pa.Table.from_pandas(log, preserve_index=False)
    table = table.append_column("seq", [np.arange(len(log))]).append_column("line", [log.index.to_numpy()])

    def given(name: str) -> str:
        return f"nullif({name}, '')" if name in log else "NULL::VARCHAR"

    strength = "strength" if "strength" in log else "NULL::DOUBLE"
    content = f"paper_id, term, label, epoch_us(time), {strength}"
    with connect() as connection:
        connection.register("log", table)
        found = connection.sql(
            f"""
            SELECT seq, line, feed_id, {given("paper_id")} AS paper_id, {given("term")} AS term,
                   nullif(label, 0) AS label, time, {strength} AS strength, {given("target")} AS target,
                   {given("detail")} AS detail, {given("source")} AS source, {given("event_id")} AS given_id,
                   coalesce({given("scope")}, 'feed') AS scope,
                   coalesce({given("kind")}, if(term = '', 'rating', 'advice')) AS kind,
                   coalesce(given_id, md5(concat_ws(chr(31), {content}))[:16]) AS event_id,
                   hash(scope, feed_id, event_id) AS identity
            FROM log
            """
        ).to_arrow_table()
    identity = pd.Series(found["identity"].to_numpy())
    repeated = identity[identity.duplicated(keep=False)]
    if len(repeated):
        earlier = repeated.groupby(repeated).cumcount().reindex(identity.index, fill_value=0).to_numpy()
        numbered = pc.binary_join_element_wise(found["event_id"], pa.array(earlier).cast(pa.string()), "-")
        ids = pc.if_else(earlier > 0, numbered, found["event_id"])
        found = found.drop_columns("event_id").append_column("event_id", ids)
    return found.drop_columns("identity")


def edited_events(connection: Connection, log: pa.Table) -> list[int]:
    """The lines that give a stored event's id to another thumb, as an edited export does."""
    connection.register("incoming", log)
    query = """
        SELECT line FROM incoming JOIN events USING (scope, feed_id, event_id)
        WHERE given_id IS NOT NULL AND (incoming.kind != events.kind OR incoming.label != events.label)
    """
    return _column(connection, query) if log["given_id"].null_count < len(log) else []


def add_events(connection: Connection, log: pa.Table, source: str) -> int:
    """Count those that the store lacked. They come numbered, which spares the sort of `events.insert`."""
    connection.register("incoming", log)
    connection.execute("INSERT INTO feeds SELECT scope, feed_id FROM incoming EXCEPT FROM feeds")
    (last,) = _column(connection, "SELECT coalesce(max(seq), 0) FROM events")
    query = """
        INSERT INTO events BY NAME
        SELECT * EXCLUDE (line, given_id) REPLACE (seq + ? AS seq, coalesce(source, ?) AS source)
        FROM incoming ANTI JOIN events USING (scope, feed_id, event_id)
    """
    return connection.execute(query, [last + 1, source]).fetchall()[0][0]


def unknown_papers(connection: Connection, ids: pa.Array | None = None) -> list[str]:
    """Those of `ids`, or of the papers that feeds have rated, which the store lacks."""
    named = "SELECT DISTINCT paper_id AS name FROM events WHERE scope = 'feed'"
    if ids is not None:
        connection.register("wanted", pa.table({"name": ids}))
        named = "FROM wanted"
    return _column(
        connection, f"FROM ({named}) ANTI JOIN {_NAMES} USING (name) WHERE name != '' ORDER BY name"
    )


def link_spellings(connection: Connection, unknown: list[str]) -> None:
    """A log may name a paper by its DOI, its address, or another version of its arXiv id."""
    connection.register("unknown", pa.table({"name": unknown}))
    connection.execute(
        r"""
        CREATE OR REPLACE TEMP MACRO bare(name) AS regexp_replace(regexp_replace(lower(name),
            '^(https?://(\w+\.)?(doi\.org|openalex\.org|arxiv\.org/(abs|pdf))/|(arxiv|doi|pmid): ?)', ''),
            '^(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})(?:v\d+)?(?:\.pdf)?$|^(\d+)\.0$', '\1\2')
        """
    )
    connection.execute(
        f"""
        INSERT INTO aliases
        SELECT unknown.name, any_value(paper_id)
        FROM unknown JOIN (FROM {_NAMES} UNION ALL SELECT doi, paper_id FROM papers) known
            ON bare(unknown.name) = bare(known.name)
        GROUP BY ALL HAVING count(DISTINCT paper_id) = 1
        """
    )
