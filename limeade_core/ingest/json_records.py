"""JSON and JSON Lines, with arXiv's snapshot and OpenAlex works among them."""

import json
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from typing import IO, Any

from limeade_core.errors import LimeadeError
from limeade_core.ingest import columns, limits
from limeade_core.ingest.source import Records, Source

# Numbers stay as they were typed, or the id 2301.10000 would become 2301.1.
_decode = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False).decode
WRAPPERS = ("results", "data", "items", "records", "rows", "papers", "works", "events", "ratings")


def lines(source: Source, text: IO[str]) -> Records:
    for number, line in source.lines(text):
        limits.check(number, 2 * limits.ROWS, "lines")
        try:
            for record in _unwrapped(_decode(line)) if line.strip() else []:
                yield from _flat(source, number, record)
        except json.JSONDecodeError as error:
            source.unreadable(number, f"it is not JSON: {error.msg} at column {error.colno}")


def document(source: Source, text: str) -> Records:
    source.receipt.unit = "record"
    try:
        content = _decode(text)
    except json.JSONDecodeError as error:
        raise LimeadeError(
            f"line {error.lineno} is not JSON: {error.msg} at column {error.colno}."
        ) from error
    for number, record in enumerate(_unwrapped(content), 1):
        yield from _flat(source, number, record)


def _unwrapped(content: Any) -> list[Any]:
    """The records of a list, of a service's reply, or of pandas's columns."""
    if not isinstance(content, dict):
        return content if isinstance(content, list) else [content]
    for name in WRAPPERS:
        if isinstance(content.get(name), list):
            return content[name]
    if all(isinstance(cells, dict) for cells in content.values()) and columns.recognised(content, {}) > 1:
        rows = dict.fromkeys(row for cells in content.values() for row in cells)
        return [{name: cells.get(row) for name, cells in content.items()} for row in rows]
    return [content]


def _flat(source: Source, number: int, record: Any) -> Iterator[tuple[int, dict[str, Any]]]:
    if not isinstance(record, dict):
        source.unreadable(number, "it is not a JSON object")
        return
    try:
        if "abstract_inverted_index" in record or "authorships" in record:
            record = record | openalex(record)
        elif "authors_parsed" in record:
            record = record | _snapshot(record)
    except (AttributeError, KeyError, TypeError, ValueError, IndexError):
        source.unreadable(number, "its authors, versions or inverted abstract are malformed")
        return
    flat = {}
    for name, value in record.items():
        if not isinstance(value, dict):
            flat[name] = value
        elif name == "detail":
            flat[name] = json.dumps(value)
        elif "inverted" not in name and len(value) < 100:
            flat |= {f"{name}.{inner}": cell for inner, cell in value.items()}
    yield number, flat


def openalex(work: dict[str, Any]) -> dict[str, Any]:
    inverted = work.get("abstract_inverted_index_cleaned") or work.get("abstract_inverted_index") or {}
    words = sorted((int(place), word) for word, places in inverted.items() for place in places)
    subjects = work.get("topics") or [c for c in work.get("concepts") or [] if int(c.get("level", 0)) < 2]
    return {
        "id": (work.get("id") or "").removeprefix("https://openalex.org/"),
        "title": work.get("title") or work.get("display_name"),
        "abstract": " ".join(word for _, word in words) or work.get("abstract"),
        "authors": [
            (entry.get("author") or {}).get("display_name") for entry in work.get("authorships") or []
        ],
        "categories": [subject.get("display_name") for subject in subjects],
        **{name: work.get(name) for name in ("doi", "publication_year", "publication_date")},
    }


def _snapshot(paper: dict[str, Any]) -> dict[str, Any]:
    # The general parser of dates would take as long as all the rest.
    created = parsedate_to_datetime(paper["versions"][0]["created"]) if paper.get("versions") else None
    return {
        "authors": [" ".join([first, last, *rest]) for last, first, *rest in paper["authors_parsed"] or []],
        "published": created and created.date().isoformat(),
    }
