"""The paper's Table 4: how well a feed is ranked from a few of its ratings, with and without its advice."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from limeade_core.errors import LimeadeError
from limeade_core.library import Library
from limeade_core.seeds import generator
from limeade_core.settings import FeedSettings, check_number
from limeade_core.store.history import State, origin
from limeade_core.text.index import Index
from limeade_core.text.recommender import Recommender, Taught
from simulations import draws
from simulations.draws import Judged
from simulations.metrics import METRICS, measure
from simulations.naming import name_of, require
from simulations.workers import Workers

ORDERS = ("sampled", "time")
COLUMNS = ["preset", "labels", "arm", *METRICS, "chance", "draws", "left_out"]


@dataclass(frozen=True, kw_only=True)
class ReplaySettings:
    presets: tuple[Any, ...] = ("paper", "hybrid")
    """Rankers, by name or as scikit-learn estimators."""
    sizes: tuple[int, ...] = (2, 5, 10)
    samples: int = 10
    seed: int = 0
    controls: bool = False
    order: str = "sampled"
    """`sampled` gives all of a feed's advice at every size, as the paper does; `time` only what came earlier."""
    strength: float = 1.0
    k: int = 10

    def __post_init__(self) -> None:
        require(self, "presets", "sizes")
        for preset in self.presets:
            FeedSettings(ranker=preset, strength=self.strength)
        for size in self.sizes:
            check_number("A size", size, 1, 1_000, whole=True)
        check_number("Samples", self.samples, 1, 1_000, whole=True)
        check_number("k", self.k, 1, whole=True)
        if self.order not in ORDERS:
            raise LimeadeError(f"The order must be {' or '.join(ORDERS)}; got {self.order!r}.")


class Log(NamedTuple):
    has_advice: bool
    has_dislikes: bool

    @classmethod
    def of(cls, states: dict[str, State]) -> "Log":
        return cls(
            any(state.advice for state in states.values()),
            any(-1 in state.ratings.values() for state in states.values()),
        )


class Trial(NamedTuple):
    arms: dict[str, Taught]
    test: np.ndarray
    """Positions among the feed's judged papers."""


def logged_states(library: Library) -> dict[str, State]:
    states = {feed_id: state for feed_id, state in library.states().items() if state.ratings or state.advice}
    if not states:
        raise LimeadeError("This store has no ratings or advice yet. Import a log, or curate a feed.")
    return states


def duplicates(states: dict[str, State]) -> list[str]:
    """Of feeds whose actions mostly have one origin, all but the longest: they are one person's evidence."""
    origins = {}
    for feed_id, state in sorted(states.items()):
        own = origin(feed_id)
        origins[feed_id] = Counter(
            action.target or own for action in state.actions if action.kind != "setting"
        )
    longest: dict[str, str] = {}
    for feed_id, counts in sorted(origins.items(), key=lambda pair: -pair[1].total()):
        longest.setdefault(counts.most_common(1)[0][0], feed_id)
    return sorted(states.keys() - longest.values())


def distinct_states(library: Library) -> dict[str, State]:
    states = logged_states(library)
    for feed_id in duplicates(states):
        del states[feed_id]
    return states


def replay(
    library: Library, settings: ReplaySettings | None = None, workers: Workers | None = None
) -> pd.DataFrame:
    """A row for each feed, preset, size and arm, averaged over draws, or one whose `left_out` says why not."""
    states = logged_states(library)
    log, copies = Log.of(states), duplicates(states)
    task = partial(_replay_feed, settings or ReplaySettings(), log, copies)
    return (workers or Workers()).map("Replaying feeds", task, library, states, log, copies)


