"""`limeade report`, `limeade sql` and `limeade audit`."""

from pathlib import Path
from typing import IO, Any

import click

from limeade_app import GENERATED
from limeade_app.cli.base import (
    CommaList,
    cli,
    existing_library,
    format_option,
    print_frame,
    say,
    store_option,
)
from limeade_app.cli.experiments import jobs_option, saved_result, seed_option, strength_option
from limeade_core.settings import RANKERS


@cli.command()
@store_option
@click.option(
    "-o", "--output", type=click.File("wb", lazy=True), default="report.html", help="The file to write."
)
@click.option("--run", "run_ids", multiple=True, metavar="ID", help="Use this saved run; may be repeated.")
def report(store: Path, output: IO[bytes], run_ids: tuple[str, ...]) -> None:
    """Write the Overview as one HTML file that opens offline."""
    from limeade_app import findings
    from limeade_app.report import render
    from limeade_core.store.aggregates import contents
    from simulations import runs

    library = existing_library(store)
    if not contents(library.store).sources.empty:
        for settings in findings.due(findings.evidence(library, run_ids), run_ids):
            runs.run(library, settings, progress=library.progress)
    # Made before the file is opened, so that a failure leaves an old one whole.
    page = render(library, run_ids).encode()
    output.write(page)
    say(f"Wrote {output.name}.")


@cli.command()
@store_option
@click.argument("query")
@format_option
def sql(store: Path, query: str, output: str) -> None:
    """Answer a read-only QUERY over papers, log, actions, ratings, advice and shown."""
    library = existing_library(store)
    print_frame(library.sql(query), output)
    if library.generated:
        say(GENERATED)


@cli.command()
@store_option
@click.option("--preset", type=click.Choice(RANKERS), help="Ranker.  [default: hybrid]")
@click.option("--sizes", type=CommaList(int), help="Ratings to train on.  [default: 2,5,10]")
@click.option("--samples", type=int, help="Training sets for each feed and size.  [default: 10]")
@strength_option
@seed_option
@jobs_option
@format_option
def audit(output: str, **options: Any) -> None:
    """Find which thumbs helped or hurt their feed, by leaving each out."""
    from simulations.audit import headline

    result = saved_result("audit", **options)
    print_frame(result.drop(columns="feed_digest", errors="ignore"), output)
    say("\n" + headline(result))
