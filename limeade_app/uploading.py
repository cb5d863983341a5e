"""Upload, preview, column mapping and import."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from limeade_app.widgets import plain, working
from limeade_core.errors import LimeadeError
from limeade_core.ingest import Options, Receipt, columns
from limeade_core.ingest.options import pairs
from limeade_core.ingest.preview import preview
from limeade_core.library import Library

MEGABYTES = 1000
ENCODERS = {
    None: "MiniLM, or the papers' own vectors: the best ranking",
    "lsa": "LSA: seconds, and no download",
}
_preview = st.cache_data(max_entries=20, ttl=600, show_spinner="Reading")(preview)


def choose_encoder(library: Library, key: str) -> str | None:
    """Asked only of a store that has none yet."""
    if not library.is_empty:
        return None
    return st.radio("Encoder", list(ENCODERS), format_func=ENCODERS.__getitem__, key=key, horizontal=True)


def upload(library: Library) -> list[Receipt] | None:
    """The receipts, in the run in which files were imported."""
    round_ = st.session_state.setdefault("upload-round", 0)
    files = st.file_uploader(
        "Papers or logs: CSV, TSV, xlsx, Parquet, JSON, JSON Lines, RIS, BibTeX or PubMed text",
        accept_multiple_files=True,
        max_upload_size=MEGABYTES,
        key=f"upload-{round_}",
    )
    if not files and (files := st.session_state.get("upload-kept", [])):
        st.caption("The last files are kept, so that you can import them again with other options.")
    if not files:
        st.session_state.pop("upload-folder", None)  # which deletes it
        st.caption("A log has `feed_id`, `label`, and `paper_id` or `term`. Other names can be mapped here.")
        return None
    paths = [_on_disk(file) for file in files]
    each = [_ask(path, file.file_id, len(files) < 3) for path, file in zip(paths, files, strict=True)]
    encoder = choose_encoder(library, "upload-encoder")
    outcome = st.container()  # above the button, where it is in view
    if not st.button("Import", type="primary", icon=":material/upload:"):
        return None
    with outcome, working() as progress:
        receipts = library.import_files(paths, encoder=encoder, index=False, progress=progress, each=each)
    st.session_state["upload-round"] += 1
    st.session_state["upload-kept"] = files if any(receipt.rejections for receipt in receipts) else []
    return receipts


def _on_disk(file: UploadedFile) -> Path:
    if "upload-folder" not in st.session_state:
        st.session_state["upload-folder"] = tempfile.TemporaryDirectory()
    name = Path(file.name).name.strip(".")[-80:] or "upload"
    path = Path(st.session_state["upload-folder"].name, file.file_id, name)
    if not path.exists():
        path.parent.mkdir()
        with path.open("wb") as copy:
            shutil.copyfileobj(file, copy)
    return path


def _ask(path: Path, key: str, expanded: bool) -> Options:
    with st.expander(plain(path.name), expanded, icon=":material/description:"):
        above = st.container()
        with working():
            options = _options(key)
        with above:
            try:
                found = _preview(path, options.sheet)
            except LimeadeError as error:
                st.warning(plain(str(error)))
                return options
            used = [names[0] for names in columns.guess(found, {}).values()]
            narrow = dict.fromkeys(found, st.column_config.Column(width=160))
            st.dataframe(found[list(dict.fromkeys([*used, *found]))], hide_index=True, column_config=narrow)
            return replace(options, mapping=_mapping(list(found), key))


def _mapping(headers: list[str], key: str) -> dict[str, str]:
    """Only what the person changed, so that the rest is read just as the command line reads it."""
    chosen = st.session_state.setdefault(f"mapping-{key}", {})
    found = columns.guess(headers, chosen)

    def choose(name: str, widget: str) -> None:
        chosen[name] = st.session_state[widget] or ""

    kinds = ["papers"] * columns.has_papers(found) + ["a log"] * ("label" in found or "feed_id" in found)
    said = (
        f"Read as {' and '.join(kinds)}." if kinds else "Choose the title of papers, or the label of a log."
    )
    st.caption(f"{said} Below is the column of each field (`--map`).")
    with st.container(horizontal=True):
        for name in columns.FIELDS if "papers" in kinds else (*columns.LOG_FIELDS, "title", "abstract"):
            if name != "aliases":
                widget = f"map-{key}-{name}"
                st.session_state[widget] = found.get(name, [None])[0]
                st.selectbox(
                    name,
                    headers,
                    None,
                    key=widget,
                    on_change=choose,
                    args=(name, widget),
                    placeholder="none",
                    width=160,
                )
    return dict(chosen)


def _options(key: str) -> Options:
    with st.popover("Options", icon=":material/tune:"):
        feed = st.text_input("Feed of rows that name none (`--feed`)", key=f"feed-{key}", max_chars=200)
        threshold = st.number_input(
            "Lowest like on a scale (`--threshold`)", value=None, key=f"threshold-{key}"
        )
        labels = st.text_input(
            "What labels mean (`--labels`)",
            key=f"labels-{key}",
            placeholder="save=like, hide=dislike, 0=none",
        )
        order: Any = st.segmented_control(
            "Dates like 03/04/2024 (`--date-order`)", ["day-first", "month-first"], key=f"order-{key}"
        )
        sheet = st.text_input("Sheet of a workbook (`--sheet`)", key=f"sheet-{key}")
        all_liked = st.checkbox("Every row is a like (`--all-liked`)", key=f"liked-{key}")
        overwrite = st.checkbox("Replace other papers of the same id (`--overwrite`)", key=f"overwrite-{key}")
        replaces = st.checkbox("Replace the earlier log of this name (`--replace`)", key=f"replace-{key}")
    return Options(
        feed=feed.strip() or None,
        threshold=threshold,
        labels=pairs(labels),
        date_order=order,
        sheet=sheet or None,
        all_liked=all_liked,
        overwrite=overwrite,
        replace=replaces,
    )
