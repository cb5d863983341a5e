"""What arXiv's services send: Atom from the query API, and OAI-PMH records."""

import re
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

from limeade_core.errors import LimeadeError


class Reply(NamedTuple):
    papers: list[dict[str, Any]]
    total: int
    """Of the whole result, of which this is a page."""


def is_reply(head: str) -> bool:
    return bool(re.search(r"<(feed|OAI-PMH)\b", head[:2000])) and "arxiv.org" in head.lower()


def parse(reply: str | bytes) -> Reply:
    root = fromstring(reply)
    if not root.tag.endswith(("feed", "OAI-PMH")):
        raise ParseError("the reply is not a list of papers")
    entries = root.findall("{*}entry") + root.findall(".//{*}metadata/{*}arXiv")
    for entry in entries:
        if "/api/errors" in _text(entry, "id"):
            raise LimeadeError(f"arXiv answered with an error: {_text(entry, 'summary').rstrip('.')}.")
    total = _text(root, "totalResults")
    return Reply([_paper(entry) for entry in entries], int(total) if total.isdecimal() else len(entries))


def _text(element: Element, *names: str) -> str:
    return " ".join(filter(None, (element.findtext(f"{{*}}{name}") for name in names))).strip()


def _paper(entry: Element) -> dict[str, Any]:
    return {
        "arxiv_id": re.sub(r".*/abs/|v\d+$", "", _text(entry, "id")),
        "title": _text(entry, "title"),
        "abstract": _text(entry, "summary", "abstract"),
        "published": _text(entry, "published", "created"),
        "authors": [_text(name, "name", "forenames", "keyname") for name in entry.findall(".//{*}author")],
        "categories": [tag.get("term") for tag in entry.findall("{*}category")]
        or _text(entry, "categories").split(),
        "doi": entry.findtext("{*}doi"),
    }
