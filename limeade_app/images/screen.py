"""A class of photos on a Streamlit page."""

from pathlib import Path

import streamlit as st

from limeade_app.components import Component
from limeade_app.images.easel import Easel
from limeade_core.images.album import Album
from limeade_core.images.learners import DefaultLearner
from limeade_core.images.lessons import LONGEST_NAME, Lesson, taught
from limeade_core.images.photos import Photos

FILES = ("base.css", "feed/feed.css", "feed/controls.js", "images/images.css", "images/images.js")
_EASEL = Component("images", *(Path(__file__).parents[1] / "components" / name for name in FILES))


@st.cache_resource(max_entries=2, show_spinner="Reading the photos' index")
def _learner(stamp: str, _album: Album) -> DefaultLearner:
    return DefaultLearner(Photos(_album))


def choose_class(album: Album) -> str | None:
    """The address is read once, and then follows the choice."""
    annotated = _learner(album.stamp(), album).photos.classes
    asked = st.session_state.setdefault("class", st.query_params.get("class", "")[:LONGEST_NAME] or None)
    name = st.selectbox(
        "Class",
        sorted({*taught(album.store), *annotated, *filter(None, [asked])}, key=str.casefold),
        None,
        key="class",
        accept_new_options=True,
        placeholder="Pick a class, or type a new one",
        label_visibility="collapsed",
        width=300,
    )
    st.query_params.from_dict({"class": name} if name else {})
    return name


def show_lesson(album: Album, name: str) -> None:
    learner, easel = _learner(album.stamp(), album), st.session_state.setdefault(f"easel-{name}", Easel())
    _EASEL.receive("images", lambda messages: easel.act(Lesson.open(learner, name), messages))
    _EASEL.show("images", easel.view(Lesson.open(learner, name)))
