"""One feed, event by event."""

from typing import Any
from urllib.parse import urlencode

import pandas as pd
import streamlit as st

from limeade_app.caching import cached
from limeade_app.shell import Visit
from limeade_app.widgets import IN_URL, table, working
from limeade_core import timeline
from limeade_core.store import Store, events
from limeade_core.store.aggregates import Filters


def show(visit: Visit, filters: Filters) -> None:
    if not visit.can_edit:
        st.info("A feed's timeline is for editors. This view is read-only.")
        return
    log = cached(_log, visit.library.store, filters.feed) if filters.feed else []
    if not log:
        st.info("This feed has no events yet." if filters.feed else "Choose a feed above.")
        return
    index = visit.library.index
    thumb = st.query_params.get("thumb")
    last = max((at for at, event in enumerate(log, 1) if thumb and event.term == thumb), default=len(log))
    number = st.slider("Event", 1, len(log), last, key="event", **IN_URL) if len(log) > 1 else 1
    steps = timeline.steps(index, log)
    step = steps.iloc[number - 1]
    when = f"{log[number - 1].time:%d %b %Y %H:%M:%S} UTC" if log[number - 1].time else "no time"
    st.text(f"Event {number:,} of {len(log):,} ({when}): {step.action}{': ' * bool(step.on)}{step.on}")
    with working():
        moment = timeline.page_at(index, log, number)
    if moment.recorded:
        st.caption(":green-badge[As recorded] This is the page that was shown.")
    else:
        st.caption(
            ":orange-badge[Reconstructed] No page was recorded here. This one is worked out from the "
            "events so far, with today's papers and index."
        )
    if moment.page.empty:
        st.info("The feed had learnt nothing yet.")
    else:
        table(moment.page, "page", column_config={"title": st.column_config.TextColumn(width="large")})
    st.subheader("All its events", anchor=False)
    table(steps, "timeline")


def link(feed_id: str, **moment: object) -> str:
    """The moment is an `event`'s number, or the term of a `thumb`."""
    return "logs?" + urlencode({"view": "Timeline", "feed": feed_id, **moment})


def linked_table(rows: pd.DataFrame, links: list[str], name: str, **options: Any) -> None:
    table(
        rows.assign(timeline=links),
        name,
        column_order=["timeline", *rows.columns],
        column_config={"timeline": st.column_config.LinkColumn(display_text="Open")},
        **options,
    )


def _log(store: Store, feed_id: str) -> list[events.Event]:
    return events.of_feed(store, feed_id, impressions=True)
