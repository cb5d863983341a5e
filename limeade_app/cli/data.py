"""`limeade import`, `export`, `backup` and `delete-feed`."""

import json
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from limeade_app import GENERATED
from limeade_app.cli.base import (
    ProgressBar,
    cli,
    existing_library,
    format_option,
    print_frame,
    say,
    store_option,
)
from limeade_core.errors import LimeadeError

if TYPE_CHECKING:
    from limeade_core.ingest import Receipt
    from limeade_core.library import Library

SCOPES = ["feed", "facet", "photo", "study"]
FORMS = {
    ".csv": "csv",
    ".parquet": "parquet",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ris": "ris",
    ".bib": "bibtex",
}


def adding_options(command: Callable) -> Callable:
    """Of every command that adds to a store."""
    encoder = click.option(
        "--encoder",
        help="minilm, lsa, vectors, or a sentence-transformers name or folder.  [default: as before]",
    )
    no_index = click.option("--no-index", is_flag=True, help="Leave new papers to a later `limeade index`.")
    return store_option(encoder(no_index(format_option(command))))


def add(
    source: Callable[["Library"], Sequence["Receipt"]],
    *,
    store: Path,
    encoder: str | None,
    no_index: bool,
    output: str,
) -> None:
    """The receipts are printed before indexing, which may be long and can be stopped without loss."""
    import pandas as pd

    from limeade_core.library import Library
    from limeade_core.text import encoders

    if encoder:
        encoders.check(encoder)
    library = Library.open(store, progress=ProgressBar())
    receipts = source(library)
    rows = [{"file": receipt.file, "content": receipt.content, **receipt.counts} for receipt in receipts]
    if output == "json":
        for row, receipt in zip(rows, receipts, strict=True):
            row |= {"notes": receipt.notes, "rejections": [each._asdict() for each in receipt.rejections]}
        click.echo(json.dumps(rows, indent=1, ensure_ascii=False))
    elif output == "csv":
        print_frame(pd.DataFrame(rows), output)
        say("\n".join(map(str, receipts)))
    else:
        click.echo("\n".join(map(str, receipts)))
    if encoder:
        library.store.set("encoder", encoder)
    if not no_index and not library.is_empty and (encoder or library.needs_indexing):
        library.update_index(encoder=encoder)


def _pairs(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    from limeade_core.ingest.options import pairs

    return {name: meaning for value in values for name, meaning in pairs(value).items()}


@cli.command("import")
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@adding_options
@click.option(
    "--map",
    "mapping",
    multiple=True,
    callback=_pairs,
    metavar="FIELD=COLUMN",
    help="The column that holds a field, such as feed_id=customer. FIELD= leaves the field unread.",
)
@click.option("--feed", help="The feed of rows that name none.  [default: a screening file's name]")
@click.option(
    "--labels",
    multiple=True,
    callback=_pairs,
    metavar="LABEL=MEANING",
    help="Such as save=like,hide=dislike,0=none.",
)
@click.option("--threshold", type=float, help="On a scale such as 1 to 5, the lowest label that is a like.")
@click.option("--all-liked", is_flag=True, help="Every row of a table with no label column is a like.")
@click.option(
    "--date-order", type=click.Choice(["day-first", "month-first"]), help="For dates like 03/04/2024."
)
@click.option("--sheet", help="The sheet of a workbook that holds several tables.")
@click.option("--overwrite", is_flag=True, help="Let a paper replace a quite different one that has its id.")
@click.option(
    "--replace", is_flag=True, help="Remove the events that earlier files of this name added and it lacks."
)
def import_(files: tuple[Path, ...], **options: Any) -> None:
    """Add papers and logs, told apart by content. If any file is bad, nothing changes.

    Reads CSV, TSV, xlsx, Parquet, JSON, JSON Lines, RIS, BibTeX and PubMed text, gzipped or not.
    """
    adding = {name: options.pop(name) for name in ("store", "encoder", "no_index", "output")}
    add(lambda library: library.import_files(files, index=False, **options), **adding)


@cli.command()
@click.argument("what", type=click.Choice(["papers", "events"]))
@store_option
@click.option(
    "-o", "--output", "file", type=click.Path(dir_okay=False, path_type=Path), help="Instead of stdout."
)
@click.option(
    "--format",
    "form",
    type=click.Choice(["table", *FORMS.values()]),
    help="[default: by the file's extension; csv on stdout]",
)
@click.option("--feed", help="Only this feed's events, or the papers that it likes.")
@click.option(
    "--scope", multiple=True, type=click.Choice(SCOPES), help="Of events.  [default: all but study]"
)
def export(
    what: str, store: Path, file: Path | None, form: str | None, feed: str | None, scope: tuple[str, ...]
) -> None:
    """Write papers or events in a form that `limeade import` reads back."""
    from limeade_core.ingest import export

    source = existing_library(store).store
    table = (
        export.papers(source, feed) if what == "papers" else export.log(source, feed, scope or export.SCOPES)
    )
    form = form or (FORMS.get(file.suffix.lower()) if file else "csv")
    if form is None or (file and form == "table"):
        raise LimeadeError(
            f"End the file's name in one of {', '.join(FORMS)}, or give one of these as --format."
        )
    if source.get("generated"):
        say(GENERATED)
    if form == "table":
        print_frame(table.select(range(5)).to_pandas(), form)
    elif file is None:
        export.write(table, form, sys.stdout.buffer)
    else:
        with tempfile.TemporaryDirectory(dir=file.parent) as folder:  # a failure spares an earlier export
            with Path(folder, "draft").open("wb") as draft:
                export.write(table, form, draft)
            Path(draft.name).replace(file)
        say(f"Wrote {len(table):,} {what} to {file}.")


@cli.command()
@click.argument("folder", type=click.Path(path_type=Path))
@store_option
def backup(folder: Path, store: Path) -> None:
    """Copy the store to a new FOLDER, which is a store itself. Safe while the dashboard runs."""
    from limeade_core.store.backup import back_up

    indexed = back_up(existing_library(store).store, folder)
    say(
        f"Backed up to {folder}."
        + ("" if indexed else " The index was being built, so the copy will build its own.")
    )


@cli.command("delete-feed")
@click.argument("feed")
@store_option
@click.option("--scope", type=click.Choice(SCOPES), default="feed")
@click.confirmation_option(prompt="The feed and the saved runs made from it cannot be brought back. Delete?")
def delete_feed(feed: str, store: Path, scope: Any) -> None:
    """Delete FEED for good, with the saved runs made from it."""
    from limeade_core.store import deleting

    deleting.delete_feed(existing_library(store).store, feed, scope)
    say(f"Deleted {feed!r}.")
