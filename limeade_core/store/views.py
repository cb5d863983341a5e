"""The documented views of the log. They are temporary, so they are no part of the store's format."""

import glob
import json

from limeade_core.store.database import Connection, Store

_PAGE = json.dumps(
    {"policy": "VARCHAR", "gamma": "DOUBLE", "papers": [{"paper_id": "VARCHAR", "terms": ["VARCHAR"]}]}
)

VIEWS = {
    "log": """
        SELECT seq, feed_id, time, kind, coalesce(aliases.paper_id, events.paper_id) AS paper_id, term, label,
               strength, source, event_id, target, detail
        FROM events LEFT JOIN aliases ON events.paper_id = alias WHERE scope = 'feed'
    """,
    "actions": """
        SELECT seq, feed_id, time,
               CASE kind WHEN 'rating' THEN if(label > 0, 'like', 'dislike')
                         WHEN 'advice' THEN if(label > 0, 'thumb up', 'thumb down') ELSE kind END AS action,
               kind, paper_id, term, label, strength, source
        FROM log ANTI JOIN (
            SELECT feed_id, target AS event_id FROM events WHERE scope = 'feed' AND kind IN ('undo', 'redo')
            GROUP BY ALL HAVING arg_max(kind, seq) = 'undo'
        ) USING (feed_id, event_id)
        WHERE kind IN ('rating', 'advice', 'withdrawal')
    """,
    "ratings": """
        SELECT feed_id, paper_id, label, time, source FROM actions WHERE term IS NULL
        QUALIFY seq = max(seq) OVER (PARTITION BY feed_id, paper_id) AND kind = 'rating'
    """,
    "advice": """
        SELECT feed_id, term, label, coalesce(strength, 1) AS strength, paper_id, time, source
        FROM actions WHERE term IS NOT NULL
        QUALIFY seq = max(seq) OVER (PARTITION BY feed_id, lower(term)) AND kind = 'advice'
    """,
    "shown": f"""
        SELECT * EXCLUDE (paper), paper.paper_id,
               generate_subscripts(paper.terms, 1)::INTEGER AS slot, unnest(paper.terms) AS term
        FROM (SELECT seq, feed_id, time, source, page.policy,
                     if(page.policy = 'gamma', page.gamma, NULL) AS gamma,
                     generate_subscripts(page.papers, 1)::INTEGER AS position, unnest(page.papers) AS paper
              FROM (SELECT *, try(from_json(detail, '{_PAGE}')) AS page
                    FROM events WHERE scope = 'feed' AND kind = 'impression'))
    """,
}

BLOCK = 20_000  # events
AT_ONCE = 3  # blocks: about as long as a click in a feed should wait for the lock


def create(connection: Connection) -> None:
    for name, query in VIEWS.items():
        connection.execute(f"CREATE TEMP VIEW {name} AS {query}")


def cache_shown(store: Store, connection: Connection) -> bool:
    """Let `shown` read Parquet, since parsing every impression takes seconds. False if work is left.

    A file is named after what its block of the log holds, so only a block that has changed is parsed again.
    """
    folder = store.path / "checkpoints" / "shown"
    blocks = connection.sql(
        f"SELECT seq // {BLOCK}, bit_xor(hash(seq, event_id)) FROM log WHERE kind = 'impression' GROUP BY 1"
    ).fetchall()
    files = {folder / f"{block}-{content:x}.parquet": block * BLOCK for block, content in blocks}
    for file in set(folder.glob("*")) - set(files):
        file.unlink()
    missing = [file for file in files if not file.exists()]
    for file in missing[:AT_ONCE]:
        folder.mkdir(parents=True, exist_ok=True)
        rows = connection.sql(f"FROM shown WHERE seq >= {files[file]} AND seq < {files[file] + BLOCK}")
        rows.write_parquet(str(folder / "draft"))
        (folder / "draft").replace(file)
    if len(missing) > AT_ONCE:
        return False
    if files:
        connection.execute("SET VARIABLE files = ?", [[glob.escape(str(file)) for file in files]])
        connection.execute(
            "CREATE OR REPLACE TEMP VIEW shown AS "
            "FROM read_parquet(getvariable('files'), hive_partitioning = false)"
        )
    return True
