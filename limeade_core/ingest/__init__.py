"""Reading people's files into a store."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa

from limeade_core.progress import Progress, silent
from limeade_core.store import Store, importing


@dataclass
class Receipt:
    file: str
    read: int
    added: int

    def __str__(self) -> str:
        return f"{self.file}: {self.read:,} rows read, {self.added:,} added"


def _read(path: Path) -> pa.Table:
    if path.suffix == ".parquet":
        frame = pd.read_parquet(path)
    elif path.suffix == ".jsonl":
        frame = pd.read_json(path, lines=True, dtype=False, convert_dates=False)
    else:
        frame = pd.read_csv(path, dtype=str, keep_default_na=False, na_values=[""])
    frame = frame.rename(columns={"id": "paper_id"}).assign(line=range(len(frame)))
    if "label" in frame:
        frame = frame.reindex(columns=["line", "feed_id", "paper_id", "term", "label", "time"])
        frame = frame.astype({"feed_id": "string", "paper_id": "string", "term": "string", "label": int})
        return pa.Table.from_pandas(frame.assign(time=pd.to_datetime(frame.time)), preserve_index=False)
    names = ["line", "paper_id", "title", "abstract", "year", "published", "authors", "categories"]
    frame = frame.reindex(columns=names).fillna({"title": "", "abstract": ""})
    frame["published"] = pd.to_datetime(frame.published)
    frame["year"] = pd.to_numeric(frame.year).fillna(frame.published.dt.year).astype("Int32")
    for name in ("authors", "categories"):
        frame[name] = [
            value.split("; ") if isinstance(value, str) else list(value) if hasattr(value, "__len__") else []
            for value in frame[name]
        ]
    return pa.Table.from_pandas(frame, preserve_index=False)


def import_files(store: Store, paths: Sequence[str | Path], *, progress: Progress = silent) -> list[Receipt]:
    tables = [(Path(path).name, _read(Path(path))) for path in paths]
    with store.write() as connection:
        return [
            Receipt(
                name,
                len(table),
                importing.add_events(connection, table, name)
                if "label" in table.column_names
                else importing.add_papers(connection, table),
            )
            for name, table in tables
        ]
