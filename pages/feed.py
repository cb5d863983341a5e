"""Curate a feed, give advice on its terms, and watch what that does."""

import streamlit as st

from limeade_app import access
from limeade_app.feed import show_feed
from limeade_app.feed.home import go_to, open_feed, show_home
from limeade_app.shell import open_page
from limeade_core import shelf

library = open_page("Feed", editors_only=True).library


@st.fragment  # a click need not wait for the navigation and the shell
def body() -> None:
    if not access.can_edit():
        st.rerun()
    if not (feed := open_feed(library)):
        show_home(library)
    elif leaving := show_feed(feed, managed=True, facets=library.facets).leaving:
        go_to(shelf.duplicate(library, feed).feed_id if leaving == "duplicate" else None)
        st.rerun()


body()
