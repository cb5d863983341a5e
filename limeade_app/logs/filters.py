"""The row of filters, which lives in the page's address."""

from collections.abc import Sequence
from datetime import date

import streamlit as st

from limeade_app.caching import cached
from limeade_app.shell import Visit
from limeade_app.widgets import IN_URL
from limeade_core.store import Store, feeds
from limeade_core.store.aggregates import Contents, Filters


def choose(visit: Visit, contents: Contents, *, feed_only: bool) -> Filters:
    """A visitor gets no choice of feed: a feed's id and its terms say what one person reads."""
    with st.container(horizontal=True):
        feed = _one_of("Feed", cached(_feed_ids, visit.library.store)) if visit.can_edit else None
        since, until = (
            st.date_input(
                label,
                None,
                date.min,
                date.max,
                key=key,
                format="YYYY-MM-DD",
                width=140,
                disabled=feed_only,
                **IN_URL,
            )
            for label, key in (("From", "since"), ("To", "until"))
        )
        source = _one_of("Source", contents.sources.source.tolist(), disabled=feed_only)
        category = _one_of("Category", contents.categories, disabled=feed_only)
    if not visit.can_edit and "feed" in st.query_params:
        st.caption("This link names a feed. Single feeds are for editors, so all feeds are counted here.")
    if category and not feed_only:
        st.caption("A thumb has the category of the paper it was given on, and is left out if there is none.")
    return Filters(since, until, feed, source, category)


def _feed_ids(store: Store) -> list[str]:
    return sorted(feeds.listing(store).feed_id)


def _one_of(label: str, options: Sequence[str], *, disabled: bool = False) -> str | None:
    key = label.lower()
    if (linked := st.query_params.get(key)) and linked not in options:
        st.toast(f"The {key} in this link is not in the store, so that filter is off.", duration="infinite")
    return st.selectbox(label, options, None, key=key, placeholder="All", disabled=disabled, **IN_URL)
