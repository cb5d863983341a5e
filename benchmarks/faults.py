"""Kills, and a full disk, during import, indexing, clicking and deleting. Fails if anything is lost."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import pandas as pd

from limeade_app.cli.base import print_frame
from limeade_core import Library, LimeadeError
from tests.data import faults
from tests.support import make_library

WORK = (faults.clicking, faults.deleting, faults.indexing, faults.importing)
SMALL_DISK = 200 * 10**6
ROOM = (0, 4, 16, 64, 256, 512, 1024, 2048)  # kB


def killed(store: Path, kills: int) -> list[dict]:
    rows, held, rng = [], faults.check(store, set(), faults.indexing, []), np.random.default_rng(0)
    for work in WORK:
        names: list[str] = []
        for kill, share in enumerate(rng.random(kills)):
            names += faults.kill_during(work, store, f"{work.__name__}-{kill}", share)
            held = faults.check(store, held, work, names)
        rows.append({"fault": "kill", "during": work.__name__, "times": kills, "acknowledged": len(names)})
    return rows


def filled(store: Path) -> list[dict]:
    """The disk is left with ever more room, so that each kind of work fails at several of its steps."""
    rows, held, ballast = [], faults.check(store, set(), faults.indexing, []), store.with_name("ballast")
    for work in WORK:
        names, failures = [], 0
        for room in ROOM:
            ballast.write_bytes(bytes(max(shutil.disk_usage(store).free - room * 1024, 0)))
            try:
                for number in range(5):
                    work(Library.open(store), name := f"{work.__name__}-{room}-{number}")
                    names.append(name)
            except (LimeadeError, OSError):
                failures += 1
            assert not Library.open(store).feeds().empty, "the store does not open while the disk is full"
            ballast.unlink()
            held = faults.check(store, held, work, names)
        rows.append(
            {"fault": "full disk", "during": work.__name__, "times": failures, "acknowledged": len(names)}
        )
    return rows


@click.command()
@click.option("--kills", default=34, help="For each kind of work.")
@click.option(
    "--small-disk",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder on a scratch file system of 50 to 200 MB, which will be filled.",
)
def main(kills: int, small_disk: Path | None) -> None:
    if small_disk and shutil.disk_usage(small_disk).total > SMALL_DISK:
        raise click.UsageError(f"{small_disk} is on a disk too large to be a scratch one.")
    with TemporaryDirectory() as folder:
        rows = killed(make_library(Path(folder, "store")).store.path, kills)
    if small_disk:
        with TemporaryDirectory(dir=small_disk) as folder:
            rows += filled(make_library(Path(folder, "store")).store.path)
    print_frame(pd.DataFrame(rows), "table")
    click.echo("Nothing acknowledged was lost, and the store opened and ranked after every fault.")


if __name__ == "__main__":
    main()
