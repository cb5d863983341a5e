"""Parquet and workbooks, and what all tables share: finding the header."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import islice
from typing import Any
from zipfile import ZipFile, is_zipfile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from limeade_core.errors import LimeadeError
from limeade_core.ingest import columns, limits
from limeade_core.ingest.receipt import quoted
from limeade_core.ingest.source import BATCH, Batches, Source

ABOVE_HEADER = 50


def find_header(rows: Iterable[Sequence[str]], mapping: Mapping[str, str]) -> tuple[int, int]:
    """The count of known names in the likeliest header, and its row. Titles and notes may stand above it."""
    top = list(islice(rows, ABOVE_HEADER))
    ranks = [(columns.recognised(row, mapping), sum(bool(cell.strip()) for cell in row[:3])) for row in top]
    known = max(ranks, default=(0, 0))[0]
    # Among rows with known names the first is the header, and the rest are data that happen to hold one.
    number = max(range(len(top)), key=lambda n: (ranks[n][0], 0 if known else ranks[n][1]), default=0)
    return known, number


def names(header: Sequence[str]) -> list[str]:
    """Distinct, and still spelt alike, so that a repeated name is refused only if it is used."""
    seen: list[str] = []
    limits.check(len(header), 20_000, "columns")
    for cell in header:
        name = " ".join(cell.split()) or f"column {len(seen) + 1}"
        while name in seen:
            name += "."
        seen.append(name)
    return seen


def data_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """Without empty rows, or the header again where files were joined."""
    first = frame.iloc[:, 0].str.strip("\ufeff \t\xa0")
    empty, repeated = frame[first == ""], frame[first == frame.columns[0]]
    for name in frame.columns[1:]:
        empty = empty[empty[name].str.strip() == ""]
        repeated = repeated[repeated[name].str.strip() == name]
    dropped = empty.index.union(repeated.index)
    return frame.drop(dropped) if len(dropped) else frame


def parquet(source: Source) -> Batches:
    source.receipt.unit = "row"
    file = pq.ParquetFile(source.file)
    limits.check(file.metadata.num_rows, limits.ROWS, "rows")
    batches = file.iter_batches(BATCH) if file.metadata.num_rows else [file.schema_arrow.empty_table()]
    for number, batch in enumerate(batches):
        source.characters += batch.nbytes
        limits.check(source.characters, limits.STREAMED_BYTES, "bytes")
        table = pa.table(batch).flatten()
        cells = [_parquet_cells(column) for column in table.columns]
        frame = pd.DataFrame(dict(zip(names(table.column_names), cells, strict=True)))
        yield frame.set_axis(frame.index + number * BATCH + 1)


def _parquet_cells(column: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_floating(column.type):
        return pd.Series(map(_text, column.to_pylist()), dtype="str")
    try:
        return column.cast(pa.large_string()).to_pandas()
    except pa.ArrowException:  # lists, and bytes that are not text
        return pd.Series(column.to_pylist(), dtype=object)


def workbook(source: Source) -> Batches:
    source.receipt.unit = "row"
    size = source.path.stat().st_size
    if is_zipfile(source.file):
        members = ZipFile(source.file).infolist()
        size = sum(member.file_size for member in members)
        if not any(member.filename.startswith(("xl/", "content.xml")) for member in members):
            raise LimeadeError("it is a zip archive and no workbook. Unpack it, and import the files in it.")
    limits.check(size, limits.WHOLE_BYTES, "bytes for this format")
    source.file.seek(0)
    book, wanted = CalamineWorkbook.from_filelike(source.file), source.options.sheet
    if wanted and wanted not in book.sheet_names:
        raise LimeadeError(
            f"it has no sheet {quoted(wanted)}, only {', '.join(map(quoted, book.sheet_names))}."
        )
    visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    sheets = {
        name: [list(map(_text, row)) for row in cells]
        for name in ([wanted] if wanted else visible)
        if (cells := book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False))
    }
    if not sheets:
        raise LimeadeError("it is empty.")
    headers = {name: find_header(rows, source.options.mapping) for name, rows in sheets.items()}
    best = max(headers, key=lambda name: headers[name][0])
    rivals = [name for name, (known, _) in headers.items() if known >= max(min(headers[best][0], 2), 1)]
    if len(rivals) > 1:
        raise LimeadeError(
            f"sheets {' and '.join(map(quoted, rivals))} each hold a table. Choose with --sheet."
        )
    rows, first = sheets[best], headers[best][1] + 1
    yield data_rows(
        pd.DataFrame(rows[first:], range(first + 1, len(rows) + 1), names(rows[first - 1]), "str")
    )


def _text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, date):
        return cell.isoformat()
    return "" if cell is None or cell != cell else str(cell)
