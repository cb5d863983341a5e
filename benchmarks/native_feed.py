"""The live feed's page made of native Streamlit buttons, for `benchmarks.click` to compare with.

It shows the same papers, terms, effect and plots from the same code, and stores the same events in one write.
"""

import streamlit as st

from limeade_app.charts.feed import live_tradeoff_spec
from limeade_app.feed.desk import Desk
from limeade_app.feed.views import Offer
from limeade_app.shell import open_page
from limeade_app.widgets import plain
from limeade_core.store.events import Event

library = open_page("Feed", editors_only=True).library
if "desk" not in st.session_state:
    st.session_state.desk = Desk(library.feed(st.query_params["feed"]), Offer(True, True, True, True))
desk: Desk = st.session_state.desk


def button(label: str, key: str, /, **message: object) -> None:
    st.button(label, key=key, on_click=lambda: desk.act([{"id": Event("undo").event_id, **message}]))


def marked(pieces: list[list]) -> str:
    return " ".join(f":green[{plain(text)}]" if is_term else plain(text) for text, is_term, _ in pieces)


views = desk.views()
view, panel = views.papers("", [], None), views.panel()
main, side = st.columns([2, 1])
with main:
    with st.container(horizontal=True):
        button("Undo", "undo", do="undo")
        button("Redo", "redo", do="redo")
        st.text_input("Term to give advice on")
    st.text(view["status"]["text"])
    for paper in view["papers"]:
        with st.container(border=True):
            st.markdown(
                f"**{marked(paper['title']).strip()}**\n\n{plain(paper['byline'])}\n\n{marked(paper['abstract'])}"
            )
            with st.container(horizontal=True):
                for term in paper["terms"]:
                    for label, sign in (("👍", 1), ("👎", -1)):
                        key = f"{paper['id']} {term['text']} {sign}"
                        button(label, key, do="advise", term=term["text"], label=sign, paper=paper["id"])
                    st.text(f"{term['text']} {term['size']:.3f}")
                for label, sign in (("More like this", 1), ("Less like this", -1)):
                    button(label, f"{paper['id']} {sign}", do="rate", paper=paper["id"], label=sign)
    st.text(f"Rated ({view['rated']})")
with side:
    st.vega_lite_chart(desk.trajectory.up_to(views.now), live_tradeoff_spec(), width="content")
    moves = panel["effect"]["rose"] + panel["effect"]["fell"]
    st.text("\n".join(f"{move['title']} {move['before']} → {move['after']}" for move in moves))
_ = library.is_empty  # as on the live page
