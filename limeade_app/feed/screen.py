"""The feed on a Streamlit page."""

import time
from pathlib import Path

import numpy as np
import streamlit as st

from limeade_app.charts.feed import live_tradeoff_spec
from limeade_app.components import Component
from limeade_app.feed.desk import Desk
from limeade_app.feed.look import Look
from limeade_app.feed.views import Offer
from limeade_core.facets.catalogue import Facets
from limeade_core.feed import Feed
from limeade_core.seeds import digest

# In seconds. A browser that gets the panel and plots with the papers draws them all before it paints.
HEAD_START = 0.08
_FILES = Path(__file__).parents[1] / "components"
_SHARED = [_FILES / "base.css", _FILES / "feed/feed.css", _FILES / "feed/controls.js"]
_LIST = Component(
    "feed", *_SHARED, *(_FILES / f"feed/{name}.js" for name in ("card", "steady", "toolbar", "list"))
)
_PANEL = Component("feed_panel", *_SHARED, _FILES / "feed/panel.js")


def show_feed(
    feed: Feed,
    *,
    among: np.ndarray | None = None,
    explanations: bool = True,
    thumbs: bool = True,
    panel: bool = True,
    managed: bool = False,
    facets: Facets | None = None,
) -> Desk:
    """Draw a feed and store what is done to it. What is switched off is neither sent nor accepted.

    `among` masks the papers allowed. `managed` adds the name, its menu and the filters, with those of `facets`,
    and keeps the view in the URL. A feed with no ratings or advice opens on its search.
    """
    key = f"feed-{digest(feed.home.store.path, feed.scope, feed.feed_id):x}"
    offer = Offer(explanations, thumbs and explanations, panel, managed)
    desk: Desk | None = st.session_state.get("feed-desk")
    if desk is None or st.session_state["feed-desk-key"] != key:
        desk = Desk(feed, offer, look=Look("feed" if feed.now.is_taught else "search"))
        st.session_state.update({"feed-desk": desk, "feed-desk-key": key})
    desk.offer, desk.among, desk.facets = offer, among, facets
    if managed:
        desk.follow(Look.read(st.query_params))

    _LIST.receive(key, desk.act)
    _PANEL.receive(f"{key}-panel", desk.act)
    if desk.leaving:
        return desk
    views = desk.views()
    if managed and Look.read(st.query_params) != desk.look:
        st.query_params.from_dict({"feed": feed.feed_id, **desk.look.query})
        desk.follow(desk.look)

    st.html(_FILES / "feed/page.css")
    with st.container(horizontal=True, gap="medium", key="feed-screen"):
        with st.container(key="feed-main"):
            _LIST.show(key, views.papers(desk.error, desk.facet_values, desk.highlighted))
        if panel:
            side = st.container(width=350, gap="xsmall", key="feed-side")
            # The plots come last, so that the papers never wait for them.
            plots = side.container(key="feed-plots", gap=None)
            time.sleep(HEAD_START)
            with side:
                _PANEL.show(f"{key}-panel", views.panel())
            if views.now.is_taught:
                plots.vega_lite_chart(desk.trajectory.up_to(views.now), live_tradeoff_spec(), width="content")
            else:
                plots.caption("Once you rate a paper, plots here show how varied the explanations are.")
    return desk
