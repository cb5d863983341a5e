"""Which thumbs helped or hurt their feed: its replayed NDCG with all of them, less that without one."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from limeade_core.errors import LimeadeError
from limeade_core.library import Library
from limeade_core.seeds import generator
from limeade_core.settings import FeedSettings
from limeade_core.store.history import State
from limeade_core.text.index import Index
from limeade_core.text.recommender import Recommender, Taught
from simulations import draws
from simulations.draws import Judged
from simulations.replay import ReplaySettings, Trial, evaluate
from simulations.workers import Workers

COLUMNS = {"term": str, "label": int, "effect": float, "ndcg": float, "verdict": str, "stand_ins": bool}
HELPED, HURT, LITTLE, UNTESTED = "helped", "hurt", "little effect", "too few ratings"
NO_THUMBS = "There are no thumbs on terms to audit."
NOTICEABLE = 0.005  # of NDCG


@dataclass(frozen=True, kw_only=True)
class AuditSettings:
    preset: Any = "hybrid"
    sizes: tuple[int, ...] = (2, 5, 10)
    samples: int = 10
    strength: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        ReplaySettings(presets=(self.preset,), sizes=self.sizes, samples=self.samples, strength=self.strength)


def audit(
    library: Library, settings: AuditSettings | None = None, workers: Workers | None = None
) -> pd.DataFrame:
    """A row a standing thumb. `ndcg` is its feed's with all thumbs; `effect` is what this one adds."""
    states = {feed_id: state for feed_id, state in library.states().items() if state.advice}
    if not states:
        raise LimeadeError(NO_THUMBS)
    task = partial(audit_feed, settings or AuditSettings())
    return (workers or Workers()).map("Auditing advice", task, library, states)


def audit_feed(settings: AuditSettings, index: Index, feed_id: str, state: State) -> pd.DataFrame:
    """On the replay's own draws. A feed with no dislike is tested against unrated papers."""
    taught, stand_ins = Taught.of(state, index), -1 not in state.ratings.values()
    advice = list(taught.advice)
    judged = Judged.of(index, taught, (settings.seed, feed_id) if stand_ins else None)
    recommender = Recommender(index, FeedSettings(ranker=settings.preset, strength=settings.strength))
    # The last arm leaves nothing out.
    arms = {str(out): advice[:out] + advice[out + 1 :] for out in range(len(advice) + 1)}
    drawn = (
        draws.sampled(judged, size, settings.samples, generator(settings.seed, feed_id, size))
        for size in settings.sizes
    )
    groups = [
        [
            Trial(
                {arm: Taught(judged.ratings(training), kept) for arm, kept in arms.items()},
                np.setdiff1d(np.arange(len(judged.rows)), training),
            )
            for training in sets
        ]
        for sets in drawn
        if advice and len(sets)
    ]
    measured = evaluate(recommender, judged, groups) if groups else []
    by_size = [[measures["ndcg"] for measures in by_arm.values()] for by_arm in measured]
    *without, ndcg = np.mean(by_size, axis=0) if by_size else np.full(len(arms), np.nan)
    rows = [
        (thumb.j, thumb.a, ndcg - rest, ndcg, _verdict(ndcg - rest), stand_ins)
        for thumb, rest in zip(advice, without, strict=True)
    ]
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)


def _verdict(effect: float) -> str:
    if np.isnan(effect):
        return UNTESTED
    if abs(effect) < NOTICEABLE:
        return LITTLE
    return HELPED if effect > 0 else HURT


def tally(result: pd.DataFrame) -> pd.DataFrame:
    """Counts of verdicts for thumbs up and down. It names no feed or term."""
    actions = result.label.map({1: "thumb up", -1: "thumb down"}).rename("action")
    return result.groupby([actions, "verdict"]).size().reset_index(name="thumbs")


def headline(result: pd.DataFrame) -> str:
    if result.empty:
        return NO_THUMBS
    count = result.verdict.value_counts().get
    untested = f"; {count(UNTESTED):,} could not be tested for lack of ratings" if count(UNTESTED) else ""
    return (
        f"Of {len(result):,} thumbs, {count(HELPED, 0):,} helped their feed, {count(HURT, 0):,} hurt it "
        f"and {count(LITTLE, 0):,} had little effect{untested}."
    )
