"""Papers and logs into the store, and out of it."""

import streamlit as st

from limeade_app import fetching, managing, start
from limeade_app.jobs import Job
from limeade_app.shell import open_page
from limeade_app.widgets import offer_lsa, plain, watch
from limeade_core import shelf
from limeade_core.store.exporting import paper_count

library = open_page("Data", needs_papers=False, editors_only=True).library
feeds = shelf.listing(library)
st.caption(
    f"Papers: {paper_count(library.store):,} · feeds: {len(feeds):,} · ratings: {feeds.ratings.sum():,} · "
    f"thumbs: {feeds.thumbs.sum():,}"
)

fetch, index = fetching.job(library), Job(library.store.path, "index")
with st.container():
    if found := st.session_state.get("receipts"):
        managing.receipts(found)
    if fetch.running:
        watch(fetch)
    elif st.session_state.get("fetched"):
        st.error(plain(fetch.error)) if fetch.error else st.text(fetch.output)

    if library.needs_indexing and not fetch.running and not st.session_state.get("index-started"):
        st.session_state["index-started"] = True  # once, so that a failure or a cancel is not retried unasked
        index.start("index")
    if index.running:
        st.caption("The papers are being indexed. This goes on if you close the page.")
        watch(index)
    elif library.needs_indexing and not fetch.running:
        st.warning(plain(index.error or "Some papers are not indexed yet."))
        st.button("Index them", on_click=index.start, args=("index",))
        offer_lsa(index)
    elif not library.is_empty and (found or (st.session_state.get("fetched") and not fetch.error)):
        st.success("The papers are indexed, and every page is ready.")

*sources, exports, deletion = st.tabs([*start.SOURCES * (not library.generated), "Export", "Delete a feed"])
with exports:
    managing.exports(library, feeds)
with deletion:
    managing.deletion(library, feeds)
if library.generated:
    st.info(
        "The sample never mixes with real data. For your own, start `limeade app`, which has its own store."
    )
elif start.add(library, sources):
    st.rerun()
