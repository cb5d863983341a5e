"""Indexing and explaining photos by the paper's recipe and by the default, side by side."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pandas as pd
from PIL import Image

from limeade_app.cli.base import print_frame
from limeade_core.images import backbones, recipes
from limeade_core.images.album import Album
from limeade_core.images.learners import LEARNERS
from limeade_core.images.photos import Photos
from limeade_core.store import Store

CLOCKS = {"wall": time.perf_counter, "cpu": time.process_time}


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True, help="Holds coco/.")
@click.option("--work", type=click.Path(path_type=Path), default="data/bench")
@click.option("--photos", "count", type=click.IntRange(2), default=6, help="To index.")
@click.option("--explained", type=click.IntRange(1), default=1, help="LIME takes about a minute for each.")
@click.option("--clock", type=click.Choice(list(CLOCKS)), default="wall")
def main(data: Path, work: Path, count: int, explained: int, clock: str) -> None:
    """Seconds a photo, through the product's own calls. Loading the libraries and ResNet-50 is not timed."""
    now, seconds = CLOCKS[clock], {}
    work.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=work) as folder:
        album = Album(Store.open(folder))
        for file in sorted((data / "coco/images").iterdir())[:count]:
            album.add(file)
        for recipe in recipes.RECIPES:
            with Image.open(album.picture(album.catalogue.index[0])) as picture:
                pixels = recipes.frame(picture, recipe)
            recipes.segment(pixels, recipe)
            recipes.embed(pixels[None], backbones.load(album.backbone))

            start = now()
            album.index(recipe)
            indexing = (now() - start) / count

            learner = LEARNERS[recipe](Photos(album, recipe))
            model, rows = learner.fit({0: 1, 1: -1}), range(count)[-explained:]
            start = now()
            for row in rows:
                learner.explain(model, row)
            seconds[recipe] = {"index": indexing, "explain": (now() - start) / len(rows)}
    table = pd.DataFrame(seconds)[["paper", "default"]]
    table = (table * 1000).add_suffix(" (ms)").assign(ratio=table.paper / table.default)
    print_frame(table.reset_index(names="a photo"), "table")


if __name__ == "__main__":
    main()
