"""Which thumbs helped or hurt."""

import pandas as pd
import streamlit as st

from limeade_app import results
from limeade_app.caching import cached
from limeade_app.charts import logs as charts
from limeade_app.shell import Visit
from limeade_app.widgets import table, working
from limeade_core.feed import Feed
from limeade_core.library import Library
from limeade_core.store.aggregates import Filters
from simulations import audit


def show(visit: Visit, filters: Filters) -> None:
    st.caption(
        "Each thumb is left out in turn. Its effect is its feed's replayed NDCG with it, less that "
        f"without it; under {audit.NOTICEABLE} either way is little. Two thumbs that say the same hide "
        "each other's effect."
    )
    run = None
    if filters.feed:
        with working():
            result = cached(_one_feed, visit.library, filters.feed)
    else:
        run = results.pinned(visit, "audit") or results.result_for(visit, audit.AuditSettings()) or st.stop()
        result = run.result
    st.markdown(f"**{audit.headline(result)}**")
    if not result.empty:
        st.altair_chart(charts.verdicts(audit.tally(result)))
        if result.stand_ins.any():
            st.caption("A feed with no dislike is tested against sampled unrated papers (stand_ins).")
        if visit.can_edit:
            st.caption("The most harmful come first.")
            table(
                result.drop(columns="feed_digest", errors="ignore").sort_values("effect"),
                "audit",
                placeholder="",
            )
    if run:
        results.provenance(run)


def _one_feed(library: Library, feed_id: str) -> pd.DataFrame:
    return audit.audit_feed(audit.AuditSettings(), library.index, feed_id, Feed(library, feed_id).now.state)
