"""The paper's image study: is advice on two photos worth more than their labels?"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from limeade_core.errors import LimeadeError
from limeade_core.images.learners import LEARNERS, Learner, Model, Region, balanced_accuracy
from limeade_core.images.photos import Photos
from limeade_core.progress import Progress, silent
from limeade_core.seeds import digest, generator
from simulations.statistics import estimate, holm, verdict

PAPER_CLASSES = (
    *("baseball glove", "bed", "cake", "carrot", "cow", "donut", "fire hydrant", "fork", "frisbee"),
    *("giraffe", "horse", "knife", "motorcycle", "scissors", "sink", "skateboard", "snowboard"),
    *("suitcase", "surfboard", "toothbrush"),
)
FEWEST_PHOTOS = 60
NEIGHBOURS, WEIGHTS = (1, 5, 10, 25, 50, 100), (0.25, 0.5, 1.0, 2.0, 4.0)
OVERALL = "(all classes)"


@dataclass(frozen=True)
class ImageSettings:
    classes: tuple[str, ...] = ()
    shots: tuple[int, ...] = (2, 10)
    """Labelled photos to start from, half of them of the class."""
    runs: int = 50
    update: str = "default"
    neighbours: int | None = None
    weight: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if not self.shots or any(shots < 2 or shots % 2 for shots in self.shots):
            raise LimeadeError("Shots are even numbers from 2: half of the photos show the class.")
        if not 1 <= self.runs <= 10_000:
            raise LimeadeError("Runs number from 1 to 10,000.")
        if self.update not in LEARNERS:
            raise LimeadeError(f"The update is one of {', '.join(LEARNERS)}.")
        if any(value is not None and not 0 < value < np.inf for value in (self.neighbours, self.weight)):
            raise LimeadeError("Neighbours and weight are positive numbers.")


@dataclass(frozen=True)
class Draw:
    labels: dict[int, int]
    shown: dict[int, int]
    """One more photo of each side, which the baseline gets as labels and LIMEADE as advice."""
    pool: np.ndarray
    test: list[np.ndarray]
    """The photos with the class, and those without."""
    validation: list[np.ndarray]


def default_classes(photos: Photos) -> tuple[str, ...]:
    """Those with enough photos on both sides: the paper's, if it has any of them."""
    counts = photos.classes.sum()
    enough = tuple(counts.index[counts.between(FEWEST_PHOTOS, photos.annotated.sum() - FEWEST_PHOTOS)])
    return tuple(name for name in enough if name in PAPER_CLASSES) or enough


def validation_photos(photos: Photos, seed: int) -> np.ndarray:
    """A fifth of the photos. In no run are they labelled, neighbours or tested on."""
    return np.array([digest("validation", seed, photo_id) % 5 == 0 for photo_id in photos.ids])