def _replay_feed(
    settings: ReplaySettings, log: Log, copies: list[str], index: Index, feed_id: str, state: State
) -> pd.DataFrame:
    logged = Taught.of(state, index)
    unheld = [advice.j for advice in logged.advice if not len(index.holders(advice.j).rows)]
    taught = Taught(logged.ratings, [advice for advice in logged.advice if advice.j not in unheld])
    judged = Judged.of(index, taught, None if log.has_dislikes else (settings.seed, feed_id))
    reason = "mostly the actions of another feed" if feed_id in copies else _unusable(judged, taught, log)
    drawn = {
        size: trials
        for size in settings.sizes
        if not reason and (trials := _trials(settings, index, feed_id, state, taught, judged, size))
    }
    rows: list[dict[str, Any]] = [
        {"labels": size, "left_out": reason or "too few ratings to train and test"}
        for size in settings.sizes
        if size not in drawn
    ]
    for preset in settings.presets if drawn else ():
        recommender = Recommender(index, FeedSettings(ranker=preset, strength=settings.strength))
        for size, arms in zip(
            drawn, evaluate(recommender, judged, list(drawn.values()), settings.k), strict=True
        ):
            same = {"preset": name_of(preset), "labels": size, "draws": len(drawn[size])}
            rows += [same | {"arm": arm} | measures for arm, measures in arms.items()]
    about = {
        "thumbs": len(taught.advice),
        "unheld_terms": ", ".join(unheld),
        "unknown_papers": len(state.ratings) - len(taught.ratings),
        "stand_ins": not log.has_dislikes,
    }
    return pd.DataFrame(
        [
            dict.fromkeys(COLUMNS, np.nan) | {"preset": "", "arm": "", "left_out": ""} | row | about
            for row in rows
        ]
    )


def evaluate(
    recommender: Recommender, judged: Judged, groups: list[list[Trial]], k: int = 10
) -> list[dict[str, dict[str, float]]]:
    """For each group of trials, whose tests are equally long: each arm's measures, averaged over the trials."""
    lessons = [trial.arms[arm] for trials in groups for arm in trials[0].arms for trial in trials]
    scores, results = recommender.score(lessons, judged.rows), []
    for trials in groups:
        arms = list(trials[0].arms)
        tests = np.tile([trial.test for trial in trials], (len(arms), 1))
        own, scores = scores[: len(tests)], scores[len(tests) :]
        measures = measure(np.take_along_axis(own, tests, 1), judged.liked[tests], k)
        means = np.reshape(list(measures.values()), (len(measures), len(arms), -1)).mean(axis=2)
        results.append(
            {arm: dict(zip(measures, row, strict=True)) for arm, row in zip(arms, means.T, strict=True)}
        )
    return results


def _unusable(judged: Judged, taught: Taught, log: Log) -> str:
    if not judged.liked.any():
        return "no like"
    if judged.liked.all():
        return "no dislike"
    return "no advice" if log.has_advice and not taught.advice else ""


def _trials(
    settings: ReplaySettings,
    index: Index,
    feed_id: str,
    state: State,
    taught: Taught,
    judged: Judged,
    size: int,
) -> list[Trial]:
    rng = generator(settings.seed, feed_id, size)
    if settings.order == "time":
        known, seen = draws.before_rating(state, index, size)
        lessons = [(known, np.flatnonzero(np.isin(judged.rows, list(seen))))]
    else:
        sets = draws.sampled(judged, size, settings.samples, rng)
        lessons = [(Taught(judged.ratings(training), taught.advice), training) for training in sets]

    trials = []
    for known, used in lessons:
        untested = np.zeros(len(judged.rows), bool)
        untested[used] = True
        if judged.liked[~untested].all() or not judged.liked[~untested].any():
            continue
        arms = {"baseline": Taught(known.ratings)} | ({"limeade": known} if taught.advice else {})
        if settings.controls and taught.advice:
            # No arm is tested on the further ratings, so that all arms rank the same papers.
            more = draws.further(judged, used, len(known.advice), rng)
            if len(more) < len(known.advice):
                continue
            untested[more] = True
            vocabulary = index.vocabulary
            terms = vocabulary.terms[rng.choice(len(vocabulary.terms), len(known.advice))].tolist()
            arms["equal effort"] = Taught({**known.ratings, **judged.ratings(more)})
            arms["advice alone"] = Taught({}, known.advice)
            arms["random terms"] = Taught(
                known.ratings,
                [advice._replace(j=term) for advice, term in zip(known.advice, terms, strict=True)],
            )
        trials.append(Trial(arms, np.flatnonzero(~untested)))
    return trials
