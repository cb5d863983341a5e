"""`limeade facets`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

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

RECIPE = click.Choice(["paper", "default"])


class LearnsByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_bare = not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names)
        return super().parse_args(ctx, ["learn"] * is_bare + args)


@cli.group(cls=LearnsByDefault)
def facets() -> None:
    """Learn facets from the collection's categories. On its own, the same as `facets learn`."""


def options(command: Callable) -> Callable:
    for option in (
        format_option,
        click.option(
            "--others",
            type=click.Choice(["auto", "negative", "unlabelled"]),
            help="What an item with none of the values is. auto: unlabelled if 9 in 10 have one.  [default: auto]",
        ),
        click.option("--folds", type=int, help="[default: 5]"),
        click.option("--min-examples", type=int, help="A value with fewer is left out.  [default: 20]"),
        click.option("--value", multiple=True, help="One more category, whose name may hold commas."),
        click.option("--values", type=CommaList(), help="Categories to learn.  [default: the 40 commonest]"),
        store_option,
    ):
        command = option(command)
    return command


@facets.command()
@click.option("--recipe", type=RECIPE, help="[default: default]")
@options
def learn(store: Path, output: str, **given: Any) -> None:
    """Learn a classifier for each value, for the Facets page and the feed. With no options, as last time."""
    settings, library = _settings(**given), existing_library(store)
    is_given = any(value not in (None, ()) for value in given.values())
    library.facets.learn(settings if is_given else None, progress=ProgressBar())
    _report([library.facets.learnt], output, library.generated)


@facets.command()
@click.option("--recipe", "recipes", type=RECIPE, multiple=True, help="May be repeated.  [default: both]")
@click.option(
    "--by",
    type=click.Choice(["value", "bin", "method"]),
    default="value",
    help="bin is the reliability table; method tests the highlights by deleting sentences.",
)
@options
def evaluate(store: Path, output: str, recipes: tuple[str, ...], by: str, **given: Any) -> None:
    """Cross-validate the paper's recipe and the default. The store's facets stay as they are."""
    from simulations.facets import learn_recipes

    settings, library = _settings(**given), existing_library(store)
    learnt = learn_recipes(library, settings, list(dict.fromkeys(recipes or RECIPE.choices)), ProgressBar())
    _report(learnt, output, library.generated, by)


def _settings(values: tuple[str, ...] | None, value: tuple[str, ...], **given: Any) -> Any:
    from limeade_core.facets import FacetSettings

    return FacetSettings(
        values=(values or ()) + value, **{name: each for name, each in given.items() if each is not None}
    )


def _report(learnt: list, output: str, generated: bool, by: str = "value") -> None:
    import pandas as pd

    from simulations.facets import diagram, headline, highlighting, quality, reliability

    bins = pd.concat(map(reliability, learnt))
    if by == "method":
        print_frame(pd.concat(map(highlighting, learnt)), output)
    else:
        print_frame(quality(bins) if by == "value" else diagram(bins), output)
    say("\n" + headline(quality(bins)))
    if left_out := learnt[0].classifiers.left_out:
        named = "; ".join(f"{value} ({why})" for value, why in list(left_out.items())[:20])
        say(
            f"Left out: {named}"
            + f"; and {len(left_out) - 20:,} more, listed on the Facets page" * (len(left_out) > 20)
            + "."
        )
    if generated:
        say("Generated sample: the papers are made up.")
