"""Uploading photos, and indexing them in the background."""

from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from limeade_app.jobs import Job
from limeade_app.widgets import plain, watch, working
from limeade_core.images.album import Album
from limeade_core.images.sources import SUFFIXES

MEGABYTES = 100
NAMED = 5  # skipped files


def upload(album: Album) -> None:
    round_ = st.session_state.setdefault("photo-round", 0)
    files = st.file_uploader(
        "Photos, with their COCO file if they have one",
        [*sorted(SUFFIXES), ".json"],
        accept_multiple_files=True,
        max_upload_size=MEGABYTES,
        key=f"photos-{round_}",
    )
    st.caption(
        "For a whole folder, run `limeade images import FOLDER`. The first import downloads ResNet-50."
    )
    if not st.button("Import", type="primary", icon=":material/upload:", disabled=not files):
        return
    with TemporaryDirectory() as folder, working() as progress:
        for number, file in enumerate(files):
            path = Path(folder, str(number), Path(file.name).name)  # two cameras can give one name
            path.parent.mkdir()
            path.write_bytes(file.getvalue())
        imported = album.add(folder, progress=progress)
    st.session_state.update({"photo-round": round_ + 1, "photo-receipt": imported})
    _job(album).start("images", "index")
    st.rerun()


def show_indexing(album: Album) -> None:
    """What came of an upload. While photos are being indexed, the page ends here."""
    job = _job(album)
    running = job.running
    if imported := st.session_state.get("photo-receipt"):
        st.success(imported.summary)
        for name, reason in imported.skipped[:NAMED]:
            st.warning(plain(f"Skipped {name}: {reason}"))
    if running:
        st.caption("The photos are being indexed. This goes on if you close the page.")
        watch(job)
        st.stop()
    st.session_state.pop("photo-receipt", None)
    if waiting := len(album.unindexed()):
        if job.error:
            st.error(plain(job.error))
        st.button(f"Index the waiting photos ({waiting:,})", on_click=job.start, args=("images", "index"))


def _job(album: Album) -> Job:
    return Job(album.store.path, "images")
