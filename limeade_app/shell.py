"""The set-up and guard that every page calls first, since a deep link on a fresh server skips app.py."""

import os
from dataclasses import dataclass
from typing import NoReturn

import streamlit as st
from streamlit.runtime.pages_manager import PagesManager

from limeade_app import DEFAULT_STORE, GENERATED, access
from limeade_app.jobs import Job
from limeade_app.widgets import offer_lsa, plain, watch, working
from limeade_core.library import Library

# With the sidebar open, Streamlit's header holds only its menu, so the page can start beneath it.
STYLE = """<style>
[data-testid="stMainBlockContainer"] {
  padding: var(--page-top, 3.75rem) clamp(1rem, 3vw, 3rem) 3rem; max-width: 90rem; }
[data-testid="stMainBlockContainer"] h1 { padding: 0 0 0.75rem; }
.stApp:has([data-testid="stSidebar"][data-collapsed="false"]) { --page-top: 1.25rem;
  [data-testid="stHeader"] { background: none; left: auto; width: auto; } }
</style>"""


@dataclass(frozen=True)
class Visit:
    library: Library
    can_edit: bool
    """False for a visitor, who may see results and aggregates but no raw events, and may change nothing."""


@st.cache_resource(show_spinner=False)
def _library(path: str) -> Library:
    return Library.open(path)


def open_page(title: str, *, needs_papers: bool = True, editors_only: bool = False) -> Visit:
    if PagesManager.uses_pages_directory:
        # That deep link: go round by app.py, or the sidebar would list the folder's file names.
        PagesManager.uses_pages_directory = False
        st.rerun()
    st.set_page_config(page_title=f"{title} · LIMEADE", page_icon="🍋", layout="wide")
    st.html(STYLE)
    st.title(title, anchor=False)
    if access.is_misdirected():
        _stop(
            "This dashboard is private. To reach it under another name, start it with `limeade app --share`."
        )
    can_edit = access.can_edit()
    access.show_account(can_edit)
    if editors_only and not can_edit:
        _stop("This page is for editors. This view is read-only.")
    with working():
        visit = Visit(_library(os.environ.get("LIMEADE_STORE", DEFAULT_STORE)), can_edit)
        if visit.library.generated:
            st.caption(f":material/science: {GENERATED}")
        if needs_papers:
            _wait_for_papers(visit)
    return visit


def _wait_for_papers(visit: Visit) -> None:
    library = visit.library
    if not library.is_empty and not library.needs_indexing:
        st.session_state.pop("indexing", None)
        return
    if not visit.can_edit:
        _stop("There is nothing to show until an editor has added papers and they are indexed.")
    if library.is_empty:
        from limeade_app import start

        start.show(visit)
    else:
        _index(Job(library.store.path, "index"))
    st.stop()


def _index(job: Job) -> None:
    """In a child process, since an encoder would slow every rerun. After a failure it waits to be asked."""
    if "indexing" in st.session_state and not job.running:
        st.error(plain(job.error or "Indexing stopped before its end."))
        st.button("Try again", on_click=st.session_state.pop, args=("indexing",))
        offer_lsa(job)
        return
    st.session_state["indexing"] = True
    job.start("index")
    st.caption("New papers are being indexed. This goes on if you close the page.")
    watch(job, can_cancel=False)


def _stop(message: str) -> NoReturn:
    st.info(message)
    st.stop()
