"""What every reader works from, and what it gives."""

import gzip
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pandas as pd
from charset_normalizer import from_bytes

from limeade_core.errors import LimeadeError
from limeade_core.ingest import limits
from limeade_core.ingest.options import Options
from limeade_core.ingest.receipt import Receipt

Batches = Iterator[pd.DataFrame]
"""The file's own columns, indexed by line. A cell is text, a list or missing."""
Records = Iterable[tuple[int, dict[str, Any]]]
BATCH = 20_000
ANY_ENCODING = 250 * 10**6
"""A larger text is streamed as UTF-8."""
NOT_TEXT = "it is not text in UTF-8 or, up to 250 MB, in UTF-16 or Windows-1252. Save it as UTF-8."


@dataclass
class Source:
    path: Path
    file: IO[bytes]
    options: Options
    receipt: Receipt
    characters: int = 0

    def unreadable(self, line: int, reason: str) -> None:
        """Account for a row that will be in no batch."""
        self.receipt.read += 1
        self.receipt.reject(line, reason)
        limits.check(self.receipt.read, limits.ROWS, "rows")

    def text(self, *, zipped: bool) -> IO[str]:
        stream: Any = gzip.GzipFile(fileobj=self.file) if zipped else self.file
        data = stream.read(ANY_ENCODING + 1)
        stream.seek(0)
        name = encoding(data) if len(data) <= ANY_ENCODING else "utf_8_sig"
        self._wrapper = io.TextIOWrapper(stream, name)  # once dropped, it would close the file
        return self._wrapper

    def block(self, text: IO[str], size: int = 0) -> str:
        """Whole lines: `size` characters and the rest of that line."""
        start, rest = text.read(size), text.readline(limits.LINE + 1)
        self.characters += len(start) + len(rest)
        limits.check(len(rest), limits.LINE, "characters in a line")
        limits.check(self.characters, limits.STREAMED_BYTES, "bytes")
        return start + rest

    def lines(self, text: IO[str]) -> Iterator[tuple[int, str]]:
        return enumerate(iter(lambda: self.block(text), ""), 1)


def encoding(data: bytes) -> str:
    if not (matches := from_bytes(data, threshold=0.4, cp_isolation=["utf_8", "utf_16", "cp1252"])):
        raise LimeadeError(NOT_TEXT)
    # Valid Unicode wins, as it sorts last. The library's own best guess garbles some short UTF-8.
    return max(match.encoding for match in matches).replace("utf_8", "utf_8_sig")


def whole(text: IO[str]) -> str:
    content = text.read(limits.WHOLE_BYTES + 1)
    limits.check(len(content), limits.WHOLE_BYTES, "bytes for this format")
    return content


def batched(records: Records) -> Batches:
    records = iter(records)
    while batch := list(islice(records, BATCH)):
        lines, rows = zip(*batch, strict=True)
        yield pd.DataFrame(list(rows), index=list(lines), dtype=object)
