"""Files into the store: all of them in one transaction, or none."""

import json
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from limeade_core.errors import LimeadeError
from limeade_core.ingest import cmu, columns, labels
from limeade_core.ingest.formats import naming
from limeade_core.ingest.merging import Merger
from limeade_core.ingest.options import Options
from limeade_core.ingest.papers import ARXIV_ID
from limeade_core.ingest.receipt import Receipt, quoted
from limeade_core.ingest.staging import Staged, require_some, stage
from limeade_core.progress import Progress, silent
from limeade_core.store import Store, importing
from limeade_core.store.database import Connection
from limeade_core.store.rereading import replacing


def import_files(
    store: Store,
    paths: Sequence[str | Path],
    *,
    progress: Progress = silent,
    each: Sequence[Options] = (),
    generated: bool = False,
    **options: Any,
) -> list[Receipt]:
    """`options` are those of `Options`; `each` gives every file its own instead.

    Only a caller that says its files are `generated` may add to a generated store.
    """
    if not generated:
        require_real(store)
    files = [Path(path).expanduser() for path in paths]
    each = each or [Options(**options)] * len(files)
    for given in each:
        labels.meanings(given)
        if unknown := set(given.mapping) - set(columns.FIELDS):
            raise LimeadeError(
                f"There is no field {quoted(min(unknown))}. Map to {', '.join(columns.FIELDS)}."
            )
    with cmu.joined(files) as instead:
        pairs = zip([instead.get(path, path) for path in files], each, strict=True)
        staged = [stage(path, given, store.path, progress) for path, given in pairs if path]
    present = {columns.key(header) for file in staged for header in file.headers}
    for column in (column for file in staged for column in file.options.mapping.values()):
        if column and columns.key(column) not in present:
            raise LimeadeError(f"No file has the column {quoted(column)}. Nothing was imported.")

    # A log that is not also a file of papers needs nothing from the store to know its events' ids.
    logs = [file.log and not file.papers and importing.identify(file.log[1]) for file in staged]
    progress("Saving", 0, 1)
    with store.write() as connection:
        for file, log in zip(staged, logs, strict=True):
            ids = _add_papers(connection, file) if file.papers else {}
            if file.log:
                _add_events(connection, file, importing.identify(_follow(file, ids)) if file.papers else log)
        if unknown_ids := importing.unknown_papers(connection):
            importing.link_spellings(connection, unknown_ids)
            for receipt, log in (file.log for file in staged if file.log and not file.papers):
                if lacking := importing.unknown_papers(connection, pa.array(log.paper_id.unique())):
                    receipt.notes.append(_lacking(lacking))
    progress("Saving", 1, 1)
    return [part[0] for file in staged for part in (file.papers, file.log) if part]


def import_records(store: Store, name: str, records: list[dict[str, Any]], **options: Any) -> list[Receipt]:
    """What a service sent goes the way of any file."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(json.dumps(records))
        return import_files(store, [Path(folder, name)], **options)


def require_real(store: Store) -> None:
    if store.get("generated"):
        raise LimeadeError(
            f"{store.path} holds the generated sample, which never mixes with real data. "
            "Give your own data another folder with --store."
        )


def _lacking(ids: list[str]) -> str:
    fetch = " `limeade fetch arxiv --missing` brings those on arXiv." * any(map(ARXIV_ID.fullmatch, ids))
    return (
        f"The store lacks {len(ids):,} of the papers named, such as {quoted(ids[0])}. "
        f"Their ratings are kept, and count once they are imported.{fetch}"
    )


def _add_papers(connection: Connection, file: Staged) -> dict[int, str | None]:
    """The id of each row that did not keep its own; None if it was rejected."""
    assert file.papers
    receipt, papers = file.papers
    with naming(receipt.file):
        if len(lengths := importing.vector_lengths(connection, papers)) > 1:
            raise LimeadeError(
                f"vectors must be of one length, and here they have {lengths[0]} and {lengths[1]}."
            )
        unchanged, doubtful, stored = importing.compare(connection, papers)
        merger = Merger(file.options.overwrite, distinct="aliases" in file.headers)
        for paper in stored:
            merger.know(paper)
        counts, skipped, renamed = Counter(unchanged=len(unchanged)), unchanged, {}
        ids: dict[int, str | None] = {}
        for paper in doubtful:
            row = paper["row"]
            outcome, detail = merger.take(paper)
            counts[outcome] += 1
            ids[row] = None if outcome == "rejected" else detail
            if outcome == "added":
                renamed[row] = detail
            else:
                skipped.append(row)
            if outcome == "rejected":
                receipt.reject(paper["line"], detail)
        require_some(receipt)
    receipt.merged, receipt.unchanged = counts["merged"], counts["unchanged"]
    receipt.added, bare = importing.add_papers(
        connection, papers, skipped, renamed, list(merger.changed.values()), merger.aliases
    )
    if bare:
        receipt.notes.append(
            f"New papers that lack abstracts, and are ranked by their titles alone: {bare:,}."
        )
    return ids


def _follow(file: Staged, ids: dict[int, str | None]) -> pd.DataFrame:
    """The ratings in a file of papers, each on the paper that its row became."""
    assert file.papers and file.log
    (_, papers), (receipt, log) = file.papers, file.log
    own = dict(zip(papers["row"].to_pylist(), papers["paper_id"].to_pylist(), strict=True))
    became = log.row.map(own | ids).astype("str")
    # A log that repeats titles may leave one blank, and its id still says which paper is meant.
    named = (log.paper_id != "") & ~log.row.isin(list(ids)) & (not file.screening)
    lost = became.isna() & (log.term == "") & ~named
    for line in log.index[lost]:
        receipt.reject(line, "its paper was rejected")
    return log.assign(paper_id=became.fillna(log.paper_id))[~lost].drop(columns="row")


def _add_events(connection: Connection, file: Staged, log: Any) -> None:
    assert file.log
    receipt = file.log[0]
    with naming(receipt.file):
        edited = importing.edited_events(connection, log)
        for line in edited:
            receipt.reject(
                line, "the store has another event under its event_id; leave that of a new row blank"
            )
        require_some(receipt)
    with replacing(connection, log, receipt.file, file.content, forced=file.options.replace) as removed:
        receipt.added = importing.add_events(connection, log, receipt.file)
    if removed:
        receipt.notes.append(f"This replaces an earlier import of the file. Events removed: {removed:,}.")
    receipt.unchanged = len(log) - len(edited) - receipt.added
