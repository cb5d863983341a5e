"""Teach a photo classifier with labels, and with thumbs on superpixels."""

import streamlit as st

from limeade_app.images import adding
from limeade_app.images.screen import choose_class, show_lesson
from limeade_app.shell import open_page
from limeade_app.widgets import working
from limeade_core.images import generated
from limeade_core.images.album import Album

own = Album(open_page("Images", needs_papers=False, editors_only=True).library.store)
with st.container(key="photo-news"):
    adding.show_indexing(own)

if not (album := own if own.shards() else generated.beside(own)):
    st.subheader("This store has no indexed photos yet", anchor=False)
    st.write("Bring your own, or try a small generated set of drawings, which needs no download.")
    if st.button("Try the generated photos", icon=":material/science:"):
        with working() as progress:
            generated.build(own, progress=progress)
        st.rerun()
    adding.upload(own)
    st.stop()

with st.container(horizontal=True, vertical_alignment="center"):
    name = choose_class(album)
    with st.popover("Add photos", icon=":material/upload:"):
        adding.upload(own)
    if generated.holds(album):
        st.caption(f":material/science: {generated.LABEL}")
if name:
    with working():
        show_lesson(album, name)
else:
    st.info(
        "Pick a class or name your own. Label a photo that shows it and one that does not, "
        "then click the superpixels that speak for or against it."
    )
