"""Rows into events, a column at a time."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import get_args

import numpy as np
import pandas as pd

from limeade_core.errors import LimeadeError
from limeade_core.ingest import dates, labels, limits
from limeade_core.ingest.cells import MISSING, each_distinct, strings, text
from limeade_core.ingest.options import Options
from limeade_core.ingest.receipt import Receipt, quoted
from limeade_core.settings import LONGEST_TEXT, MOST_STRENGTH, storable
from limeade_core.store.events import Kind, Scope

NAMES = ("feed_id", "paper_id", "term")


def clean(fields: pd.DataFrame, options: Options, receipt: Receipt, *, screening: bool) -> pd.DataFrame:
    """The events, in the order in which they enter the store. `fields` is a whole file, indexed by line."""
    cells = pd.DataFrame({name: strings(fields[name]) for name in fields if name != "row"})
    blank = pd.Series("", cells.index, "str")
    log = pd.DataFrame({name: _tidy(cells.get(name, blank)) for name in NAMES})
    log["feed_id"] = log.feed_id.mask(log.feed_id == "", text(options.feed))
    log["label"] = (
        labels.parse(cells.label, options, receipt.unit, screening=screening)
        if "label" in cells
        else pd.Series(1, cells.index, "Int8")
    )
    log["time"] = dates.parse(cells.get("time", blank), options.date_order, receipt.unit)
    own = "kind" in cells
    if not own:
        # R and SQL write NA or NULL in whichever of the two a row does not use.
        log["term"] = log.term.mask(log.term.isin(MISSING) & ~log.paper_id.isin(MISSING), "")
        log["paper_id"] = log.paper_id.mask(log.paper_id.isin(MISSING), "")
        log["term"] = each_distinct(log.term, str.lower, "str")
    is_advice, thumbed = log.term != "", pd.Series(True, cells.index)

    sound = np.ones(len(log), bool)

    def reject(wrong: pd.Series, reason: str, column: str = "") -> None:
        found = np.flatnonzero(wrong.to_numpy(bool, na_value=False) & sound)
        for line, cell in cells.get(column, blank).iloc[found].items():
            receipt.reject(line, reason.replace("{}", quoted(cell)))
        sound[found] = False

    if "row" in fields:  # each row is a paper too, which stands whether or not it was rated
        log["row"] = fields.row
        undecided = (log.label == labels.NONE).to_numpy(bool, na_value=False)
        sound &= ~undecided
        receipt.read -= int(undecided.sum())
    reject(log.feed_id == "", "it names no feed")
    for name, limit in zip(NAMES, (LONGEST_TEXT, limits.NAME, limits.NAME), strict=True):
        reject(log[name].str.len() > limit, f"its {name} is past the limit of {limit:,} characters")
    if own:
        log["kind"] = cells.kind.str.strip().str.lower()
        thumbed = log.kind.isin(["rating", "advice", ""])
        _read_own(log, cells, reject)
    if "row" not in fields:
        reject(thumbed & ~is_advice & (log.paper_id == ""), "it names no paper and no term")
    reject(thumbed & (log.label == labels.NONE), "its label {} is no like and no dislike", "label")
    reject(log.label.isna(), "its label {} is not understood; say what it means with --labels", "label")
    if "time" in cells and log.time.hasnans:
        unread = log.time.isna() & ~cells.time.str.strip().isin(MISSING)
        reject(unread, "its time {} is not a date; --map time= leaves times unread", "time")
    if "strength" in cells:
        log["strength"] = pd.to_numeric(cells.strength.str.replace(",", "."), errors="coerce").astype(float)
        wrong = ~log.strength.between(0, MOST_STRENGTH) & ~cells.strength.str.strip().isin(MISSING)
        reject(wrong, f"its strength {{}} is not a number from 0 to {MOST_STRENGTH:,}", "strength")

    receipt.notes += _lookalikes(log.feed_id)

    # An export is in the store's order already, which its times need not be. An undated row keeps its place.
    order = pd.to_numeric(cells.get("seq", blank), errors="coerce") if own else log.time.ffill().bfill()
    kept = np.flatnonzero(sound)
    if len(kept) < len(log) or not order.is_monotonic_increasing:
        log = log.iloc[kept[np.argsort(order.to_numpy()[kept], kind="stable")]]
    return log


def _tidy(cells: pd.Series) -> pd.Series:
    distinct = pd.Series(cells.unique())
    return each_distinct(cells, text, "str") if distinct.str.contains("[^!-~]").any() else cells


def _lookalikes(feed_ids: pd.Series) -> list[str]:
    """Ids are exact, since a product's may differ by case alone. In a typed file it is more likely a slip."""
    names = pd.Series(feed_ids.unique())
    plain = names.str.normalize("NFKC").str.lower().str.rstrip(".")
    return [
        f"{' and '.join(map(quoted, names[plain == name][:2]))} are spelt differently, so they are two feeds."
        for name in plain[plain.duplicated()].unique()[:3]
    ]


