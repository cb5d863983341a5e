"""A file read and checked in full, with the store still untouched."""

import hashlib
import mmap
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from limeade_core.errors import LimeadeError
from limeade_core.ingest import cells, columns, formats, limits, logs, papers
from limeade_core.ingest.options import Options
from limeade_core.ingest.receipt import Receipt
from limeade_core.ingest.source import BATCH, Batches, Source
from limeade_core.progress import Progress
from limeade_core.seeds import digest
from limeade_core.store import importing


@dataclass
class Staged:
    options: Options
    headers: list[str]
    screening: bool
    papers: tuple[Receipt, pa.Table] | None = None
    log: tuple[Receipt, pd.DataFrame] | None = None
    content: str = ""
    """The same for a log of the same bytes, sheet and given feed."""


def _is_screening(found: columns.Columns) -> bool:
    decided = any(columns.key(name) in columns.DECISIONS.split() for name in found.get("label", []))
    return "feed_id" not in found and (decided or ("label" in found and columns.has_papers(found)))


def _fields(source: Source, batches: Batches, headers: dict[str, None]) -> Iterator[tuple[int, pd.DataFrame]]:
    """Each batch under the names of fields, after its first row's number. JSON's keys may vary as it goes."""
    rows = 0
    for batch in batches:
        headers |= dict.fromkeys(batch)
        found = columns.settle(columns.guess(headers, source.options.mapping))
        if not columns.has_papers(found):
            logs.require(set(found), list(headers), source.options, screening=_is_screening(found))
        source.receipt.read += len(batch)
        limits.check(source.receipt.read, limits.ROWS, "rows")
        yield rows, cells.select(batch.reindex(columns=list(headers)), found)
        rows += len(batch)


def stage(path: Path, options: Options, scratch: Path, progress: Progress) -> Staged:
    """Papers wait in a nameless file under `scratch`, so that neither size nor a kill matters."""
    headers: dict[str, None] = {}
    parts = []
    with formats.opened(path, options) as (source, batches), tempfile.TemporaryFile(dir=scratch) as spool:
        receipt, size = source.receipt, max(path.stat().st_size // 1000, 1)
        with pa.ipc.new_stream(spool, importing.INCOMING) as writer:
            for first, fields in _fields(source, batches, headers):
                found = columns.guess(headers, options.mapping)
                if columns.has_papers(found):
                    keyed = (
                        _is_screening(found)
                        or columns.key(found.get("paper_id", [""])[0]) in columns.PRIVATE_KEYS
                    )
                    for start in range(0, len(fields), 5 * BATCH):
                        rows = papers.clean(
                            source, fields[start : start + 5 * BATCH], first + start, keyed=keyed
                        )
                        writer.write(pa.RecordBatch.from_pylist(list(rows), importing.INCOMING))
                    fields = fields.filter(columns.LOG_FIELDS).assign(row=np.arange(len(fields)) + first)
                if "label" in found or options.all_liked:
                    parts.append(fields)
                progress(f"Reading {path.name} (kB)", min(source.file.tell() // 1000, size - 1), size)
        progress(f"Reading {path.name} (kB)", size, size)

        found = columns.guess(headers, options.mapping)
        staged = Staged(options, list(headers), _is_screening(found))
        if not receipt.read and "event_id" not in found and "aliases" not in found:
            raise LimeadeError("it has no rows.")
        if columns.has_papers(found):
            spool.flush()
            mapped = pa.py_buffer(mmap.mmap(spool.fileno(), 0, access=mmap.ACCESS_READ))
            staged.papers = receipt, pa.ipc.open_stream(mapped).read_all()
            receipt = Receipt(receipt.file, unit=receipt.unit, read=sum(map(len, parts)))
        if parts:
            if "feed_id" not in found:
                options = replace(options, feed=options.feed or logs.default_feed(path.name))
            receipt.content = "events"
            log = logs.clean(pd.concat(parts), options, receipt, screening=staged.screening)
            if receipt.read or not staged.papers:
                staged.log, staged.content = (receipt, log), _content(path, options)
            used = set(chain(*found.values()))
            if not staged.papers and (others := [name for name in headers if name not in used]):
                receipt.notes.append(logs.unread(log, others))
        elif not staged.papers:
            require_some(receipt)
    return staged


def _content(path: Path, options: Options) -> str:
    if not path.is_file():  # a pipe cannot be read again
        return ""
    with path.open("rb") as file:
        return f"{digest(hashlib.file_digest(file, 'sha256').hexdigest(), options.sheet, options.feed):x}"


def require_some(receipt: Receipt) -> None:
    receipt.rejections.sort()
    if receipt.rejections and receipt.rejected == receipt.read:
        first: dict[str, int] = {}
        for line, reason in receipt.rejections:
            first.setdefault(reason, line)
        causes = [f"On {receipt.unit} {line}, {reason}." for reason, line in islice(first.items(), 5)]
        raise LimeadeError(" ".join(["no row can be used.", *causes]))
