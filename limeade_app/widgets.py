"""Pieces that several pages show."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import streamlit as st

from limeade_app.jobs import Job
from limeade_core.errors import LimeadeError
from limeade_core.progress import Progress
from limeade_core.spreadsheet import to_csv

IN_URL: dict[str, Any] = {"bind": "query-params"}
"""Widget options that keep its value in the page's address."""


def plain(text: str) -> str:
    """Text that stays text where Streamlit reads Markdown: labels, captions and alerts."""
    # A word joiner after each mark also stops links and emoji, which Streamlit finds after unescaping.
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"\\[:@](?=\S)|(?<=www)\\\.|\\[-<>](?=\\[-<>=])", "\\g<0>\u2060", escaped)


def table(frame: pd.DataFrame, name: str, **options: Any) -> None:
    """A table with its download. Streamlit's own export is off, because it lets text become formulas."""
    fractions = {
        column: st.column_config.NumberColumn(format="%.3f") for column in frame.select_dtypes("float")
    }
    columns = fractions | options.pop("column_config", {})
    st.dataframe(frame, hide_index=True, column_config=columns, placeholder="", **options)
    st.download_button(
        "Download CSV",
        lambda: to_csv(frame).encode("utf-8-sig"),
        f"{name}.csv",
        "text/csv",
        key=f"download-{name}",
        icon=":material/download:",
        type="tertiary",
        on_click="ignore",
    )


@contextmanager
def working() -> Iterator[Progress]:
    """A progress bar while the block runs; bad input ends the page with its message."""
    slot = st.empty()

    def show(task: str, done: int, total: int) -> None:
        slot.progress(min(done / max(total, 1), 1.0), plain(task))

    try:
        yield show
    except LimeadeError as error:
        slot.error(plain(str(error)))
        st.stop()
    slot.empty()


@st.fragment(run_every=1)
def watch(job: Job, *, can_cancel: bool = True) -> None:
    """Show this while `job.running`. The whole page reruns when the job ends."""
    if not job.running:
        st.rerun()
    task, done, total = job.progress
    st.progress(
        min(done / max(total, 1), 1.0), plain(f"{task}: {done:,} of {total:,}" if total > 1 else task)
    )
    if can_cancel and st.button("Cancel", key=f"cancel-{job.name}"):
        job.cancel()
        st.rerun()


def offer_lsa(indexing: Job) -> None:
    if indexing.error:
        st.button(
            "Use LSA, which needs no download", on_click=indexing.start, args=("index", "--encoder=lsa")
        )
