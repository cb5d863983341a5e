"""Stores of the real data, built once under the work folder."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pandas as pd

from limeade_app.cli.base import ProgressBar
from limeade_core import Library

data_option = click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
work_option = click.option(
    "--work", type=click.Path(path_type=Path), default="data/bench", help="Keeps the stores for next time."
)


def read_papers(data: Path, *collections: str) -> pd.DataFrame:
    files = [file for name in collections for file in sorted((data / name).glob("*.parquet"))]
    return pd.concat(map(pd.read_parquet, files), ignore_index=True)


def add(library: Library, papers: pd.DataFrame, encoder: str | None, *, index: bool = True) -> None:
    with TemporaryDirectory() as folder:
        papers.to_parquet(file := Path(folder, "papers.parquet"))
        library.import_files([file], encoder=encoder, index=index)


def reviews(data: Path, work: Path) -> Library:
    library = Library.open(work / "reviews", progress=ProgressBar())
    if library.is_empty:
        library.import_files([data / "reviews/papers.parquet", data / "reviews/events.csv"])
    return library


def sample(data: Path, work: Path, collection: str) -> Library:
    """6,000 papers, with the default encoder."""
    library = Library.open(work / collection, progress=ProgressBar())
    if library.is_empty:
        add(library, read_papers(data, collection).sample(6_000, random_state=0), None)
    return library
