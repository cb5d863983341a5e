"""Which terms were shown, and which of those got a thumb."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from limeade_core.store import views
from limeade_core.store.aggregates import Filters, filtered
from limeade_core.store.database import Store

ACTED, IGNORED, NEVER, UNKNOWN = "shown and thumbed", "shown and ignored", "never shown", "no record"

# A thumb's page is the last one recorded before it.
_THUMBS = """
SELECT thumbs.*, pages.seq AS page FROM (FROM chosen WHERE kind = 'advice') AS thumbs
ASOF LEFT JOIN (SELECT feed_id, seq FROM log WHERE kind = 'impression') AS pages USING (feed_id, seq)
"""

# A thumb answers its term on that page: on the paper that it was given on, or else on the first that has it.
_RATES = """
WITH answered AS (
    SELECT DISTINCT ON (thumbs.seq) policy, gamma, position, slot
    FROM seen JOIN thumbs ON seen.seq = page AND seen.term = thumbs.term
    ORDER BY seen.paper_id IS DISTINCT FROM thumbs.paper_id, position
)
SELECT policy, gamma, position, slot, sum(shown)::BIGINT AS shown, sum(thumbs)::BIGINT AS thumbs
FROM (SELECT policy, gamma, position, slot, shown, 0 AS thumbs FROM counted WHERE position IS NOT NULL
      UNION ALL SELECT *, 0, 1 FROM answered)
GROUP BY ALL ORDER BY ALL
"""

_TERMS = f"""
WITH spellings AS (SELECT term, sum(shown) AS shown FROM counted WHERE position IS NULL GROUP BY term),
     showings AS (SELECT lower(term) AS key, min(term) AS term, sum(shown)::BIGINT AS shown
                  FROM spellings GROUP BY key),
     thumbed AS (SELECT lower(term) AS key, min(term) AS term, count(DISTINCT feed_id) AS feeds,
                        count(*) FILTER (label > 0) AS up, count(*) FILTER (label < 0) AS down,
                        bool_or(page IS NULL) AS unrecorded
                 FROM thumbs GROUP BY key),
     known AS (SELECT lower(term) AS key, min(term) AS term FROM vocabulary GROUP BY key)
SELECT coalesce(showings.term, thumbed.term, known.term) AS term,
       CASE WHEN shown > 0 THEN if(feeds > 0, '{ACTED}', '{IGNORED}')
            ELSE if(unrecorded, '{UNKNOWN}', '{NEVER}') END AS status,
       coalesce(shown, if(unrecorded, NULL, 0)) AS shown,
       coalesce(up, 0) AS "thumb up", coalesce(down, 0) AS "thumb down",
       coalesce(feeds, 0) AS feeds
FROM showings FULL JOIN thumbed USING (key) FULL JOIN known USING (key)
ORDER BY up + down DESC NULLS LAST, 3 DESC NULLS LAST, 1
"""


class Exposure(NamedTuple):
    terms: pd.DataFrame
    """Each term that was shown or thumbed, whatever its case; `feeds` counts those that thumbed it."""
    rates: pd.DataFrame
    """Showings and thumbs by policy, gamma, the paper's position and the term's slot."""


def exposure(store: Store, filters: Filters, vocabulary: Sequence[str] = ()) -> Exposure:
    """Where pages were recorded, the rest of `vocabulary` is listed as never shown."""
    while True:
        with filtered(store, filters) as (connection, where):
            if views.cache_shown(store, connection):
                connection.execute(f"CREATE TEMP VIEW seen AS FROM shown WHERE {where}")
                counted = "FROM tallies" if filters == Filters() else views.TALLIES.format("seen")
                connection.execute(f"CREATE TEMP TABLE counted AS {counted}")
                connection.execute(f"CREATE TEMP TABLE thumbs AS {_THUMBS}")
                rates = connection.sql(_RATES).df()
                known = pa.array([] if rates.empty else vocabulary, pa.string())
                connection.register("vocabulary", pa.table({"term": known}))
                return Exposure(connection.sql(_TERMS).df(), rates)
        time.sleep(0.02)  # whoever waits for the lock gets a turn
