"""Summaries of the log, made in DuckDB. They count actions that were not undone, and name no feed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import date, datetime
from typing import NamedTuple

import pandas as pd

from limeade_core.store import views
from limeade_core.store.database import Connection, Store

ACTIONS = ["like", "dislike", "thumb up", "thumb down"]
MOST_PERIODS = 100
DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}

_COUNTS = ", ".join(f"count(*) FILTER (action = '{action}') AS \"{action}\"" for action in ACTIONS)
# A count keeps its three leading bits: it is exact below EXACT, and then has four bands to each doubling.
EXACT = 8
_BAND = "n - n % (1 << greatest(log2(n + 0.5).floor()::INT - 2, 0))"
BANDS = (
    "band(count(*) FILTER (kind = 'rating')) AS ratings, band(count(*) FILTER (kind = 'advice')) AS thumbs"
)
_CONDITIONS = {
    "since": "time >= getvariable('since')",
    "until": "time::DATE <= getvariable('until')",
    "feed": "feed_id = getvariable('feed')",
    "source": "source = getvariable('source')",
    "category": "paper_id IN (SELECT paper_id FROM papers WHERE getvariable('category') IN categories)",
}


@dataclass(frozen=True)
class Filters:
    since: date | None = None
    until: date | None = None
    """Both ends count. Either leaves out what has no time."""
    feed: str | None = None
    source: str | None = None
    category: str | None = None
    """Of the paper that was rated, shown, or thumbed on."""


class Contents(NamedTuple):
    papers: int
    feeds: int
    categories: list[str]
    sources: pd.DataFrame
    """For each, its feeds, its counts of ACTIONS, and its first and last time."""


class Activity(NamedTuple):
    unit: str
    periods: pd.DataFrame
    """For each, its counts of ACTIONS, and of the feeds that were new or returning."""
    mix: pd.Series
    spread: pd.DataFrame
    """How many feeds are in each band of ratings and of thumbs."""
    untimed: int


@contextmanager
def filtered(store: Store, filters: Filters) -> Iterator[tuple[Connection, str]]:
    """A connection with the view `chosen`, of the ratings and thumbs that pass; and the condition itself."""
    given = {name: value for name, value in asdict(filters).items() if value is not None}
    where = " AND ".join(["true", *(_CONDITIONS[name] for name in given)])
    with store.read() as connection:
        for name, value in given.items():
            connection.execute(f'SET VARIABLE "{name}" = ?', [value])
        views.create(connection)
        connection.execute(f"CREATE TEMP MACRO band(n) AS {_BAND}")
        connection.execute(
            f"CREATE TEMP VIEW chosen AS FROM actions WHERE kind != 'withdrawal' AND NOT copied AND {where}"
        )
        yield connection, where


def contents(store: Store) -> Contents:
    with filtered(store, Filters()) as (connection, _):
        ((papers, feeds, categories),) = connection.sql(
            """
            SELECT (SELECT count(*) FROM papers), (SELECT count(*) FROM feeds WHERE scope = 'feed'),
                   ARRAY(SELECT DISTINCT unnest(categories) FROM papers)
            """
        ).fetchall()
        sources = connection.sql(
            f"""
            SELECT source, count(DISTINCT feed_id) AS feeds, {_COUNTS}, min(time) AS first, max(time) AS last
            FROM chosen GROUP BY source ORDER BY source
            """
        ).df()
    return Contents(papers, feeds, sorted(categories), sources)


def activity(store: Store, filters: Filters) -> Activity:
    with filtered(store, filters) as (connection, _):
        connection.execute("CREATE TEMP TABLE done AS SELECT feed_id, time, kind, action FROM chosen")
        ((first, last, untimed, *mix),) = connection.sql(
            f"SELECT min(time), max(time), count(*) - count(time), {_COUNTS} FROM done"
        ).fetchall()
        unit = _unit(first, last)
        periods = connection.execute(
            f"""
            WITH starts AS (SELECT feed_id, date_trunc('{unit}', min(time)) AS start FROM actions GROUP BY 1),
                 visits AS (SELECT date_trunc('{unit}', time) AS period, feed_id, {_COUNTS}
                            FROM done GROUP BY 1, 2),
                 every AS (FROM generate_series(date_trunc('{unit}', ?::TIMESTAMP), ?::TIMESTAMP,
                                                INTERVAL 1 {unit}) t(period))
            SELECT strftime(period, '%Y-%m-%d') AS period,
                   strftime(period + INTERVAL 1 {unit} - INTERVAL 1 DAY, '%Y-%m-%d') AS until,
                   coalesce(sum(COLUMNS({ACTIONS})), 0)::BIGINT,
                   count(*) FILTER (period = start) AS new, count(*) FILTER (period > start) AS "returning"
            FROM every LEFT JOIN visits USING (period) LEFT JOIN starts USING (feed_id)
            GROUP BY 1, 2 ORDER BY 1
            """,
            [first, last],
        ).df()
        spread = connection.sql(
            f"SELECT *, count(*) AS feeds FROM (SELECT {BANDS} FROM done GROUP BY feed_id) "
            "GROUP BY ALL ORDER BY ALL"
        ).df()
    return Activity(unit, periods, pd.Series(mix, ACTIONS), spread, untimed)


def _unit(first: datetime | None, last: datetime | None) -> str:
    span = (last - first).days if first and last else 0
    return next((unit for unit, days in DAYS.items() if span < days * MOST_PERIODS), "year")
