"""The store's content in files that other programs, and `import_files`, read."""

import json
import re
from collections.abc import Sequence
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from bibtexparser import Library, write_string
from bibtexparser.model import Entry, Field
from rispy.writer import RisWriter

from limeade_core.errors import LimeadeError
from limeade_core.ingest.cells import joined
from limeade_core.ingest.receipt import quoted
from limeade_core.spreadsheet import to_csv
from limeade_core.store import Store, events, exporting, feeds
from limeade_core.store.history import fold

SCOPES = ("feed", "facet", "photo")
"""What participants did in a study leaves the store only when it is asked for by name."""
REFERENCE_FORMATS = ("ris", "bibtex")
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "%&#_$"}
    | {"\\": r"\textbackslash{}", "{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
    | {"~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
)


def papers(store: Store, liked_in: str | None = None) -> pa.Table:
    """Every paper, or those that one feed likes now."""
    if liked_in is None:
        return exporting.papers(store)
    _require_feed(store, liked_in, ["feed"])
    ratings = fold(events.of_feed(store, liked_in)).ratings
    return exporting.papers(store, [paper_id for paper_id, label in ratings.items() if label > 0])


def log(store: Store, feed_id: str | None = None, scopes: Sequence[str] = SCOPES) -> pa.Table:
    if feed_id is not None:
        _require_feed(store, feed_id, scopes)
    return exporting.events(store, scopes, feed_id)


def _require_feed(store: Store, feed_id: str, scopes: Sequence[Any]) -> None:
    if not any(feeds.exists(store, feed_id, scope=scope) for scope in scopes):
        raise LimeadeError(f"There is no feed {quoted(feed_id)}.")


def write(table: pa.Table, form: str, file: IO[bytes]) -> None:
    if form == "parquet":
        pq.write_table(table, file, compression="zstd")
        return
    if form in REFERENCE_FORMATS and "title" not in table.column_names:
        raise LimeadeError(f"Only papers can be written as {form}.")
    if form == "json":
        file.write(json.dumps(table.to_pylist(), default=str, ensure_ascii=False, indent=1).encode())
        return
    keys: set[str] = set()
    for start in range(0, len(table) or 1, 20_000):
        part = table.slice(start, 20_000)
        if form == "csv":
            text = to_csv(_flat(part), header=not start)
        elif form == "jsonl":
            text = "".join(
                json.dumps(row, default=str, ensure_ascii=False) + "\n" for row in part.to_pylist()
            )
        elif form == "ris":
            text = _Ris().formats([_ris(paper) for paper in part.to_pylist()])
        else:
            text = write_string(Library([_bibtex(paper, keys) for paper in part.to_pylist()]))
        file.write(text.encode())


def _flat(table: pa.Table) -> pd.DataFrame:
    lists = [field.name for field in table.schema if pa.types.is_list(field.type)]
    integers = {pa.int8(): pd.Int8Dtype(), pa.int32(): pd.Int32Dtype()}
    frame = table.drop_columns(lists).to_pandas(types_mapper=integers.get)
    for name in lists:
        values = table[name].to_pylist()
        if name == "vector":  # nine digits give the same 32 bits back
            frame[name] = [vector and f"[{' '.join(f'{x:.9g}' for x in vector)}]" for vector in values]
        else:
            frame[name] = [joined(value, people=name == "authors") for value in values]
    return frame[table.column_names]


class _Ris(RisWriter):
    def set_header(self, count: int) -> str:
        return ""


def _ris(paper: dict[str, Any]) -> dict[str, Any]:
    fields = {name: paper[name] for name in ("title", "authors", "year", "abstract", "doi")} | {
        "id": paper["paper_id"],
        "date": paper["published"] and f"{paper['published']:%Y/%m/%d}",
        "urls": paper["url"] and [paper["url"]],
        "keywords": paper["categories"],
    }
    return {"type_of_reference": "JOUR"} | {name: value for name, value in fields.items() if value}


def _latex(text: str) -> str:
    """Empty braces keep apart what would be read as one sign: a dash, a quotation mark or an HTML entity."""
    return re.sub(r"([-`'])(?=\1)|[!?](?=`)|&(?=\w+;)", r"\g<0>{}", text.translate(_LATEX))


def _bibtex(paper: dict[str, Any], keys: set[str]) -> Entry:
    key = re.sub(r"[^\w:./-]", "_", paper["paper_id"])
    while key in keys:
        key += "_"
    keys.add(key)
    authors = [_latex(name) for name in paper["authors"]]
    fields = {
        "title": _latex(paper["title"]),
        "author": " and ".join(f"{{{name}}}" if " and " in name else name for name in authors),
        "year": paper["year"],
        "abstract": _latex(paper["abstract"]),
        "keywords": _latex(", ".join(paper["categories"])),
        **{
            name: re.sub(r"[{}\\]", lambda m: f"%{ord(m[0]):X}", paper[name] or "") for name in ("doi", "url")
        },
    }
    return Entry("misc", key, [Field(name, str(value)) for name, value in fields.items() if value])
