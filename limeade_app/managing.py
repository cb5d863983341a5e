"""Receipts, exports and deleting a feed, on the Data page."""

import io
from codecs import BOM_UTF8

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
        rows = pd.DataFrame(rejected, columns=["file", "where", "reason"])
        st.warning("Some rows were left out. Mend them, or change the options, and import the file again.")
        st.text("\n".join(f"{count:,} × {why}" for why, count in rows.reason.value_counts().head(5).items()))
        with st.expander("Every row that was left out"):
            table(rows, "rejected")


def _choose_feed(label: str, feeds: pd.DataFrame, placeholder: str) -> str | None:
    """A renamed feed is shown with its id, since two may have one name."""
    names = feeds.name.where(feeds.name == feeds.feed_id, feeds.name + " (" + feeds.feed_id + ")")
    shown = dict(zip(feeds.feed_id, names, strict=True))
    return st.selectbox(label, sorted(shown), None, shown.__getitem__, placeholder=placeholder, width=400)


def exports(library: Library, feeds: pd.DataFrame) -> None:
    feed = _choose_feed("Feed", feeds, "All feeds and all papers")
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
        return BOM_UTF8 * (form == "csv") + file.getvalue()  # the mark tells Excel it is UTF-8

    name = f"{'generated-' if library.generated else ''}{what}.{EXTENSIONS[form]}"
    st.download_button(
        NAMES[form], content, name, key=f"export-{what}-{form}", icon=":material/download:", on_click="ignore"
    )


def deletion(library: Library, feeds: pd.DataFrame) -> None:
    if deleted := st.session_state.pop("deleted", None):
        st.success(f"Deleted {plain(deleted)}.")
    feed = _choose_feed("Feed to delete", feeds, "Choose a feed")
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
