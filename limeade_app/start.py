"""The ways to fill a store: the start page of an empty one, and most of the Data page."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from limeade_app import ROOT, fetching, uploading
from limeade_app.jobs import Job
from limeade_app.widgets import plain, watch
from limeade_core.library import Library

if TYPE_CHECKING:
    from limeade_app.shell import Visit

SOURCES = ["Upload files", "arXiv", "SYNERGY", "Sample"]


def show(visit: "Visit") -> None:
    library = visit.library
    st.subheader("This store has no papers yet", anchor=False)
    st.write("Bring your own, fetch some, or look around a generated sample first.")
    if fetching.job(library).running:
        watch(fetching.job(library))
    if add(library, st.tabs(SOURCES)):
        st.switch_page(ROOT / "pages/data.py")


def add(library: Library, tabs: Sequence[DeltaGenerator]) -> bool:
    """Whether an import was made or a fetch started. The Data page shows what came of it."""
    upload, arxiv, synergy, sample = tabs
    with sample:
        _sample(Job(library.store.path, "demo"))
    with arxiv:
        fetched = fetching.arxiv(library)
    with synergy:
        fetched |= fetching.synergy(library)
    with upload:
        receipts = uploading.upload(library)
    if fetched or receipts:
        st.session_state.update({"receipts": receipts, "fetched": fetched, "index-started": False})
    return bool(fetched or receipts)


def _sample(job: Job) -> None:
    st.caption(
        "Made-up papers and simulated readers, in a store and a dashboard of their own, as `limeade demo` "
        "opens them. The first time takes a minute or two."
    )
    if job.running:
        _sample_link(job)
        return
    if job.error:
        st.error(plain(job.error))
    st.button(
        "Start the sample", type="primary", icon=":material/science:", on_click=job.start, args=("demo",)
    )


@st.fragment(run_every=1)
def _sample_link(job: Job) -> None:
    if not job.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        if address := re.search(r"http://(127\.0\.0\.1|localhost):\d+", job.output):
            st.link_button("Open the sample", address[0], type="primary", icon=":material/open_in_new:")
        else:
            task, done, total = job.progress
            st.progress(min(done / max(total, 1), 1.0), plain(task))
        st.button("Stop the sample", on_click=job.cancel)
