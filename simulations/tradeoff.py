"""The paper's Figure 6: how many terms are left to act on as a feed takes advice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from limeade_core.advice.algorithm import Advice
from limeade_core.library import Library
from limeade_core.seeds import generator
from limeade_core.settings import FeedSettings, check_number
from limeade_core.store.history import State, fold
from limeade_core.text.display import Candidates, Variety, variety
from limeade_core.text.index import Index
from limeade_core.text.recommender import PAGE, Recommender, Taught, best
from simulations.naming import name_of, require
from simulations.replay import distinct_states
from simulations.statistics import summarise
from simulations.workers import Workers

MEASURES = list(Variety._fields)
POLICY = ["policy", "gamma"]


@dataclass(frozen=True, kw_only=True)
class TradeoffSettings:
    simulate: int = 0
    """Thumbs that a simulated reader adds to each feed."""
    from_likes: int = 0
    """If not 0, each feed starts from this many of its likes, with none of its other ratings or its advice."""
    policies: tuple[Any, ...] = ("greedy", "gamma", "fresh")
    gammas: tuple[float, ...] = (2.0, 4.0)
    preset: Any = "hybrid"
    strength: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        require(self, "policies", "gammas")
        check_number("Simulated thumbs", self.simulate, 0, 200, whole=True)
        check_number("The number of likes", self.from_likes, 0, whole=True)
        self.displays()

    def displays(self) -> list[FeedSettings]:
        return displays(FeedSettings(ranker=self.preset, strength=self.strength), self.policies, self.gammas)


def displays(base: FeedSettings, policies: Sequence[Any], gammas: Sequence[float]) -> list[FeedSettings]:
    """The policy `gamma` once for each gamma, and the others once."""
    return [
        replace(base, policy=policy, gamma=gamma)
        for policy in policies
        for gamma in (gammas if policy == "gamma" else [base.gamma])
    ]


def display_columns(settings: FeedSettings) -> dict[str, Any]:
    gamma = {"gamma": settings.gamma, "greedy": np.inf}.get(settings.policy, np.nan)
    return {"policy": name_of(settings.policy), "gamma": float(gamma)}


def display_names(frame: pd.DataFrame) -> pd.Series:
    """Such as "fresh" and "gamma 4"."""
    return frame.policy.where(frame.policy != "gamma", "gamma " + frame.gamma.map("{:g}".format).astype(str))


def tradeoff(
    library: Library, settings: TradeoffSettings | None = None, workers: Workers | None = None
) -> pd.DataFrame:
    """A row for each feed, policy and number of thumbs. `step` counts the simulated ones among them."""
    task = partial(_trace_feed, settings or TradeoffSettings())
    return (workers or Workers()).map("Tracing feeds", task, library, distinct_states(library))


def _trace_feed(settings: TradeoffSettings, index: Index, feed_id: str, state: State) -> pd.DataFrame:
    recommenders = [Recommender(index, display) for display in settings.displays()]
    latest = Taught.of(state, index)
    if settings.from_likes:
        likes = sorted(
            (row for row, label in latest.ratings.items() if label > 0), key=index.paper_ids.__getitem__
        )
        latest = Taught(
            dict.fromkeys(
                generator(settings.seed, feed_id).permutation(likes)[: settings.from_likes].tolist(), 1
            )
        )
    moments = [latest] if settings.from_likes else list(_moments(state, index))
    pages = [_first_page(recommenders[0], taught) for taught in moments]

    rows = []
    for recommender in recommenders:
        varieties = [variety(page, recommender.display(page)) for page in pages]
        varieties += _simulate(recommender, latest, settings.simulate)
        for actions, measures in enumerate(varieties):
            step = max(actions - len(pages) + 1, 0)
            rows.append(
                display_columns(recommender.settings)
                | {"actions": actions, "step": step}
                | measures._asdict()
            )
    return pd.DataFrame(rows)


def _moments(state: State, index: Index) -> Iterator[Taught]:
    """The feed just before its first thumb, and just after each."""
    thumbs = [position for position, action in enumerate(state.actions) if action.kind == "advice"]
    for end in [*(thumbs[:1] or [len(state.actions)]), *(position + 1 for position in thumbs)]:
        yield Taught.of(fold(state.actions[:end], term_key=index.vocabulary.key), index)


def _first_page(recommender: Recommender, taught: Taught) -> list[Candidates]:
    model = recommender.fit([taught])[0]
    unrated = np.ones(len(recommender.index), bool)
    unrated[list(taught.ratings)] = False
    return recommender.candidates(model, taught, best(model.scores(), PAGE, unrated))


def _simulate(recommender: Recommender, taught: Taught, thumbs: int) -> Iterator[Variety]:
    """A reader who thumbs up the strongest term on show that they have not rated, for as long as there is one."""
    page = _first_page(recommender, taught) if thumbs else []
    picks = recommender.display(page)
    for _ in range(thumbs):
        shown = [(paper, at) for paper, picked in zip(page, picks, strict=True) for at in picked]
        if new := [(paper.contribution[at], paper.columns[at]) for paper, at in shown if not paper.rated[at]]:
            term = str(recommender.index.vocabulary.terms[max(new)[1]])
            taught = Taught(taught.ratings, [*taught.advice, Advice(term, 1)])
            page = _first_page(recommender, taught)
            picks = recommender.display(page)
        yield variety(page, picks)


def explained(result: pd.DataFrame) -> pd.DataFrame:
    """Without the moments at which a feed knew too little to explain anything."""
    return result[result.unique_terms > 0].assign(simulated=lambda rows: rows.step > 0)


def slopes(result: pd.DataFrame, measure: str = "unique_terms") -> pd.DataFrame:
    """Terms gained or lost per thumb: a least-squares slope within each feed, then their mean and its interval."""
    rows, keys = explained(result), [*POLICY, "simulated"]
    thumbs = rows.actions - rows.groupby([*keys, "feed_id"], dropna=False).actions.transform("mean")
    sums = (
        rows.assign(xy=thumbs * rows[measure], xx=thumbs**2)
        .groupby([*keys, "feed_id"], dropna=False, sort=False)[["xy", "xx"]]
        .sum()
    )
    table = summarise(sums[sums.xx > 0].assign(slope=sums.xy / sums.xx).reset_index(), keys, "slope")
    table = table.astype({"gamma": float, "simulated": bool})
    return table.rename(columns={"mean": "slope", "low": "slope_low", "high": "slope_high"}).drop(
        columns=["wins", "losses"]
    )


def by_actions(result: pd.DataFrame) -> pd.DataFrame:
    groups = explained(result).groupby([*POLICY, "simulated", "actions"], dropna=False)
    table = groups[MEASURES].mean().assign(feeds=groups.size()).reset_index()
    table = table[[*POLICY, "actions", *MEASURES, "feeds", "simulated"]]
    return table.merge(slopes(result).drop(columns=["feeds", "p"]), how="left", on=[*POLICY, "simulated"])


def headline(result: pd.DataFrame) -> str:
    """One plain sentence on each feed's last page."""
    rows = explained(result)
    last = rows[rows.actions == rows.groupby("feed_id").actions.transform("max")]
    if last.actions.any():
        last = last[last.actions > 0]
    if last.empty:
        return "No feed has a like or a thumb up yet, so no paper has terms to show."
    means = last.groupby(display_names(last), sort=False).unrated_terms.mean()
    when = (
        f"After {last.step.max()} simulated thumbs"
        if last.simulated.any()
        else "After its last thumb"
        if last.actions.any()
        else "With no thumbs given yet"
    )
    offers = ", ".join(f"{count:.1f} under {name}" for name, count in means.items())
    return f"{when}, a feed's first page offers this many terms that are not yet rated: {offers}."
