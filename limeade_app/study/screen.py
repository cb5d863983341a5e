"""One participant's study on a Streamlit page."""

import os
from pathlib import Path

import streamlit as st

from limeade_app import DEFAULT_STORE
from limeade_app.components import Component
from limeade_app.facets.screen import FILES, SCRUTINY
from limeade_app.feed import show_feed
from limeade_app.study.booth import Booth
from limeade_core.library import Library
from limeade_core.seeds import digest
from simulations.studies import Participant

_STUDY = Component(
    "study",
    *SCRUTINY,
    *(FILES / "study" / name for name in ("study.css", "draft.js", "forms.js", "study.js")),
)


@st.cache_resource(show_spinner=False)
def _library() -> Library:
    return Library.open(Path(os.environ.get("LIMEADE_STORE", DEFAULT_STORE)))


def show_study() -> None:
    st.set_page_config(page_title="Study", page_icon="🍋")
    st.html(FILES / "study/page.css")
    secret = st.query_params.get("p", "")
    key = f"study-{digest(secret):x}"
    if not (booth := st.session_state.get(f"{key}-booth")):
        person = Participant.invited_by(_library(), secret)
        booth = st.session_state[f"{key}-booth"] = person and Booth(person)
    if booth:
        _STUDY.receive(key, booth.act)
        booth.person.refresh()
    if not booth or not booth.person.is_invited:
        st.info("This link opens no study. Check that you copied all of it, or ask the person who sent it.")
        return

    person, step = booth.person, booth.person.step
    with st.container(key="study"):
        _STUDY.show(key, booth.view())
    if step.kind == "curate":
        interface = person.conditions[step.part - 1].interface
        show_feed(
            person.feed(step.part),
            among=person.study.index.offered,
            explanations=interface != "ratings",
            thumbs=interface == "limeade",
            panel=False,
        )
