"""Charts whose marks lead an editor to their events."""

from typing import Any

import streamlit as st

from limeade_app.caching import cached
from limeade_app.logs import timeline
from limeade_app.shell import Visit
from limeade_core.store.aggregates import EXACT, Filters
from limeade_core.store.marks import events_at


def draw(visit: Visit, filters: Filters, charts: dict[str, Any]) -> None:
    """A row of charts, by key, and beneath it the events of the mark that was clicked last."""

    def remember(key: str) -> None:
        selected = st.session_state[key].selection.get("mark") or [{}]
        st.session_state["mark"] = key, filters, dict(selected[0])

    for column, (key, chart) in zip(st.columns(len(charts), gap="medium"), charts.items(), strict=True):
        on_select: Any = (lambda key=key: remember(key)) if visit.can_edit else "ignore"
        column.altair_chart(chart, key=key, on_select=on_select)
    key, clicked_under, mark = st.session_state.get("mark", (None, None, {}))
    if visit.can_edit and key in charts and clicked_under == filters and mark:
        _events(visit, filters, mark)


def _events(visit: Visit, filters: Filters, mark: dict[str, Any]) -> None:
    events, total = cached(events_at, visit.library.store, filters, mark)
    links = [
        timeline.link(feed, event=event) for feed, event in zip(events.feed_id, events.event, strict=True)
    ]
    with st.container(border=True):
        latest = f" These are the latest {len(events):,}." * (total > len(events))
        st.text(f"Events: {total:,} ({_in_words(mark)}).{latest}")
        timeline.linked_table(events, links, "events", height=min(250, 38 + 35 * len(events)))


def _in_words(mark: dict[str, Any]) -> str:
    if "ratings" in mark:
        counts = (f"{mark[name]}{'+' * (mark[name] >= EXACT)} {name}" for name in ("ratings", "thumbs"))
        return "feeds with " + " and ".join(counts)
    days = " to ".join(dict.fromkeys(filter(None, [mark.get("period"), mark.get("until")])))
    feeds = f"{mark['feeds']} feeds" if "feeds" in mark else None
    return ", ".join(filter(None, [mark.get("action"), mark.get("term"), feeds, days]))
