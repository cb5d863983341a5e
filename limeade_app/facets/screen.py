"""Facets on a Streamlit page."""

from pathlib import Path

import streamlit as st

from limeade_app.components import Component
from limeade_app.facets.browser import Browser
from limeade_core.facets import Facets

FILES = Path(__file__).parents[1] / "components"
SCRUTINY = [
    FILES / name
    for name in ("base.css", "feed/feed.css", "feed/controls.js", "facets/facets.css", "facets/scrutiny.js")
]
"""What draws confidence bars and highlighted sentences."""
_BROWSER = Component("facets", *SCRUTINY, FILES / "facets/browser.js")


def show_facets(facets: Facets, *, can_edit: bool) -> None:
    """The address is read once, and then follows the clicks."""
    if "facets" not in st.session_state or "facet-browser" not in st.session_state:
        st.session_state["facet-browser"] = Browser(list(dict.fromkeys(st.query_params.get_all("value"))))
        st.session_state["facet-browser"].look({"page": 1} | st.query_params.to_dict())
    browser = st.session_state["facet-browser"]
    _BROWSER.receive("facets", lambda messages: browser.act(facets, messages, can_edit=can_edit))
    _BROWSER.show("facets", browser.view(facets, can_edit=can_edit))
    st.query_params.from_dict(browser.query)
