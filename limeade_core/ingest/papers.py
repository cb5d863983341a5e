"""Rows into papers."""

import re
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
import pandas as pd

from limeade_core.ingest import dates, limits
from limeade_core.ingest.cells import MISSING, items, strings, text
from limeade_core.ingest.source import Source

Paper = dict[str, Any]
ARXIV_ID = re.compile(r"(\d\d(0[1-9]|1[0-2])\.\d{4,5}|[a-z-]+(\.[A-Z]{2})?/\d{7})(v\d+)?")
NO_ABSTRACT = MISSING | {"[No abstract available]"}


def link(paper: Paper) -> str | None:
    if ARXIV_ID.fullmatch(paper["paper_id"]):
        return f"https://arxiv.org/abs/{paper['paper_id']}"
    return paper["doi"] and f"https://doi.org/{quote(paper['doi'], safe='/()')}"


def clean(source: Source, fields: pd.DataFrame, first_row: int, *, keyed: bool) -> Iterator[Paper]:
    """`keyed`: the ids are a file's private keys, such as Smith2020, which another paper may have."""
    if "published" in fields:
        written = strings(fields.published)
        days = dates.parse(written, source.options.date_order, source.receipt.unit)
        fields = fields.assign(published=days.to_numpy("datetime64[D]").astype(object), written=written)
    names = list(fields)
    rows = zip(fields.index, *(fields[name].tolist() for name in names), strict=True)
    for row, (line, *cells) in enumerate(rows, first_row):
        try:
            paper = _paper(dict(zip(names, cells, strict=True)))
        except ValueError as error:
            source.receipt.reject(line, str(error))
        else:
            yield paper | {"row": row, "line": line, "loose": keyed or not paper["named"]}


def _paper(cells: dict[str, Any]) -> Paper:
    given, title, abstract, url = (text(cells.get(name)) for name in ("paper_id", "title", "abstract", "url"))
    published = cells.get("published")
    year = re.search(
        r"(?<!\d)[12]\d{3}(?!\d)", f"{text(cells.get('year'))} {published or cells.get('written')}"
    )
    address = url if "doi.org/" in url else ""
    doi = re.search(r"\b10\.\d[\d.]*/\S+", unquote(text(cells.get("doi")) or address))
    paper: Paper = {
        "title": title,
        "abstract": "" if abstract in NO_ABSTRACT else abstract,
        "year": year and int(year[0]),
        "published": published,
        "authors": items(cells.get("authors"), people=True),
        "categories": list(dict.fromkeys(items(cells.get("categories")))),
        "doi": doi and doi[0].rstrip(".,;").lower(),
        "vector": _vector(cells.get("vector")),
        "aliases": items(cells.get("aliases")),
        "named": given not in MISSING,
    }
    if not (title or paper["abstract"]):
        raise ValueError("it has no title and no abstract")
    longest = max(map(len, [title, abstract, url, "".join(paper["authors"]), "".join(paper["categories"])]))
    if longest > limits.FIELD or max(len(given), len(paper["doi"] or "")) > limits.NAME:
        raise ValueError(
            f"a field is past the limit of {limits.FIELD:,} characters, or {limits.NAME:,} for an id"
        )
    content = "\n".join([title, paper["abstract"], str(paper["year"]), paper["doi"] or "", *paper["authors"]])
    paper["spare_id"] = f"p{blake2b(content.encode(), digest_size=8).hexdigest()}"
    paper["paper_id"] = given if paper["named"] else paper["doi"] or paper["spare_id"]
    return paper | {"url": url if re.fullmatch(r"(?i)https?://\S+", url) else link(paper)}


def _vector(cell: Any) -> np.ndarray | None:
    if not isinstance(cell, list):
        cell = [] if text(cell) in MISSING else re.findall(r"[^\s,;\[\]()]+", text(cell))
    if not cell:
        return None
    try:
        vector = np.array(cell, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError("its vector is not a list of numbers") from None
    if vector.ndim != 1 or not (np.abs(vector) < 1e38).all():
        raise ValueError("its vector is not a list of finite numbers")
    return vector.astype(np.float32)
