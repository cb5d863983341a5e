"""Receipts, exports and deleting a feed, on the Data page."""

import io

import pandas as pd
import streamlit as st

from limeade_app.widgets import plain, table, working
from limeade_core.ingest import Receipt, export
from limeade_core.library import Library

EXTENSIONS = {"csv": "csv", "parquet": "parquet", "ris": "ris", "bibtex": "bib"}
NAMES = {"csv": "CSV", "parquet": "Parquet", "ris": "RIS", "bibtex": "BibTeX"}


def receipts(found: list[Receipt]) -> None:
    st.subheader("Receipt", anchor=False)
    st.text("\n".join(receipt.summary for receipt in found))
    rejected = [(each.file, f"{each.unit} {line}", why) for each in found for line, why in each.rejections]
    if rejected:
        st.warning(
            "These rows were left out. Mend them and import the file again: the rest will not be doubled."
        )
        table(pd.DataFrame(rejected, columns=["file", "where", "reason"]), "rejected")


def exports(library: Library, feeds: list[str]) -> None:
    feed = st.selectbox("Feed", feeds, None, placeholder="All feeds and all papers", width=400)
    if library.generated:
        st.caption("These files hold generated data.")
    for what, forms in (("papers", list(NAMES)), ("events", ["csv", "parquet"])):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown("Liked papers" if feed and what == "papers" else what.title(), width=110)
            for form in forms:
                _download(library, what, feed, form)
    st.caption("`limeade backup FOLDER` copies the whole store, with its index and saved runs.")


def _download(library: Library, what: str, feed: str | None, form: str) -> None:
    def content() -> bytes:
        file = io.BytesIO()
        export.write((export.papers if what == "papers" else export.log)(library.store, feed), form, file)
        return (
            b"\xef\xbb\xbf" if form == "csv" else b""
        ) + file.getvalue()  # the mark tells Excel it is UTF-8

    name = f"{'generated-' if library.generated else ''}{what}.{EXTENSIONS[form]}"
    st.download_button(
        NAMES[form], content, name, key=f"export-{what}-{form}", icon=":material/download:", on_click="ignore"
    )


def deletion(library: Library, feeds: list[str]) -> None:
    if deleted := st.session_state.pop("deleted", None):
        st.success(f"Deleted {plain(deleted)}.")
    feed = st.selectbox("Feed to delete", feeds, None, placeholder="Choose a feed", width=400)
    if feed is None:
        return
    sure = st.checkbox(
        "Its events, and the saved runs that name it, cannot be brought back", key=f"sure-{feed}"
    )
    if st.button("Delete for good", icon=":material/delete:", disabled=not sure) and sure:
        with working(), st.spinner("Rewriting the store"):
            library.delete_feed(feed)
        st.session_state["deleted"] = feed
        st.rerun()
