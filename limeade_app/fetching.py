"""Forms that start `limeade fetch` in the background."""

from importlib.util import find_spec

import streamlit as st

from limeade_app.jobs import Job
from limeade_app.uploading import choose_encoder
from limeade_core.ingest.arxiv import FIRST_FETCH
from limeade_core.ingest.synergy import REVIEWS
from limeade_core.library import Library

CATEGORIES = ["cs.AI", "cs.CL", "cs.CV", "cs.CY", "cs.HC", "cs.IR", "cs.LG", "cs.RO", "cs.SE", "stat.ML"]


def job(library: Library) -> Job:
    return Job(library.store.path, "fetch")


def arxiv(library: Library) -> bool:
    """Whether a fetch was started."""
    st.caption(
        f"A search brings its newest {FIRST_FETCH:,} papers the first time, and after that what is new."
    )
    with st.form("arxiv", border=False):
        with st.container(horizontal=True):
            categories = st.multiselect("Categories", CATEGORIES, accept_new_options=True)
            query = st.text_input("Words", placeholder='fairness "machine translation"')
            since = st.date_input(
                "Or everything since", None, min_value="1991-01-01", max_value="today", width=180
            )
        missing = st.checkbox("Also the arXiv papers that logs name and the store lacks")
        arguments = [f"--category={name}" for name in categories] + [f"--query={query}"]
        arguments += [f"--since={since}"] * bool(since) + ["--missing"] * missing
        lack = "" if categories or query.strip() or missing else "Choose a category, or type some words."
        return _submit(library, "arxiv", "Fetch from arXiv", arguments, lack)


def synergy(library: Library) -> bool:
    st.caption(
        "Real decisions from systematic reviews. Each review becomes a feed that likes what it included."
    )
    if not find_spec("synergy_dataset"):
        st.info("This needs its makers' package: `pip install synergy-dataset`")
        return False
    with st.form("synergy", border=False):
        names = st.multiselect("Reviews", REVIEWS, REVIEWS, accept_new_options=True)
        return _submit(
            library, "synergy", "Fetch from SYNERGY", ["--", *names], "" if names else "Choose a review."
        )


def _submit(library: Library, service: str, label: str, arguments: list[str], lack: str) -> bool:
    encoder = choose_encoder(library, f"{service}-encoder")
    if not st.form_submit_button(
        label, type="primary", icon=":material/download:", disabled=job(library).running
    ):
        return False
    if lack:
        st.warning(lack)
        return False
    job(library).start("fetch", service, "--no-index", *[f"--encoder={encoder}"] * bool(encoder), *arguments)
    return True
