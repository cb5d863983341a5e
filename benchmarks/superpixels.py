"""Do the superpixels that an explanation ranks first matter? Grey them out, and run the backbone again."""

from pathlib import Path

import click
import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from limeade_app.cli.base import ProgressBar, print_frame
from limeade_app.cli.images import indexed_photos
from limeade_core.images.learners import DefaultLearner
from limeade_core.seeds import generator
from simulations import images as study

DELETED = 3


@click.command()
@click.option("--store", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--samples", type=click.IntRange(2), default=100, help="For LIME; the paper's has 500.")
def main(store: Path, samples: int) -> None:
    """The fall in log-odds, on a test photo of each class, for its 10-shot model."""
    photos, progress, rows = indexed_photos(store), ProgressBar(), []
    learner, held = DefaultLearner(photos), study.validation_photos(photos, 0)
    classes = study.default_classes(photos)
    for name in classes:
        own = study.draw(photos, name, 10, 0, 0, held)
        model, row = learner.fit(own.labels), own.test[0][0]
        sizes = {
            "contributions": learner.contributions(model, row),
            "LIME": learner.lime(model, row, samples),
        }
        keys = np.vstack([*sizes.values(), generator(name).random((10, photos.counts[row]))])
        keep = (-keys).argsort().argsort() >= DELETED
        whole, *rest = learner.scores_with_only(model, row, np.vstack([np.ones_like(keep[0]), keep]))
        falls = whole - np.array(rest)
        rows.append((name, *falls[:2], falls[2:].mean(), spearmanr(*sizes.values()).statistic))
        progress("Explaining photos", len(rows), len(classes))
    table = pd.DataFrame(rows, columns=["class", *sizes, "random", "rank correlation"]).set_index("class")
    print_frame(pd.concat([table, table.agg(["mean", "sem"])]).reset_index(names="class"), "table")


if __name__ == "__main__":
    main()
