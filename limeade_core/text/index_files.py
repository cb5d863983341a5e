"""An index on disk: a folder of memory-mapped files, swapped in by rewriting one small manifest."""

import json
import shutil
import zlib
from dataclasses import asdict
from pathlib import Path
from uuid import uuid4

import numpy as np
import pyarrow as pa

from limeade_core.text.index import About, Index


def manifest(store: Path) -> str:
    """Changes whenever the index does."""
    file = store / "index" / "current.json"
    return file.read_text("ascii", "replace") if file.exists() else ""


def load(store: Path) -> Index | None:
    """None if the index is missing or damaged."""
    try:
        current = json.loads(manifest(store))
        folder = store / "index" / current["folder"]
        return (
            _open(folder, About(**current["about"])) if _checksums(folder) == current["checksums"] else None
        )
    except (OSError, ValueError, KeyError, TypeError):
        return None


def save(store: Path, index: Index) -> Index:
    """The caller holds the index lock. Returns the same index, read from its files."""
    folder = store / "index" / uuid4().hex
    folder.mkdir(parents=True)
    try:
        for name, array in index.arrays.items():
            np.save(folder / name, array)
        with pa.ipc.new_file(folder / "papers.arrow", index.papers.schema) as file:
            file.write_table(index.papers)
        draft = folder.with_name("next.json")
        current = {"folder": folder.name, "about": asdict(index.about), "checksums": _checksums(folder)}
        draft.write_text(json.dumps(current))
        draft.replace(folder.with_name("current.json"))
    except OSError:
        shutil.rmtree(folder)  # a full disk gets its room back
        raise
    for other in folder.parent.glob("*/"):
        if other != folder:
            shutil.rmtree(other, ignore_errors=True)  # whoever has its files mapped keeps them
    return _open(folder, index.about)


def _open(folder: Path, about: About) -> Index:
    arrays = {file.stem: np.asarray(np.load(file, mmap_mode="r")) for file in folder.glob("*.npy")}
    return Index(about, pa.ipc.open_file(pa.memory_map(str(folder / "papers.arrow"))).read_all(), arrays)


def _checksums(folder: Path) -> dict[str, int]:
    return {file.name: zlib.crc32(np.memmap(file, mode="r").data) for file in folder.iterdir()}