def draw(photos: Photos, name: str, shots: int, run: int, seed: int, held: np.ndarray) -> Draw:
    rng, has = generator("images", seed, name, run), photos.classes[name].to_numpy()
    labels: dict[int, int] = {}
    shown, test, pool = {}, [], ~held
    for label, side in ((1, has), (-1, ~has & photos.annotated)):
        rows = rng.permutation(np.flatnonzero(side & ~held))
        tested, rest = np.split(rows, [len(rows) // 3])
        if not len(tested) or len(rest) <= shots // 2:
            raise LimeadeError(f"There are too few photos with and without {name} for {shots} shots.")
        shown[rest[0]] = label
        labels |= dict.fromkeys(rest[1 : 1 + shots // 2], label)
        test.append(tested)
    pool[[*labels, *np.concatenate(test)]] = False
    validation = [np.flatnonzero(held & has), np.flatnonzero(held & ~has & photos.annotated)]
    return Draw(labels, shown, pool, test, validation)


def evaluate(photos: Photos, settings: ImageSettings, *, progress: Progress = silent) -> pd.DataFrame:
    """Test accuracy for each class, run, number of shots and arm."""
    rows, options = [], {"neighbours": settings.neighbours, "weight": settings.weight}
    for keys, learner, own, initial, advice in _trials(photos, settings, progress):
        whole = [(Region(photo), label) for photo, label in own.shown.items()]
        models = {
            "initial": initial,
            "baseline": learner.fit(own.labels | own.shown),
            "limeade": learner.fit(own.labels, advice, pool=own.pool, **options),  # type: ignore[arg-type]
            "whole image": learner.fit(own.labels, whole, pool=own.pool, **options),  # type: ignore[arg-type]
        }
        test = [learner.features[side] for side in own.test]
        rows += [(*keys, arm, _accuracy(model, test)) for arm, model in models.items()]
    return pd.DataFrame(rows, columns=["class", "run", "shots", "arm", "accuracy"])


def grid(photos: Photos, settings: ImageSettings, *, progress: Progress = silent) -> pd.DataFrame:
    """The paper's search over neighbours and weight, best first. It reads no test photo."""
    rows = []
    for (name, _, shots), learner, own, _, advice in _trials(photos, settings, progress):
        if not all(map(len, own.validation)):
            raise LimeadeError(f"The validation photos do not include both sides of {name}.")
        validation = [learner.features[side] for side in own.validation]
        baseline = _accuracy(learner.fit(own.labels | own.shown), validation)
        for k, weight in product(NEIGHBOURS, WEIGHTS):
            model = learner.fit(own.labels, advice, pool=own.pool, neighbours=k, weight=weight)
            accuracy = _accuracy(model, validation)
            rows.append((shots, k, weight, accuracy, accuracy - baseline))
    cells = pd.DataFrame(rows, columns=["shots", "neighbours", "weight", "accuracy", "gain"])
    means = cells.groupby(["shots", "neighbours", "weight"], as_index=False).mean()
    return means.sort_values(["shots", "accuracy"], ascending=[True, False], ignore_index=True)


def summarise(result: pd.DataFrame) -> pd.DataFrame:
    """`change` is from the initial model and `gain` over the baseline. Overall, the class is the unit."""
    by_run = result.pivot_table("accuracy", ["shots", "class", "run"], "arm", sort=False)
    rows = []
    for shots, own in by_run.groupby("shots"):
        for name, units in [*own.groupby("class"), (OVERALL, own.groupby("class").mean())]:
            for arm in units:
                change, gain = units[arm] - units["initial"], units[arm] - units["baseline"]
                row = {"class": name, "shots": shots, "arm": arm, "accuracy": units[arm].mean()}
                if arm != "initial":
                    row |= {"change": change.mean(), "change_se": change.sem()}
                if arm not in ("initial", "baseline"):
                    row |= {"gain": gain.mean(), "gain_se": gain.sem(), "p": estimate(gain).p}
                rows.append(row)
    table = pd.DataFrame(rows)
    table["p_holm"] = table.groupby(["shots", "arm", table["class"] == OVERALL]).p.transform(holm)
    table["verdict"] = pd.Series(map(verdict, table.gain, table.p_holm)).where(table.gain.notna())
    return table


def as_table_1(summary: pd.DataFrame) -> pd.DataFrame:
    """For reading: a row for each class, in percentage points."""
    arms = {arm: own.set_index(["shots", "class"]) for arm, own in summary.groupby("arm")}

    def points(arm: str, column: str) -> pd.Series:
        own = arms[arm][[column, f"{column}_se"]] * 100
        return own.apply(lambda row: "{:+.1f} ± {:.1f}".format(*row).removesuffix(" ± nan"), axis=1)

    return pd.DataFrame(
        {
            "initial": arms["initial"].accuracy.map("{:.1%}".format),
            **{f"Δ {arm}": points(arm, "change") for arm in ("baseline", "limeade", "whole image")},
            "gain": points("limeade", "gain"),
            "p (Holm)": arms["limeade"].p_holm.map("{:.2g}".format).replace("nan", ""),
            "verdict": arms["limeade"].verdict,
        }
    ).reset_index()


def _trials(
    photos: Photos, settings: ImageSettings, progress: Progress
) -> Iterator[tuple[tuple[str, int, int], Learner, Draw, Model, list[tuple[Region, int]]]]:
    """Each draw with its simulated advice: up on the class's outline, down on what misleads the most."""
    classes = tuple(dict.fromkeys(settings.classes)) or default_classes(photos)
    if not classes:
        raise LimeadeError(
            f"No class is annotated in {FEWEST_PHOTOS} photos and absent from as many. "
            "Import a COCO-format set, or name smaller classes with --classes."
        )
    if unknown := [name for name in classes if name not in photos.classes]:
        raise LimeadeError(f"No photo is annotated with {', '.join(unknown)}.")
    held = validation_photos(photos, settings.seed)
    for name in classes:  # refuse before the long work, not in the middle of it
        draw(photos, name, max(settings.shots), 0, settings.seed, held)
    showing = cache(photos.showing)
    trials = list(product(classes, range(settings.runs), sorted(set(settings.shots))))
    learner = LEARNERS[settings.update](photos, np.flatnonzero(held) if held.any() else None)
    with threadpool_limits(1 if photos.recipe == "default" else None):  # the fits are too small to share out
        for done, (name, run, shots) in enumerate(trials, 1):
            own = draw(photos, name, shots, run, settings.seed, held)
            initial, (positive, negative) = learner.fit(own.labels), own.shown
            misleading = int(learner.explain(initial, negative).argmax())
            advice = [
                (Region(positive, tuple(showing(positive, name))), 1),
                (Region(negative, (misleading,)), -1),
            ]
            yield (name, run, shots), learner, own, initial, advice
            progress("Simulating advice on photos", done, len(trials))


def _accuracy(model: Model, sides: list[np.ndarray]) -> float:
    return balanced_accuracy(*map(model.scores, sides))
