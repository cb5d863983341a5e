"""Dates and times as people write them, in UTC."""

import re
from contextlib import suppress
from datetime import UTC, datetime

import pandas as pd
import pyarrow as pa
from dateutil import parser

from limeade_core.errors import LimeadeError
from limeade_core.ingest.cells import MISSING, each_distinct
from limeade_core.ingest.receipt import quoted

TIME = "datetime64[us]"
NUMERIC = r"^(\d{1,2})([./-]) ?(\d{1,2})[./-] ?(\d{4}|\d{2})\b,?"
ZONES = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
# A number is told by its size: Excel's days, then seconds, milliseconds and so on since 1970.
NUMBERS = [(2e4, 8e4, 86400.0, -25569 * 86400), *((1e8 * k, 1e10 * k, 1 / k, 0) for k in (1, 1e3, 1e6, 1e9))]


def parse(cells: pd.Series, order: str | None, unit: str) -> pd.Series:
    """Missing where a cell holds no whole date. `cells` are text, indexed by line."""
    with suppress(pa.ArrowInvalid):
        return pa.array(cells.mask(cells == "")).cast(pa.timestamp("us")).to_pandas().set_axis(cells.index)

    text = _year_first(cells.str.strip(), order, unit).reset_index(drop=True)
    dated = text.where(text.str.match(r"\d{4}-\d\d?-\d|(19|20)\d{6}$"))
    times = (
        pd.to_datetime(dated, format="ISO8601", utc=True, errors="coerce").dt.tz_localize(None).astype(TIME)
    )
    numbers = pd.to_numeric(text[times.isna()].str.replace(",", "."), errors="coerce")
    for low, high, seconds, start in NUMBERS:
        found = numbers[numbers.between(low, high)]
        times[found.index] = (
            ((found * seconds + start) * 1e3).round().astype("int64").astype("datetime64[ms]")
        )
    worded = times.isna() & ~text.isin(MISSING) & ~text.index.isin(numbers.dropna().index)
    times[worded] = each_distinct(text[worded], _in_words, TIME)
    return times.set_axis(cells.index)


def _year_first(text: pd.Series, order: str | None, unit: str) -> pd.Series:
    """One order holds for the whole column: the one given, or else the one that its dates prove."""
    numeric = text[text.str.match(NUMERIC)]
    if numeric.empty:
        return text
    first, mark, second = (numeric.str.replace(f"(?s){NUMERIC}.*", rf"\{n}", regex=True) for n in (1, 2, 3))
    first, second = first.astype(int), second.astype(int)
    if order is None:
        day_first, month_first = (
            (a.between(13, 31) & (b <= 12)).any() for a, b in [(first, second), (second, first)]
        )
        unclear = numeric[(first != second) & (first <= 12) & (second <= 12)]
        if day_first != month_first:
            order = "day-first" if day_first else "month-first"
        elif not day_first and (unclear.empty or (mark == ".").all()):
            order = "day-first"
        else:
            unclear = numeric if unclear.empty else unclear
            raise LimeadeError(
                f"day and month cannot be told apart in {quoted(unclear.iloc[0])} "
                f"on {unit} {unclear.index[0]}. "
                "Say which comes first with --date-order day-first or --date-order month-first."
            )
    text = text.str.replace(NUMERIC, r"\4-\3-\1" if order == "day-first" else r"\4-\1-\3", regex=True)
    short = text.index.isin(numeric.index) & text.str.match(r"\d\d-\d")
    return text.mask(short, text.str.match("[7-9]").map({True: "19", False: "20"}) + text)


def _offset(name: str | None, seconds: int | None) -> int:
    return seconds if seconds is not None else ZONES[name] * 3600 if name else 0


def _in_words(cell: str) -> datetime | None:
    # dateutil would read GMT+2 as POSIX does, with the sign reversed.
    cell = re.sub(r"(GMT|UTC)(?=[+-])|\(.*\)$", "", cell[:100])
    with suppress(ValueError, OverflowError, KeyError):
        # Read against two defaults: they agree only if the cell gives year, month and day itself.
        one, other = (parser.parse(cell, default=datetime(2000 + n, n, n), tzinfos=_offset) for n in (4, 8))
        if one == other:
            return one.replace(tzinfo=one.tzinfo or UTC).astimezone(UTC).replace(tzinfo=None)
    return None
