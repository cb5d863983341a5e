"""The events behind a mark on a chart. Unlike aggregates, these name feeds."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from limeade_core.store.aggregates import BANDS, Filters, filtered
from limeade_core.store.database import Store

MOST = 500
_CONDITIONS = {
    "action": "action = $action",
    "period": "time >= $period::DATE",
    "until": "time::DATE <= $until::DATE",
    "term": "lower(term) = lower($term)",
    "ratings": f"""feed_id IN (SELECT feed_id FROM (SELECT feed_id, {BANDS} FROM chosen GROUP BY feed_id)
                               WHERE ratings = $ratings AND thumbs = $thumbs)""",
    "thumbs": "true",  # a band of thumbs comes with one of ratings
    "feeds": """feed_id IN (SELECT feed_id FROM actions GROUP BY feed_id
                            HAVING (min(time) >= $period::DATE) = ($feeds = 'new'))""",
}


def events_at(store: Store, filters: Filters, mark: Mapping[str, Any]) -> tuple[pd.DataFrame, int]:
    """The latest of them, and how many there are. `event` is each one's number in its feed."""
    where = " AND ".join(["true", *(_CONDITIONS[name] for name in mark)])
    with filtered(store, filters) as (connection, _):
        rows = connection.execute(
            f"""
            WITH found AS (FROM chosen WHERE {where}),
                 latest AS (FROM found ORDER BY seq DESC LIMIT {MOST}),
                 numbers AS (SELECT seq, row_number() OVER (PARTITION BY feed_id ORDER BY seq) AS event
                             FROM log SEMI JOIN latest USING (feed_id))
            SELECT time, feed_id, event, action, term, title, paper_id, source,
                   (SELECT count(*) FROM found) AS total
            FROM latest JOIN numbers USING (seq) LEFT JOIN papers USING (paper_id) ORDER BY seq DESC
            """,
            dict(mark),
        ).df()
    return rows.drop(columns="total"), int(rows.total.max()) if len(rows) else 0
