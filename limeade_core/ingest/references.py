"""RIS, PubMed text and BibTeX."""

import html
import logging
import re
from collections.abc import Iterator
from typing import IO, Any

import bibtexparser
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import Entry, ParsingFailedBlock
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db
from rispy import RisParser

from limeade_core.ingest import limits
from limeade_core.ingest.source import Records, Source

TAG = re.compile(r"\s{0,2}([A-Z][A-Z0-9]{1,3})\s{0,2}[-–—](?:\s+(.*))?$", re.DOTALL)
RIS_TAGS = "TY TI T1 CT BT AB N2 AU A1 PY Y1 DA DO UR ID KW N1"
PUBMED_TAGS = "PMID TI BTI AB FAU AU DP AID LID MH OT"
ASREVIEW_NOTES = {"ASReview_relevant": "1", "ASReview_irrelevant": "0"}

# What they would log is in the receipt.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)


class _Tagged(RisParser):
    """Both formats are tagged lines, and any tag may repeat or run on to the next line."""

    def __init__(self, tags: list[str]) -> None:
        super().__init__(
            mapping={tag: tag for tag in ("TY", *tags)},
            list_tags=[tag for tag in tags if tag != "TY"],
            delimiter_tags_mapping={},
            skip_unknown_tags=True,
        )

    def parse_line(self, line: str) -> Any:
        match = TAG.match(line)
        return (match[1], (match[2] or "").strip()) if match else (None, line.strip())


def _tagged(source: Source, text: IO[str], tags: list[str]) -> Iterator[tuple[int, dict[str, list[str]]]]:
    """Records are cut apart first: that gives each its line, and a missing `ER` loses none."""
    parser, first = _Tagged(tags), 0
    lines: list[str] = []

    def record() -> tuple[int, dict[str, list[str]]]:
        (found,) = parser.parse_lines(iter(["TY  - GEN", *lines, "ER  -"]))
        return first, {tag: list(filter(None, found.get(tag, []))) for tag in tags[1:]} | {"first": lines[:1]}

    for number, line in source.lines(text):
        line = line.lstrip("\ufeff")  # where files were joined
        tag = parser.parse_line(line)[0]
        if lines and tag in (tags[0], "ER"):
            yield record()
            lines = []
        if lines or tag in tags:
            first = first if lines else number
            lines.append(line)
            limits.check(len(lines), limits.FIELD, "lines in a record")
    if lines:
        yield record()


def _first(values: list[str]) -> str:
    return values[0] if values else ""


def ris(source: Source, text: IO[str]) -> Records:
    for line, tags in _tagged(source, text, RIS_TAGS.split()):
        decisions = [label for note, label in ASREVIEW_NOTES.items() if note in " ".join(tags["N1"])]
        yield line, {
            "key": _first(tags["ID"]),
            "title": " ".join(tags["TI"] or tags["T1"] or tags["CT"] or tags["BT"]),
            "abstract": " ".join(tags["AB"] or tags["N2"]),
            "authors": tags["AU"] or tags["A1"],
            "year": _first(tags["PY"] + tags["Y1"] + tags["DA"]),
            "published": _first(re.findall(r"\b\d{4}[/-]\d\d[/-]\d\d", " ".join(tags["DA"] + tags["Y1"]))),
            "doi": _first(tags["DO"]),
            "url": _first(tags["UR"]),
            "keywords": tags["KW"],
        } | ({"asreview_label": decisions[0]} if decisions else {})  # fmt: skip


def pubmed(source: Source, text: IO[str]) -> Records:
    for line, tags in _tagged(source, text, PUBMED_TAGS.split()):
        pmid = _first(re.findall(r"PMID\W*(\d+)", tags["first"][0]))
        yield line, {
            "pmid": pmid,
            "title": " ".join(tags["TI"] or tags["BTI"]),
            "abstract": " ".join(tags["AB"]),
            "authors": tags["FAU"] or tags["AU"],
            "year": _first(tags["DP"]),
            "doi": _first([name.split()[0] for name in tags["AID"] + tags["LID"] if name.endswith("[doi]")]),
            "url": pmid and f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/",
            "keywords": tags["MH"] + tags["OT"],
        }  # fmt: skip


def bibtex(source: Source, text: str) -> Records:
    for block in bibtexparser.parse_string(text.replace("\xa0", " ")).blocks:
        line, entry = (block.start_line or 0) + 1, block
        if isinstance(block, ParsingFailedBlock):
            if block.ignore_error_block is None:
                source.unreadable(line, "it is not a whole BibTeX entry; check its braces and commas")
                continue
            entry = block.ignore_error_block  # it only repeats a key or a field
        if isinstance(entry, Entry):
            fields = {field.key.lower(): str(field.value) for field in entry.fields}
            if entry is not block:
                fields = {name: re.sub(r'(?s)^["{](.*)["}]$', r"\1", value) for name, value in fields.items()}
            yield line, {
                "key": entry.key.strip(),
                **{name: _from_latex(fields.get(name, "")) for name in ("title", "abstract", "keywords")},
                **{name: re.sub(r"\\url|[\\{}]", "", fields.get(name, "")) for name in ("doi", "url")},
                "authors": list(map(_from_latex, split_multiple_persons_names(fields.get("author", "")))),
                "year": fields.get("year") or fields.get("date"),
            }  # fmt: skip


# Zotero and our own export write these, and the library would drop or mistake them.
_SIGNS = {"braceleft": "{", "braceright": "}", "asciicircum": "^", "less": "<", "greater": ">", "bar": "|"}
_SIGNS |= {"quotesingle": "'", "underscore": "_"}
_MACROS = get_default_latex_context_db()
_MACROS.add_context_category(
    "signs", [MacroTextSpec(f"text{name}", sign) for name, sign in _SIGNS.items()], prepend=True
)
_LATEX = LatexNodes2Text(_MACROS, math_mode="verbatim")


def _from_latex(value: str) -> str:
    value = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), value)
    if not re.search(r"[\\{]", value):
        return value
    # The library drops the text under these commands, and fails on a link.
    value = re.sub(r"\\(texttt|textsf|textup|mbox|href\{[^{}]*\})(?=\{)", "", value)
    try:
        # Exports leave these bare, and LaTeX would drop the rest of the line after a per cent sign.
        return _LATEX.latex_to_text(re.sub(r"(?<!\\)[%&#]", r"\\\g<0>", value))
    except (LookupError, AttributeError, TypeError, ValueError):  # a command without its arguments
        return value
