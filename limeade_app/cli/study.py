"""`limeade study`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from limeade_app.cli import app
from limeade_app.cli.base import (
    ProgressBar,
    cli,
    existing_library,
    format_option,
    print_frame,
    say,
    store_option,
)
from limeade_app.study import ADDRESS, PORT

if TYPE_CHECKING:
    from simulations.studies import Study

name_argument = click.argument("name", required=False)
url_option = click.option("--url", default=ADDRESS, help="Where participants reach `limeade study serve`.")


@cli.group()
def study() -> None:
    """Run a user study. NAME can be left out while the store has only one."""


@study.command()
@click.argument("design", metavar="feed|facets|FILE")
@click.option("--name", help="[default: the preset's or the file's]")
@click.option("--participants", type=int, default=24, help="How many links to make.")
@url_option
@format_option
@store_option
def create(design: str, name: str | None, participants: int, url: str, output: str, store: Path) -> None:
    """Make a study from a preset or a TOML file, and print a link for each participant."""
    from simulations.studies import Study
    from simulations.studies.design import load

    toml, name = load(design), "-".join(Path(design).stem.split()) if name is None else name
    made = Study.create(
        existing_library(store), name, toml, participants=participants, progress=ProgressBar()
    )
    print_frame(made.links(url), output)
    say(f"\n{made.describe()}\nStart `limeade study serve`, and give each person one link.")


@study.command()
@click.argument("kind", type=click.Choice(["feed", "facets"]))
def preset(kind: str) -> None:
    """Print a preset's TOML, to save and edit."""
    from simulations.studies.design import load

    click.echo(load(kind), nl=False)


@study.command()
@name_argument
@click.option("--add", type=int, help="Invite this many more first.")
@url_option
@format_option
@store_option
def links(name: str | None, add: int | None, url: str, output: str, store: Path) -> None:
    """Print the participants' links."""
    opened = _open(store, name)
    if add is not None:
        opened.invite(add)
    print_frame(opened.links(url), output)


@study.command()
@click.option("--port", type=click.IntRange(1, 65535), default=PORT)
@click.option("--share", is_flag=True, help="Listen on every interface, not only on this machine's own.")
@store_option
def serve(port: int, share: bool, store: Path) -> None:
    """Serve the store's studies to whoever has a link. None of the dashboard is served."""
    existing_library(store).update_index()  # so that no participant waits for it
    script = Path(__file__).parents[1] / "study/serve.py"
    app.serve(store, port, script, address=app.EVERYWHERE if share else app.LOOPBACK)


@study.command()
@name_argument
@click.option(
    "--table", help="One table, such as progress.  [default: the findings; as csv or json, comparisons]"
)
@click.option(
    "-o",
    "--output",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write every table and the design to this folder instead.",
)
@click.option(
    "--drop-fast", is_flag=True, help="Leave out of the analysis those who are flagged as too fast."
)
@click.option("--add-to-log", is_flag=True, help="Also copy the participants' feeds into the ordinary log.")
@format_option
@store_option
def results(
    name: str | None,
    table: str | None,
    folder: Path | None,
    drop_fast: bool,
    add_to_log: bool,
    output: str,
    store: Path,
) -> None:
    """Print the papers' statistics, or export tidy data."""
    from simulations.studies.results import FINDINGS, Results

    opened = _open(store, name)
    found = Results(opened, drop_fast=drop_fast)
    if folder:
        found.write(folder)
        say(f"The tables are in {folder}.")
    elif table or output != "table":
        print_frame(found.table(table or "comparisons"), output)
    else:
        for each, title in FINDINGS[found.kind].items():
            if len(found.table(each)):
                say(title)
                print_frame(found.table(each), output)
                say("")
    say(found.headline)
    if add_to_log:
        say(f"Added {opened.add_to_log():,} events to the ordinary log.")


@study.command()
@click.argument("name")
@click.argument("participants", nargs=-1)
@click.confirmation_option(prompt="This cannot be undone. Delete?")
@store_option
def delete(name: str, participants: tuple[str, ...], store: Path) -> None:
    """Delete a study for good, or only these participants, whose places go to the next to consent."""
    _open(store, name).delete(participants)
    say(f"Deleted {', '.join(participants) or name}.")


def _open(store: Path, name: str | None) -> "Study":
    from simulations.studies import Study

    return Study.open(existing_library(store), name)
