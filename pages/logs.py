"""What people did with their feeds."""

import streamlit as st

from limeade_app.caching import cached
from limeade_app.logs import activity, audit, filters, terms, timeline
from limeade_app.shell import open_page
from limeade_app.widgets import IN_URL
from limeade_core.store import aggregates

VIEWS = {"Activity": activity.show, "Terms": terms.show, "Timeline": timeline.show, "Audit": audit.show}

visit = open_page("Logs")
contents = cached(aggregates.contents, visit.library.store)
if not contents.feeds:
    st.info("There is no log yet. Curate a feed, or import a log.")
    st.stop()

# A link to a run can only mean an audit here.
first = "Audit" if "run" in st.query_params else "Activity"
view = st.segmented_control(
    "View", VIEWS, default=first, required=True, key="view", label_visibility="collapsed", **IN_URL
)
VIEWS[view](visit, filters.choose(visit, contents, feed_only=view in ("Timeline", "Audit")))
