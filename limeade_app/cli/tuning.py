"""`limeade sweep`, `worth` and `runs`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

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
from limeade_core.settings import POLICIES, RANKERS


def reader_options(steps: int, repeats: int) -> Callable[[Any], Any]:
    options = [
        click.option(
            "--readers", type=CommaList(), help="How terms are judged.  [default: words,embeddings]"
        ),
        click.option("--steps", type=int, help=f"Pages that a reader sees.  [default: {steps}]"),
        click.option("--patience", type=int, help="Papers on a page whose terms it reads.  [default: 4]"),
        click.option("--noise", type=float, help="The chance that a thumb is wrong.  [default: 0.1]"),
        click.option("--repeats", type=int, help=f"Splits of each feed.  [default: {repeats}]"),
        click.option("--feeds", type=int, help="The most feeds to use.  [default: 100]"),
        seed_option,
        jobs_option,
        click.option("--scheduler", metavar="tcp://HOST:PORT", help="Run on this Dask cluster."),
        format_option,
    ]

    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


@cli.command()
@store_option
@click.option("--policies", type=CommaList(), help="[default: gamma,greedy,fresh]")
@click.option("--gammas", type=CommaList(float), help="[default: 0,1,2,4]")
@click.option("--strengths", type=CommaList(float), help="[default: 0.03,0.1,0.3,1,3,10]")
@click.option("--presets", "--preset", type=CommaList(), help="Rankers.  [default: hybrid]")
@click.option(
    "--pseudo-sizes", type=CommaList(int), help="Papers in a pseudo-instance.  [default: the ranker's]"
)
@reader_options(steps=15, repeats=1)
@click.option(
    "--by", type=click.Choice(["setting", "step", "feed"]), default="setting", help="Which table to print."
)
def sweep(by: str, output: str, **options: Any) -> None:
    """Try policies and strengths on simulated readers, and recommend a setting."""
    from simulations import sweep_summary as summary
    from simulations.closed_loop import notes

    result = saved_result("sweep", **options)
    table = {"setting": summary.cells, "step": summary.curves, "feed": summary.by_feed}[by](result)
    if output == "table" and by == "setting":
        shown = [
            "setting",
            "ndcg",
            "gain",
            "gain_low",
            "gain_high",
            "verdict",
            "unrated_terms",
            "faithfulness",
        ]
        table = table[shown]
    print_frame(table, output)
    say("\n".join(["", summary.headline(result), *notes(result)]))


@cli.command()
@store_option
@click.option("--preset", type=click.Choice(RANKERS), help="Ranker.  [default: hybrid]")
@click.option("--policy", type=click.Choice(POLICIES), help="[default: fresh]")
@click.option("--gamma", type=float, help="For the policy gamma.  [default: 4]")
@strength_option
@reader_options(steps=5, repeats=10)
def worth(output: str, **options: Any) -> None:
    """Say how many ratings one thumb is worth to simulated readers."""
    from simulations.closed_loop import notes
    from simulations.worth import by_reader, headline

    result = saved_result("worth", **options)
    print_frame(by_reader(result), output)
    say("\n".join(["", headline(result), *notes(result)]))


@cli.command()
@store_option
@format_option
def runs(store: Path, output: str) -> None:
    """List the saved runs, each with the command that reproduces it."""
    from simulations.runs import catalogue

    print_frame(catalogue(existing_library(store)), output)
