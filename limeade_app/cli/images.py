"""`limeade images`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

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

if TYPE_CHECKING:
    from limeade_core.images.album import Album
    from limeade_core.images.photos import Photos

RECIPE = click.Choice(["default", "paper"])
recipe_option = click.option(
    "--recipe",
    type=RECIPE,
    default="default",
    help="One forward pass, or the paper's quickshift, crops and LIME.",
)
backbone_option = click.option(
    "--backbone",
    help="A convolutional model's name or folder, or colours.  [default: as before, or microsoft/resnet-50]",
)


def study_options(command: Any) -> Any:
    for option in [
        format_option,
        click.option("--seed", type=int, default=0, help="Decides every draw."),
        click.option(
            "--update", type=RECIPE, help="The classifier and its neighbours.  [default: as --recipe]"
        ),
        recipe_option,
        click.option("--classes", type=CommaList(), default=(), help="[default: the paper's with 60 photos]"),
        store_option,
    ]:
        command = option(command)
    return command


def indexed_photos(store: Path, recipe: str = "default") -> "Photos":
    from limeade_core.images import generated
    from limeade_core.images.album import Album
    from limeade_core.images.photos import Photos

    album = Album(existing_library(store).store)
    photos = Photos(album, recipe)
    if waiting := len(album.unindexed(recipe)):
        say(f"Left out: {waiting:,} photos that `limeade images index` has yet to index.")
    if generated.holds(album):
        say(generated.LABEL)
    return photos


def index_album(album: "Album", recipe: str, backbone: str | None) -> None:
    count = album.index(recipe, backbone=backbone, progress=ProgressBar())
    say(f"Indexed {count:,} photos with {album.backbone}.")


@cli.group()
def images() -> None:
    """Import photos, and measure what advice on their superpixels is worth."""


@images.command("import")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@store_option
@recipe_option
@backbone_option
def import_(path: Path, store: Path, recipe: str, backbone: str | None) -> None:
    """Add and index a COCO-format set or a folder of photos. Run it again to resume."""
    from limeade_core.images.album import Album
    from limeade_core.store import Store

    album = Album(Store.open(store))
    imported = album.add(path, progress=ProgressBar())
    for name, reason in imported.skipped:
        say(f"Skipped {name}: {reason}")
    say(imported.summary)
    index_album(album, recipe, backbone)


@images.command()
@store_option
@recipe_option
@backbone_option
def index(store: Path, recipe: str, backbone: str | None) -> None:
    """Index the photos that are not indexed yet."""
    from limeade_core.images.album import Album

    index_album(Album(existing_library(store).store), recipe, backbone)


@images.command()
@study_options
@click.option("--shots", type=CommaList(int), default="2,10", help="Labelled photos to start from.")
@click.option("--runs", type=int, default=50, help="For each class.")
@click.option("--neighbours", type=int, help="Photos that a thumb brings in.  [default: 50]")
@click.option("--weight", type=float, help="Of advice, in labels.  [default: 1; 0.25 for the paper's update]")
def evaluate(store: Path, recipe: str, update: str | None, output: str, **options: Any) -> None:
    """The paper's Table 1: advice on two photos against their labels."""
    from simulations import images as study

    settings = study.ImageSettings(update=update or recipe, **options)
    summary = study.summarise(study.evaluate(indexed_photos(store, recipe), settings, progress=ProgressBar()))
    print_frame(study.as_table_1(summary) if output == "table" else summary, output)
    say("The advice is simulated from the annotations.")


@images.command()
@study_options
@click.option("--shots", type=CommaList(int), default="2", help="Labelled photos to start from.")
@click.option("--runs", type=int, default=10, help="For each class.")
def grid(store: Path, recipe: str, update: str | None, output: str, **options: Any) -> None:
    """Try neighbours and weights on the validation photos alone."""
    from simulations import images as study

    settings = study.ImageSettings(update=update or recipe, **options)
    print_frame(study.grid(indexed_photos(store, recipe), settings, progress=ProgressBar()), output)


@images.command()
@click.argument("name", metavar="CLASS")
@store_option
@format_option
def predict(name: str, store: Path, output: str) -> None:
    """Score every photo for a class that was taught on the Images page."""
    from limeade_core.images.learners import DefaultLearner
    from limeade_core.images.lessons import Lesson

    print_frame(Lesson.open(DefaultLearner(indexed_photos(store)), name).predictions(), output)
