"""Which column holds which field."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from limeade_core.errors import LimeadeError
from limeade_core.ingest.receipt import quoted

DECISIONS = "included labelincluded asreviewlabel finalincluded include relevant decision"
# In order of preference, as `key` spells them.
SPELLINGS = {
    "paper_id": "paperid arxivid itemid docid documentid articleid movieid productid paper item arxiv "
    "id recordid openalexid pmid pubmedid eid key",
    "title": "title documenttitle articletitle papertitle primarytitle itemtitle displayname titel titre ti",
    "abstract": "abstract abstractnote abstracttext abstracts paperabstract notesabstract summary plot "
    "plotsummary description text ab",
    "year": "year publicationyear pubyear yearpublished publishedyear py",
    "published": "published publicationdate publisheddate datepublished publishedat pubdate date",
    "authors": "authors author authornames authorshipsauthordisplayname au",
    "categories": "categories category genres genre subjects subject tags topicsdisplayname",
    "doi": "doi di",
    "url": "url link pdflink",
    "vector": "vector embedding",
    "aliases": "aliases",
    "feed_id": "feedid feed feedname userid user username readerid reader",
    "term": "term",
    "label": f"label {DECISIONS} rating vote thumb thumbs like liked feedback reaction stars",
    "time": "time timestamp datetime createdat ratedat eventtime created date ts when",
    "strength": "strength",
}
OWN = ("kind", "event_id", "scope", "target", "detail", "seq", "source")
"""What an export adds to a log. They are read only together, since other logs use such names otherwise."""
PRIVATE_KEYS = ("key", "recordid")
"""Ids that mean nothing outside their file."""
FIELDS = tuple(SPELLINGS)
LOG_FIELDS = ("feed_id", "paper_id", "term", "label", "time", "strength")
Columns = dict[str, list[str]]
"""For each field, its columns: the first that a row fills is read."""


@lru_cache(4096)
def key(header: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", header).casefold())


_KNOWN = {spelling for spellings in SPELLINGS.values() for spelling in spellings.split()}


def recognised(cells: Iterable[str], mapping: Mapping[str, str]) -> int:
    """How much a row looks like the header."""
    return len(
        {key(cell) for cell in cells if len(cell) < 200} & (_KNOWN | set(map(key, mapping.values())) - {""})
    )


def guess(headers: Iterable[str], mapping: Mapping[str, str]) -> Columns:
    by_key: Columns = {}
    for header in headers:
        by_key.setdefault(key(header), []).append(header)
    given = {
        name: by_key[key(column)] for name, column in mapping.items() if column and key(column) in by_key
    }
    unread = {name for name, column in mapping.items() if not column}
    taken = {header for found in given.values() for header in found}

    def find(spellings: str) -> list[str]:
        return [
            header for word in spellings.split() for header in by_key.get(word, []) if header not in taken
        ]

    found = {name: [] if name in unread else find(SPELLINGS[name]) for name in FIELDS} | given
    if found["feed_id"] and (found["paper_id"] or found["doi"]) and not found["title"]:
        found["abstract"] = []  # a log's own "text" or "description"
    if not (found["title"] or found["abstract"]):
        # Beside a column that names the paper, a log's "id" numbers its rows.
        found["paper_id"] = (found["paper_id"] or found["doi"])[:1]
        found = {name: found[name] for name in LOG_FIELDS}
        if "term" not in mapping:  # beside a title, a keyword would be the paper's
            found["term"] = found["term"] or find("keyword keyphrase")
        if "kind" in by_key and "eventid" in by_key:
            found |= {name: find(key(name)) for name in OWN}
    elif not found["feed_id"] and "label" not in mapping:
        # A "rating" beside a title is a fact about the item, and nobody's decision.
        found["label"] = find(f"label {DECISIONS}")
    if found["label"] and found.get("published"):
        dated = set(found["published"]) & set(found["time"])
        loser = "published" if found["feed_id"] else "time"
        found[loser] = [header for header in found[loser] if header not in dated]
    return {name: columns for name, columns in found.items() if columns}


def settle(columns: Columns) -> Columns:
    """Refuse to choose between columns that would give different logs."""
    for name, found in columns.items():
        own = [header for header in found if key(header) == key(name)]
        rivals = name in ("feed_id", "label") and "label" in columns
        if len(own) > 1 or (rivals and not own and len(found) > 1):
            raise LimeadeError(
                f"{' and '.join(map(quoted, own or found))} could each be the {name}. "
                f"Rename one, or choose with --map {name}=COLUMN."
            )
        if rivals:
            columns[name] = own or found
    return columns


def has_papers(columns: Columns) -> bool:
    return "title" in columns or "abstract" in columns
