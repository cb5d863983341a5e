"""CSV and TSV."""

import csv
import io
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from limeade_core.errors import LimeadeError
from limeade_core.ingest import limits, tables
from limeade_core.ingest.source import Batches, Source
from limeade_core.spreadsheet import unescaped

BLOCK = 2**24
csv.field_size_limit(limits.LINE)


def _layout(head: str, mapping: Mapping[str, str]) -> tuple[int, int, str, list[str]]:
    """The count of known names in the header, the lines down to its end, the separator and the header."""
    found = []
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True)
        top = [(row, reader.line_num) for row in islice(reader, tables.ABOVE_HEADER)] or [([], 0)]
        known, number = tables.find_header((row for row, _ in top), mapping)
        found.append((known, top[number][1], separator, top[number][0]))
    return max(found, key=lambda layout: (layout[0], len(layout[3])))


def has_header(head: str) -> bool:
    return _layout(head, {})[0] > 1


def read(source: Source, text: IO[str]) -> Batches:
    _, line, separator, header = _layout(text.read(2**20), source.options.mapping)
    names = tables.names(header)
    text.seek(0)
    for _ in range(line):
        source.block(text)
    yield pd.DataFrame(columns=names, dtype="str")
    while block := source.block(text, BLOCK):
        limits.check(line, 2 * limits.ROWS, "lines")
        frame = _regular(block, separator, names)
        if frame is None:
            frame, lines = _irregular(source, text, block, separator, names, line)
        else:
            lines = len(frame)
            frame.index += line + 1
        line += lines
        yield tables.data_rows(unescaped(frame) if "'" in block else frame)


def _regular(block: str, separator: str, names: list[str]) -> pd.DataFrame | None:
    """The usual block, with a whole row on each line, which Arrow reads ten times as fast."""
    well_quoted = rf'^(?:(?:"(?:[^"\n]|"")*"|[^"\n{separator}]*)(?:[\n{separator}]|$))*$'
    if '"' in block and not pc.match_substring_regex(pa.scalar(block), well_quoted).as_py():
        return None
    with suppress(pa.ArrowInvalid):
        return arrow_csv.read_csv(
            pa.py_buffer(block.encode()),
            arrow_csv.ReadOptions(column_names=names),
            arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
        ).to_pandas()
    return None


def _irregular(
    source: Source, text: IO[str], block: str, separator: str, names: list[str], above: int
) -> tuple[pd.DataFrame, int]:
    """A block with ragged rows or line breaks in cells, and its count of lines: its last row may run on."""
    lines = io.StringIO(block).readlines()

    def with_the_rest() -> Iterator[str]:
        yield from lines
        yield from iter(lambda: source.block(text), "")

    reader = csv.reader(with_the_rest(), delimiter=separator, skipinitialspace=True, strict=True)
    rows, width = {}, len(names)
    while (start := reader.line_num) < len(lines):
        try:
            row = next(reader)
        except csv.Error as error:
            if reader.line_num > start + 1 or lines[start].count('"') % 2:
                raise LimeadeError(
                    f"a quotation mark on line {above + start + 1} is never closed."
                ) from error
            row = _with_bare_quotes(lines[start], separator)
        if width == 1:
            row = [separator.join(row)] if '"' in lines[start] else [lines[start]]
        if any(cell.strip() for cell in row[width:]):
            source.unreadable(above + start + 1, f"it has {len(row)} cells, and the header has {width}")
        else:
            rows[above + start + 1] = row[:width] + [""] * (width - len(row))
    return pd.DataFrame(list(rows.values()), list(rows), names, "str"), reader.line_num


def _with_bare_quotes(line: str, separator: str) -> list[str]:
    """A line such as `"Smart" contracts,2020`, whose marks belong to its text."""
    cells = line.split(separator)
    if any(cell.count('"') % 2 for cell in cells):  # other marks do enclose a separator
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip()[1:-1] if cell.strip()[:1] == cell.strip()[-1:] == '"' else cell for cell in cells]