def unread(log: pd.DataFrame, headers: list[str]) -> str:
    """A column of terms that went unnoticed would turn its thumbs into ratings."""
    thumbs = int((log.term != "").sum())
    return (
        f"Columns not read: {', '.join(map(quoted, headers[:10]))}. Without them there are {len(log) - thumbs:,} "
        f"ratings and {thumbs:,} thumbs, {'with' if log.time.notna().any() else 'and no'} times. "
        "To read one, import the file again with --map."
    )


def _read_own(log: pd.DataFrame, cells: pd.DataFrame, reject: Callable[..., None]) -> None:
    """What an export holds beside thumbs: undo, settings and impressions."""
    for name in ("event_id", "scope", "target", "detail", "source"):
        log[name] = cells[name].str.strip() if name in cells else ""
    reject(~log.kind.isin(["", *get_args(Kind)]), "its kind {} is unknown", "kind")
    reject(~log.scope.isin(["", *get_args(Scope)]), "its scope {} is unknown", "scope")
    reject((log.kind == "rating") & (log.paper_id == ""), "it is a rating of no paper")
    reject((log.kind == "advice") & (log.term == ""), "it is advice on no term")
    reject(log.kind.isin(["undo", "redo"]) & (log.target == ""), "it has no target")
    reject(~each_distinct(log.detail, _is_detail, "bool"), "its detail {} is not a JSON object", "detail")
    settings = log.detail.where((log.kind == "setting") & log.scope.isin(["", "feed"]), "")
    reject(~each_distinct(settings, _is_setting, "bool"), "its detail {} is no setting of a feed", "detail")
    repeated = log.duplicated(["scope", "feed_id", "event_id"]) & (log.event_id != "")
    reject(repeated, "an earlier row has its event_id {}; leave that of a new row blank", "event_id")


def _is_detail(cell: str) -> bool:
    with suppress(ValueError, RecursionError):
        return len(cell) <= limits.FIELD and isinstance(json.loads(cell or "{}"), dict)
    return False


def _is_setting(cell: str) -> bool:
    if not _is_detail(cell):
        return False
    values = json.loads(cell or "{}")
    name, archived = values.pop("name", ""), values.pop("archived", False)
    with suppress(LimeadeError):
        return storable(values) == values and isinstance(name, str) and isinstance(archived, bool)
    return False


def default_feed(file: str) -> str:
    return re.sub(r"(?i)\.\w+(\.gz)?$", "", file) or file


def require(fields: set[str], headers: list[str], options: Options, *, screening: bool) -> None:
    """Say what keeps a table from being a log."""
    found = f"Its columns are {', '.join(map(quoted, headers[:30]))}."
    if not fields & {"label", "feed_id", "term"} and not options.all_liked:
        raise LimeadeError(
            f"it has no title column, as papers do, and no label column, as a log does. {found} "
            "Name them with --map, as in --map title=COLUMN or --map label=COLUMN."
        )
    cures = {
        "paper_id or term": (fields & {"paper_id", "term"}, "--map paper_id=COLUMN"),
        "label": (
            "label" in fields or options.all_liked,
            "--map label=COLUMN, or pass --all-liked if every row is a like",
        ),
        "feed_id": (
            "feed_id" in fields or options.feed or screening,
            "--map feed_id=COLUMN, or put every row in one feed with --feed NAME",
        ),
    }
    for name, (present, cure) in cures.items():
        if not present:
            raise LimeadeError(f"the log has no {name} column. {found} Name it with {cure}.")
