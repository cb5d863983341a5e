"""`limeade replay` and `limeade tradeoff`. An option left out takes its default from the experiment's settings."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from limeade_app import GENERATED
from limeade_app.cli.base import (
    CommaList,
    ProgressBar,
    cli,
    existing_library,
    format_option,
    print_frame,
    say,
    store_option,
)
from limeade_core.settings import RANKERS

if TYPE_CHECKING:
    import pandas as pd

seed_option = click.option("--seed", type=int, help="Decides every draw.  [default: 0]")
strength_option = click.option(
    "--strength", type=float, help="The weight of a thumb on a term.  [default: 1]"
)
jobs_option = click.option("--jobs", type=click.IntRange(1, 1024), help="Processes.  [default: all cores]")


def saved_result(
    kind: str, store: Path, jobs: int | None, scheduler: str | None = None, **options: Any
) -> "pd.DataFrame":
    from simulations import runs
    from simulations.workers import Workers

    settings = runs.EXPERIMENTS[kind][0](
        **{name: value for name, value in options.items() if value is not None}
    )
    library = existing_library(store)
    run = runs.run(library, settings, workers=Workers(ProgressBar(), jobs, scheduler))
    if library.generated:
        say(GENERATED)
    return run.result


@cli.command()
@store_option
@click.option(
    "--preset",
    "--presets",
    "presets",
    type=CommaList(),
    multiple=True,
    metavar="paper|hybrid",
    help="Ranker; may be repeated.  [default: both]",
)
@click.option("--sizes", type=CommaList(int), help="Ratings to train on.  [default: 2,5,10]")
@click.option("--samples", type=int, help="Training sets for each feed and size.  [default: 10]")
@click.option("--controls", is_flag=True, help="Add the arms equal effort, advice alone and random terms.")
@click.option(
    "--order",
    type=click.Choice(["sampled", "time"]),
    help="With time, only earlier events are known.  [default: sampled]",
)
@click.option("--k", type=int, help="The cut-off of ndcg_at_k.  [default: 10]")
@strength_option
@seed_option
@jobs_option
@click.option(
    "--by",
    type=click.Choice(["size", "overall", "feed", "pair"]),
    default="size",
    help="Which table to print.",
)
@format_option
def replay(by: str, output: str, presets: tuple[tuple[str, ...], ...], **options: Any) -> None:
    """Measure what the log's advice is worth."""
    from simulations import replay_summary as summary

    result = saved_result("replay", presets=sum(presets, ()) or None, **options)
    table = {
        "size": summary.by_size,
        "overall": summary.overall,
        "feed": summary.by_feed,
        "pair": summary.compare,
    }[by](result)
    hidden = ["p", "dcg", "ndcg_at_k", "average_precision"] if output == "table" else []
    print_frame(table.drop(columns=hidden, errors="ignore"), output)
    say("\n".join(["", summary.headline(result), *summary.notes(result)]))


@cli.command()
@store_option
@click.option(
    "--simulate", type=int, metavar="N", help="Continue each feed with N thumbs from a simulated reader."
)
@click.option(
    "--from-likes", type=int, metavar="N", help="Start each feed from N of its likes and nothing else."
)
@click.option("--policies", type=CommaList(), help="[default: greedy,gamma,fresh]")
@click.option("--gammas", type=CommaList(float), help="[default: 2,4]")
@click.option("--preset", type=click.Choice(RANKERS), help="Ranker.  [default: hybrid]")
@strength_option
@seed_option
@jobs_option
@format_option
def tradeoff(output: str, **options: Any) -> None:
    """Count the terms left to act on as feeds take advice."""
    from simulations.tradeoff import by_actions, headline

    result = saved_result("tradeoff", **options)
    print_frame(by_actions(result), output)
    say("\n" + headline(result))


@cli.command()
@store_option
@click.option(
    "--encoder", help="minilm, lsa, vectors, or a sentence-transformers name or folder.  [default: as before]"
)
@click.option("--relearn", is_flag=True, help="Learn the vocabulary anew. Embeddings are reused.")
def index(store: Path, encoder: str | None, relearn: bool) -> None:
    """Index the papers that are not indexed yet."""
    built = existing_library(store).update_index(encoder=encoder, relearn=relearn)
    say(f"Indexed {len(built):,} papers with {built.about.encoder} (generation {built.about.generation}).")
