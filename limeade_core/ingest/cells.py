"""Cells as text and as lists, however they were typed."""

import ast
import json
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pandas as pd

from limeade_core.ingest.columns import Columns

MISSING = frozenset(["", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "nan", "NaN", "NaT", "\\N", "-"])
"""How programs write a blank. A title is never taken for one."""
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\ufeff\ud800-\udfff]")


def text(cell: Any) -> str:
    if not isinstance(cell, str):
        if isinstance(cell, list):
            return text(" ".join(map(text, cell)))
        if isinstance(cell, dict):
            return text(
                cell.get("name") or cell.get("display_name") or [cell.get("given"), cell.get("family")]
            )
        return "" if pd.isna(cell) else str(cell)
    if "  " in cell or not cell.isprintable():
        cell = " ".join(_UNPRINTABLE.sub("", cell).split())
    return unicodedata.normalize("NFC", cell.strip())


def items(cell: Any, *, people: bool = False) -> list[str]:
    if not isinstance(cell, list):
        cell = _split(text(cell), people)
    return [item for item in map(text, cell) if item]


def _split(cell: str, people: bool) -> list[Any]:
    if cell.startswith("[") and cell.endswith("]"):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return list(parse(cell))
    if cell in MISSING:
        return []
    if ";" in cell or "|" in cell:
        return cell.split(";" if ";" in cell else "|")
    if not people:
        is_arxiv = re.fullmatch(r"([a-z]+[.-][a-zA-Z.-]+( |$))+", cell)
        return cell.split(" " if is_arxiv else ",")
    # Commas part "A. Smith, B. Jones", and not "Smith, Ann".
    names = [(name, [part.strip() for part in name.split(",")]) for name in re.split(r",? and ", cell)]
    return [part for name, parts in names for part in (parts if all(" " in p for p in parts) else [name])]


def joined(values: list[str], *, people: bool = False) -> str:
    """One cell that `items` reads back."""
    plain = "; ".join(values)
    return plain if items(plain, people=people) == values else json.dumps(values, ensure_ascii=False)


def select(batch: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """The batch under the names of fields."""
    fields = {}
    for name, (first, *others) in columns.items():
        cells = batch[first]
        for other in others:
            blank = cells.isna() | (cells == "")
            cells = cells.astype(object).mask(blank, batch[other]) if blank.any() else cells
        fields[name] = cells
    return pd.DataFrame(fields, index=batch.index)


def each_distinct(cells: pd.Series, convert: Callable[[str], Any], dtype: str) -> pd.Series:
    """A million labels or feeds have few spellings, so Python sees each once."""
    codes, distinct = pd.factorize(cells)
    return pd.Series(pd.array([convert(cell) for cell in distinct], dtype).take(codes), cells.index)


def strings(cells: pd.Series) -> pd.Series:
    """As text, with a blank for what is missing."""
    return (cells.map(text).astype("str") if cells.dtype == object else cells).fillna("")
