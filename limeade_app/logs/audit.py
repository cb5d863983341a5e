"""Which thumbs helped or hurt."""

import pandas as pd
import streamlit as st

from limeade_app import results
from limeade_app.caching import cached, kept
from limeade_app.charts import logs as charts
from limeade_app.logs import timeline
from limeade_app.shell import Visit
from limeade_app.widgets import working
from limeade_core.feed import Feed
from limeade_core.library import Library
from limeade_core.store.aggregates import Filters, contents
from simulations import audit


def show(visit: Visit, filters: Filters) -> None:
    st.caption(
        "Each thumb is left out in turn. Its effect is its feed's replayed NDCG with it, less that "
        f"without it; under {audit.NOTICEABLE} either way is little. Two thumbs that say the same hide "
        "each other's effect, and a feed's spellings of one term are one thumb."
    )
    run = None
    if filters.feed:
        with working():
            result = _one_feed(visit.library, filters.feed)
    elif not cached(contents, visit.library.store).sources[["thumb up", "thumb down"]].any(axis=None):
        result = pd.DataFrame()
    else:
        run = results.pinned(visit, "audit") or results.result_for(visit, audit.AuditSettings()) or st.stop()
        result = run.result
    st.markdown(f"**{audit.headline(result)}**")
    if not result.empty:
        st.altair_chart(charts.verdicts(audit.tally(result)))
        if has_stand_ins := result.stand_ins.any():
            st.caption("A feed with no dislike is tested against sampled unrated papers (stand_ins).")
        if visit.can_edit:
            st.caption("The most harmful come first.")
            hidden = ["feed_digest", *["stand_ins"] * (not has_stand_ins)]
            rows = result.drop(columns=hidden, errors="ignore").sort_values("effect")
            feeds = rows.get("feed_id", [filters.feed] * len(rows))
            links = [timeline.link(feed, thumb=term) for feed, term in zip(feeds, rows.term, strict=True)]
            timeline.linked_table(rows, links, "audit")
        else:
            st.caption("The list of thumbs names feeds, so it is for editors.")
    if run:
        results.provenance(run)


def _one_feed(library: Library, feed_id: str) -> pd.DataFrame:
    """Kept until this feed changes, whatever others do."""
    now = Feed(library, feed_id).now
    return kept(
        ("audit", library.store, now.index.about, feed_id, [event.event_id for event in now.log]),
        lambda: audit.audit_feed(audit.AuditSettings(), now.index, feed_id, now.state),
    )
