"""The documented views of the log. They are temporary, so they are no part of the store's format."""

import glob
import json
import shutil
from pathlib import Path

from limeade_core.store.database import Connection, Store

_PAGE = json.dumps(
    {"policy": "VARCHAR", "gamma": "DOUBLE", "papers": [{"paper_id": "VARCHAR", "terms": ["VARCHAR"]}]}
)

# The last action on each paper or term, as `history.fold` finds it.
_LAST = """(
    FROM (FROM actions WHERE {which} QUALIFY source = 'live'
          OR (time < max(time) OVER (PARTITION BY feed_id, {key} ORDER BY seq)) IS NOT TRUE)
    QUALIFY seq = max(seq) OVER (PARTITION BY feed_id, {key})
)"""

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
               kind, paper_id, term, label, strength, source, target IS NOT NULL AS copied
        FROM log ANTI JOIN (
            SELECT feed_id, target AS event_id FROM events WHERE scope = 'feed' AND kind IN ('undo', 'redo')
            GROUP BY ALL HAVING arg_max(kind, seq) = 'undo'
        ) USING (feed_id, event_id)
        WHERE kind IN ('rating', 'advice', 'withdrawal')
    """,
    "ratings": f"""
        SELECT feed_id, paper_id, label, time, source
        FROM {_LAST.format(which="term IS NULL", key="paper_id")} WHERE kind = 'rating'
    """,
    "advice": f"""
        SELECT feed_id, term, label, coalesce(strength, 1) AS strength, paper_id, time, source
        FROM {_LAST.format(which="term IS NOT NULL", key="lower(term)")} WHERE kind = 'advice'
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

TALLIES = """
    SELECT term, policy, gamma, position, slot, count(*) AS shown FROM {}
    GROUP BY GROUPING SETS ((term), (policy, gamma, position, slot))
"""
"""Showings of each term, in rows with no position, and at each place."""

BLOCK = 20_000  # events
AT_ONCE = 3  # blocks: about as long as a click in a feed should wait for the lock


def create(connection: Connection) -> None:
    for name, query in VIEWS.items():
        connection.execute(f"CREATE TEMP VIEW {name} AS {query}")


def cache_shown(store: Store, connection: Connection) -> bool:
    """Let `shown` and `tallies` read Parquet, since parsing impressions is slow. False if work is left.

    A folder is named after what its block of the log holds, so only a changed block is parsed again.
    """
    home = store.path / "checkpoints" / "shown"
    blocks = connection.sql(
        f"SELECT seq // {BLOCK}, bit_xor(hash(seq, event_id)) FROM log WHERE kind = 'impression' GROUP BY 1"
    ).fetchall()
    starts = {home / f"{block}-{content:x}": block * BLOCK for block, content in blocks}
    for outdated in set(home.glob("*")) - set(starts):
        shutil.rmtree(outdated)
    missing = [folder for folder in starts if not folder.exists()]
    for folder in missing[:AT_ONCE]:
        (draft := home / "draft").mkdir(parents=True)
        rows = connection.sql(f"FROM shown WHERE seq >= {starts[folder]} AND seq < {starts[folder] + BLOCK}")
        rows.write_parquet(str(draft / "shown"))
        _read(connection, "block", [draft / "shown"])
        connection.sql(TALLIES.format("block")).write_parquet(str(draft / "tallies"))
        draft.replace(folder)
    if len(missing) > AT_ONCE:
        return False
    if starts:
        for name in ("shown", "tallies"):
            _read(connection, name, [folder / name for folder in starts])
    else:
        connection.execute(f"CREATE TEMP VIEW tallies AS {TALLIES.format('shown')}")
    return True


def _read(connection: Connection, view: str, files: list[Path]) -> None:
    connection.execute(f"SET VARIABLE {view}_files = ?", [[glob.escape(str(file)) for file in files]])
    connection.execute(
        f"CREATE OR REPLACE TEMP VIEW {view} AS "
        f"FROM read_parquet(getvariable('{view}_files'), hive_partitioning = false)"
    )
