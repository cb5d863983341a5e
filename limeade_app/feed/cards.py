"""A paper as the browser draws it."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any
from urllib.parse import quote

import numpy as np

from limeade_core.text.index import Index

Span = tuple[int, int, int]


def card(index: Index, row: int, terms: Sequence[str], sentences: Sequence[Span] = ()) -> dict[str, Any]:
    """`terms` are marked in the text. `sentences` are (start, end, level) in the abstract."""
    (paper,) = index.records([row])
    title, abstract = paper["title"], paper["abstract"]
    text, start = f"{title}. {abstract}", len(title) + 2
    columns = [column for term in terms if (column := index.vocabulary.column(term)) is not None]
    marks = np.zeros((len(text), 2), int)
    for first, last, _ in index.vocabulary.spans(text, columns) if columns else []:
        marks[first:last, 0] = 1
    for first, last, level in sentences:
        marks[start + first : start + last, 1] = level
    return {
        "id": paper["paper_id"],
        "title": _pieces(title, marks[: len(title)]),
        "abstract": _pieces(abstract, marks[start:]),
        "byline": _byline(paper),
        "url": _address(paper),
    }


def _pieces(text: str, marks: np.ndarray) -> list[list]:
    edges = np.flatnonzero(np.diff(marks, axis=0, prepend=-1).any(axis=1)).tolist()
    return [[text[first:last], *marks[first].tolist()] for first, last in pairwise([*edges, len(text)])]


def _byline(paper: dict[str, Any]) -> str:
    authors = ", ".join(paper["authors"][:2]) + " et al." * (len(paper["authors"]) > 2)
    day = paper["published"]
    when = f"{day.day} {day:%b %Y}" if day else str(paper["year"] or "")
    return " · ".join(filter(None, [authors, when, ", ".join(paper["categories"][:3])]))


def _address(paper: dict[str, Any]) -> str | None:
    """Only a web address, since an imported one could be `javascript:`."""
    if re.match(r"https?://", paper["url"] or "", re.IGNORECASE):
        return paper["url"]
    return paper["doi"] and f"https://doi.org/{quote(paper['doi'])}"
