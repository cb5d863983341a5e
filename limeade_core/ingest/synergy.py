"""Screening decisions of systematic reviews, through the package of SYNERGY's makers."""

import os
import re
import sys
import tempfile
from collections.abc import Sequence
from contextlib import chdir, redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from limeade_core.errors import LimeadeError
from limeade_core.ingest.importer import import_records, require_real
from limeade_core.ingest.json_records import openalex
from limeade_core.ingest.receipt import Receipt, quoted
from limeade_core.progress import Progress, silent
from limeade_core.store import Store

REVIEWS = ("Donners_2021", "Meijboom_2021", "Menon_2022", "Oud_2018", "Sep_2021", "van_der_Valk_2021")
TASK = "Fetching SYNERGY reviews"


def fetch_synergy(
    store: Store, names: Sequence[str] = REVIEWS, *, progress: Progress = silent
) -> list[Receipt]:
    """Each review becomes a feed that likes what its authors included."""
    require_real(store)
    if wrong := [name for name in names if not re.fullmatch(r"\w[\w-]*", name)]:
        raise LimeadeError(f"{quoted(wrong[0])} is not the name of a review, such as {REVIEWS[0]}.")
    os.environ.setdefault("SYNERGY_SET", "classic")  # the frozen release, with every screened paper
    receipts = []
    for done, name in enumerate(names):
        progress(TASK, done, len(names))
        with tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
            try:
                works = [
                    openalex(work) | {"label_included": label} for work, label in _review(name, folder).iter()
                ]
            except (OSError, BadZipFile, KeyError, StopIteration) as error:
                raise LimeadeError(
                    f"Could not get the SYNERGY review {name}: {str(error) or 'there is none of that name'}. "
                    "Check the name and the connection; the reviews before it are saved."
                ) from error
        receipts += import_records(store, name, works, feed=name)
    progress(TASK, len(names), len(names))
    return receipts


def _review(name: str, folder: str) -> Any:
    try:
        with chdir(folder):  # on import it leaves a cache in the working directory
            synergy = import_module("synergy_dataset")
    except ImportError as error:
        raise LimeadeError(
            "Fetching SYNERGY needs its makers' package: pip install synergy-dataset"
        ) from error
    import_module("requests_cache").uninstall_cache()
    if os.environ.get("SYNERGY_PATH"):
        return synergy.Dataset(name, Path(os.environ["SYNERGY_PATH"], name).expanduser())
    synergy.download_raw_subset(name, path=folder)
    return synergy.Dataset(name, next(Path(folder).rglob(name)))
