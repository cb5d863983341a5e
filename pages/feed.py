"""Curate a feed, give advice on its terms, and watch what that does."""

import streamlit as st

from limeade_app.feed import show_feed
from limeade_app.feed.home import go_to, open_feed, show_home
from limeade_app.shell import open_page
from limeade_core import shelf

# No st.fragment here: after the server restarts, a click in one is never answered.
library = open_page("Feed", editors_only=True).library
if feed := open_feed(library):
    if leaving := show_feed(feed, managed=True, facets=library.facets).leaving:
        go_to(shelf.duplicate(library, feed).feed_id if leaving == "duplicate" else None)
        st.rerun()
    # Asked now, while the person reads, the next click need not wait for the answer.
    _ = library.is_empty
else:
    show_home(library)
