"""The set-up that every page calls first. A deep link on a fresh server skips app.py, so it cannot be there."""

import os
from dataclasses import dataclass

import streamlit as st

from limeade_app import DEFAULT_STORE
from limeade_app.widgets import working
from limeade_core.library import Library


@dataclass(frozen=True)
class Visit:
    library: Library
    can_edit: bool
    """False for a visitor, who may see results and aggregates but no raw events, and may change nothing."""


@st.cache_resource(show_spinner=False)
def _library(path: str) -> Library:
    return Library.open(path)


def open_page(title: str, *, needs_papers: bool = True, editors_only: bool = False) -> Visit:
    st.set_page_config(page_title=f"{title} · LIMEADE", layout="wide")
    st.title(title)
    with working():
        library = _library(os.environ.get("LIMEADE_STORE", DEFAULT_STORE))
    visit = Visit(library, can_edit=st.get_option("server.address") == "127.0.0.1")
    if editors_only and not visit.can_edit:
        st.info("This page is for editors.")
        st.stop()
    if library.generated:
        st.caption(
            ":material/science: Generated sample: the papers are made up and the readers are simulated."
        )
    if needs_papers and library.is_empty:
        st.info("This store has no papers yet. Add some with `limeade import`, or try `limeade demo`.")
        st.stop()
    return visit
