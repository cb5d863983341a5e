"""When feeds were used, and how."""

import streamlit as st

from limeade_app.caching import cached
from limeade_app.charts import logs as charts
from limeade_app.logs import marks
from limeade_app.shell import Visit
from limeade_app.widgets import table
from limeade_core.store.aggregates import Filters, activity


def show(visit: Visit, filters: Filters) -> None:
    unit, periods, mix, spread, untimed = cached(activity, visit.library.store, filters)
    if not mix.any():
        st.info("No rating or thumb passes these filters.")
        return
    hint = " Click a bar or a circle to see its events." * visit.can_edit
    st.caption(f"Ratings and thumbs: {mix.sum():,}. Feeds: {spread.feeds.sum():,}.{hint}")
    if periods.empty:
        st.info("These events have no times, so there is no activity over time.")
    else:
        over_time = {
            "actions-chart": charts.actions_over_time(periods, unit),
            "feeds-chart": charts.feeds_over_time(periods, unit),
        }
        marks.draw(visit, filters, over_time)
        left_out = f" Events with no time, which these two charts leave out: {untimed:,}." * bool(untimed)
        st.caption(f"A returning feed was also active before that {unit}. Times are UTC.{left_out}")
    marks.draw(visit, filters, {"mix-chart": charts.mix(mix), "spread-chart": charts.spread(spread)})
    with st.expander("The numbers"):
        if len(periods):
            table(periods, "activity")
        table(spread.rename(columns={"ratings": "ratings from", "thumbs": "thumbs from"}), "spread")
