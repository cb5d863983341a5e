"""Telling formats apart by content."""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import pyarrow as pa
from python_calamine import CalamineError

from limeade_core.errors import LimeadeError
from limeade_core.ingest import arxiv_replies, delimited, json_records, limits, references, tables
from limeade_core.ingest.options import Options
from limeade_core.ingest.receipt import Receipt
from limeade_core.ingest.source import NOT_TEXT, Batches, Source, batched, whole

DAMAGE = (EOFError, RecursionError, zlib.error, BadZipFile, CalamineError, ParseError)
OTHER_FORMATS = {
    r"%0 \w": "in EndNote's tagged format. Export RIS from EndNote instead",
    r"FN .*\nVR ": "Web of Science plain text. Export RIS or BibTeX instead",
    r"```": "wrapped in a code fence. Remove the lines of backticks",
    r"(//.*\n\s*)+[\[{]": "JSON under a comment. Remove the lines that start with //",
    r"%PDF": "a PDF. Export the references as RIS, BibTeX or CSV instead",
    r"(?i)<[?!a-z][^>]*>": "XML or a web page. Export RIS, BibTeX or CSV instead",
}


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Whatever goes wrong with a file is told in one message, under its name."""
    try:
        yield
    except LimeadeError as error:
        raise LimeadeError(f"Cannot import {name}: {error} Nothing was imported.") from error
    except OSError as error:
        raise LimeadeError(
            f"Cannot import {name}: {error.strerror or error}. Nothing was imported."
        ) from error
    except UnicodeError as error:
        raise LimeadeError(f"Cannot import {name}: {NOT_TEXT} Nothing was imported.") from error
    except (*DAMAGE, pa.ArrowException) as error:
        raise LimeadeError(f"Cannot import {name}: it is damaged ({error}). Nothing was imported.") from error


@contextmanager
def opened(path: Path, options: Options) -> Iterator[tuple[Source, Batches]]:
    with naming(path.name), path.open("rb") as file:
        limits.check(path.stat().st_size, limits.STREAMED_BYTES, "bytes")
        source = Source(path, file, options, Receipt(path.name))
        yield source, _read(source)


def _read(source: Source) -> Batches:
    magic = source.file.read(4)
    source.file.seek(0)
    if magic == b"PAR1":
        return tables.parquet(source)
    if magic in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        return tables.workbook(source)

    text = source.text(zipped=magic.startswith(b"\x1f\x8b"))
    head = text.read(2**20).lstrip()
    text.seek(0)
    if not head:
        raise LimeadeError("it is empty.")
    if re.match(r"\{.*(?<![\[,\s])\s*\n\s*\{", head[: head.find("\n") + 200]):
        return batched(json_records.lines(source, text))
    if re.match(r'\{\s*["}]|\[\s*[{\[\]]', head):
        return batched(json_records.document(source, whole(text)))
    if head.startswith("<") and arxiv_replies.is_reply(head):
        source.receipt.unit = "record"
        return batched(enumerate(arxiv_replies.parse(whole(text)).papers, 1))
    for pattern, description in OTHER_FORMATS.items():
        if re.match(pattern, head):
            raise LimeadeError(f"it is {description}.")

    # A table's cell may quote a reference, so a header above the first one makes it a table.
    start = re.search(r"(?m)^[ \t]*(?:(TY[ \xa0]+[-–—]\s)|(PMID[-–—]\s)|@\w+\s*[{(])", head)
    if not start or delimited.has_header(head[: start.start()]):
        return delimited.read(source, text)
    if start.lastindex:
        return batched((references.ris if start[1] else references.pubmed)(source, text))
    return batched(references.bibtex(source, whole(text)))
