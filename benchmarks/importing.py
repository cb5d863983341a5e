"""Importing a generated log, against DuckDB's bare `read_csv` of the same file into a table."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import duckdb
import numpy as np
import pandas as pd

from limeade_app.cli.base import print_frame
from limeade_core import Library


def make_log(paper_ids: pd.Series, events: int) -> pd.DataFrame:
    """A hundred events a feed over a year, in time order; one in twenty is a thumb on a term."""
    rng = np.random.default_rng(0)
    is_advice = rng.random(events) < 0.05
    seconds = np.sort(rng.integers(0, 365 * 86400, events))
    return pd.DataFrame(
        {
            "feed_id": "reader-" + pd.Series(rng.integers(0, events // 100, events)).astype(str),
            "paper_id": paper_ids.sample(events, replace=True, random_state=0, ignore_index=True).mask(
                is_advice
            ),
            "term": pd.Series(rng.choice(["agents", "fairness", "graph neural"], events)).where(is_advice),
            "label": rng.choice([1, -1], events),
            "time": np.datetime64("2025-01-01") + seconds.astype("timedelta64[s]"),
        }
    )


def read_csv(log: Path, database: Path) -> None:
    with duckdb.connect(database) as connection:
        connection.execute("CREATE TABLE events AS FROM read_csv(?)", [str(log)])


def timed(work: Callable[..., object], *arguments: object, **options: object) -> dict[str, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    work(*arguments, **options)
    return {"seconds": time.perf_counter() - wall, "cpu_seconds": time.process_time() - cpu}


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--work", type=click.Path(path_type=Path), default="data/bench")
@click.option("--events", default=1_000_000)
@click.option("--repeats", default=5)
def main(data: Path, work: Path, events: int, repeats: int) -> None:
    files, log = sorted(data.glob("arxiv/*.parquet")), work / f"log-{events}.csv"
    papers = Library.open(work / "arxiv-unindexed")
    if papers.is_empty:
        papers.import_files(files, index=False)
    if not log.exists():
        make_log(pd.read_parquet(files, columns=["paper_id"]).paper_id, events).to_csv(log, index=False)
    rows = []
    for _ in range(repeats):
        with TemporaryDirectory(dir=work) as folder:
            library = Library.open(shutil.copytree(papers.store.path, Path(folder, "store")))
            rows.append({"step": "read_csv", **timed(read_csv, log, Path(folder, "bare.duckdb"))})
            for step in ("import", "import again"):
                rows.append({"step": step, **timed(library.import_files, [log], index=False)})
            assert library.feeds()[["ratings", "thumbs"]].sum(axis=None) == events
    table = pd.DataFrame(rows).groupby("step", sort=False).median()
    table = table.join((table / table.loc["read_csv"]).add_suffix("_ratio"))
    click.echo(f"{events:,} generated events, {log.stat().st_size / 1e6:.0f} MB; medians of {repeats}")
    print_frame(table.reset_index(), "table")


if __name__ == "__main__":
    main()
