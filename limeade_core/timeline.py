"""A feed's page at any event of its past."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import pandas as pd

from limeade_core.snapshot import Snapshot
from limeade_core.store.events import Event
from limeade_core.text.index import Index


class Moment(NamedTuple):
    recorded: bool
    """False if the page is worked out again, with today's papers and index."""
    page: pd.DataFrame


def page_at(index: Index, log: Sequence[Event], number: int) -> Moment:
    """After `number` events, impressions included. An action's page is the impression right after it."""
    for event in log[number - 1 : number + 1]:
        if event.kind == "impression" and (papers := event.values.get("papers")):
            with suppress(KeyError, TypeError):  # an imported record can have any shape
                return Moment(True, _page(index, [(paper["paper_id"], paper["terms"]) for paper in papers]))
    then = Snapshot(index, log[:number])
    items = then.explain(then.rows()) if then.is_taught else []
    return Moment(
        False, _page(index, [(item.paper_id, [term.text for term in item.terms]) for item in items])
    )


def steps(index: Index, log: Sequence[Event]) -> pd.DataFrame:
    """A row an event, numbered from 1."""
    names = {
        ("rating", 1): "like",
        ("rating", -1): "dislike",
        ("advice", 1): "thumb up",
        ("advice", -1): "thumb down",
    }
    rows = []
    for number, event in enumerate(log, 1):
        action = (
            "page shown"
            if event.kind == "impression"
            else names.get((event.kind, event.label or 0), event.kind)
        )
        on = event.detail if event.kind == "setting" else event.term or _title(index, event.paper_id or "")
        rows.append((number, event.time, action, on, event.source))
    return pd.DataFrame(rows, columns=["event", "time", "action", "on", "source"])


def _page(index: Index, papers: list[tuple[str, list[str]]]) -> pd.DataFrame:
    rows = [
        (position, _title(index, paper_id), " · ".join(terms), paper_id)
        for position, (paper_id, terms) in enumerate(papers, 1)
    ]
    return pd.DataFrame(rows, columns=["position", "title", "terms", "paper_id"])


def _title(index: Index, paper_id: str) -> str:
    row = index.row_of.get(paper_id)
    return paper_id if row is None else index.papers["title"][row].as_py()
