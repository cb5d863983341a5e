"""Starting a feed, and the list of feeds."""

import pandas as pd
import streamlit as st

from limeade_app.feed.look import Look
from limeade_app.feed.views import category_choices, examples
from limeade_app.widgets import plain, working
from limeade_core import shelf
from limeade_core.feed import LONGEST_TEXT, Feed
from limeade_core.library import Library
from limeade_core.store.feeds import exists
from limeade_core.text.search import search

SHOWN = 24


def go_to(feed_id: str | None, look: Look | None = None) -> None:
    st.session_state.pop("feed-desk", None)
    st.query_params.from_dict({"feed": feed_id, **(look.query if look else {})} if feed_id else {})


def open_feed(library: Library) -> Feed | None:
    """The feed that the URL names. A mistyped link makes no new one."""
    feed_id, desk = st.query_params.get("feed"), st.session_state.get("feed-desk")
    if desk and desk.feed.feed_id == feed_id and desk.feed.now.log:
        return desk.feed
    if feed_id and not exists(library.store, feed_id):
        st.warning(f"There is no feed “{plain(feed_id)}” in this store.")
    elif feed_id:
        return Feed(library, feed_id)
    return None


def show_home(library: Library) -> None:
    _start(library)
    feeds = shelf.listing(library)
    if feeds.empty:
        return
    st.subheader("Reopen a feed")
    if len(feeds) > SHOWN:
        sought = st.text_input(
            "Find a feed by name",
            placeholder=f"Find one of {len(feeds):,} feeds",
            label_visibility="collapsed",
            width=320,
        )
        feeds = feeds[feeds.name.str.contains(sought, case=False, regex=False)]
    _tiles(feeds[~feeds.archived])
    if feeds.archived.any():
        with st.expander(f"Archived ({feeds.archived.sum()})"):
            _tiles(feeds[feeds.archived])


def _start(library: Library) -> None:
    categories = dict(category_choices(library.index))
    with st.form("start"):
        st.subheader("What do you want to follow?")
        st.caption(
            "Mark a few papers that you like. Your feed then explains its picks, and takes your advice."
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            words = st.text_input(
                "Keywords", placeholder=examples(library.index), max_chars=LONGEST_TEXT
            ).strip()
            category = None
            if categories:
                category = st.selectbox(
                    "Category", list(categories), None, categories.__getitem__, placeholder="Any", width=220
                )
            submitted = st.form_submit_button("Start a feed", type="primary")
    if not submitted:
        return
    with working():
        if not words and not category:
            st.warning("Type some keywords or choose a category.")
        elif words and not len(search(library.index, words)):
            st.warning(f"No paper matches “{plain(words)}”. Try other words.")
        else:
            go_to(
                shelf.start(library, words or str(category)).feed_id,
                Look("search", words, category=category or ""),
            )
            st.rerun()


def _tiles(feeds: pd.DataFrame) -> None:
    with st.container(horizontal=True):
        for feed in feeds.head(SHOWN).itertuples():
            with st.container(border=True, width=235, gap=None):
                look = Look("feed" if feed.ratings or feed.thumbs else "search")
                name = f"**{plain(feed.name)}**"
                st.button(
                    name, f"open-{feed.feed_id}", type="tertiary", on_click=go_to, args=(feed.feed_id, look)
                )
                st.caption(f"Ratings: {feed.ratings:,} · Thumbs: {feed.thumbs:,}")
    if len(feeds) > SHOWN:
        st.caption(f"The {SHOWN} last active of {len(feeds):,}.")
