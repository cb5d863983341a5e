"""What the Overview and the report both say. None of it names a feed, a paper or a term."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from limeade_app.charts import overview as charts
from limeade_app.charts.tradeoff import terms_by_actions
from limeade_app.charts.tuning import heat_map
from limeade_core.errors import LimeadeError
from limeade_core.library import Library
from limeade_core.settings import FeedSettings
from limeade_core.store.aggregates import ACTIONS, Contents
from simulations import answers, replay_summary, runs, sweep_summary
from simulations.replay import ReplaySettings
from simulations.runs import Run
from simulations.tradeoff import TradeoffSettings, by_actions

KINDS = ("replay", "tradeoff", "sweep")
STANDARD = {"replay": ReplaySettings(), "tradeoff": TradeoffSettings()}
NOT_RUN = "This has not been measured yet."
STALE = "The papers or the log have changed since this was measured."


@dataclass(frozen=True)
class Finding:
    question: str
    answer: str = NOT_RUN
    notes: list[str] = field(default_factory=list)
    charts: list[Any] = field(default_factory=list)
    table: pd.DataFrame | None = None


def evidence(library: Library, run_ids: Sequence[str] = ()) -> dict[str, Run]:
    """By kind: the runs named, or else the saved one with standard settings, or else the newest."""
    named = {}
    for run_id in run_ids:
        if not (run := runs.load(library, run_id)):
            raise LimeadeError(f"There is no run {run_id[:20]!r} in this store.")
        if run.kind not in KINDS:
            raise LimeadeError(f"The run {run_id} is not a replay, a tradeoff or a sweep.")
        named[run.kind] = run
    used = {}
    for kind in KINDS:
        run = named.get(kind)
        for wanted in (STANDARD[kind], kind) if kind in STANDARD else (kind,):
            run = run or runs.latest(library, wanted)
        if run:
            used[kind] = run
    return used


def due(used: dict[str, Run], run_ids: Sequence[str] = ()) -> list[Any]:
    """The standard experiments that are missing or stale, unless a run of their kind was named."""
    return [
        settings
        for kind, settings in STANDARD.items()
        if not (run := used.get(kind))
        or (run.run_id not in run_ids and (run.stale or run.settings != settings))
    ]


def find(used: dict[str, Run], defaults: FeedSettings) -> dict[str, Finding]:
    found = {
        "replay": _advice(used.get("replay")),
        "tradeoff": _terms(used.get("tradeoff"), defaults),
        "sweep": _setting(used.get("sweep"), used.get("replay"), defaults),
    }
    for kind, run in used.items():
        if run.settings != STANDARD.get(kind, run.settings):
            found[kind].notes.append(f"These are not the standard settings: `{runs.command(run.settings)}`.")
        if run.stale:
            found[kind].notes.append(STALE)
    return found


def counts(contents: Contents) -> dict[str, int]:
    actions = contents.sources[ACTIONS].sum().tolist()
    names = ["Papers", "Feeds", "Likes", "Dislikes", "Thumbs up", "Thumbs down"]
    return dict(zip(names, map(int, [contents.papers, contents.feeds, *actions]), strict=True))


def _advice(run: Run | None) -> Finding:
    question = "Does advice improve feeds?"
    if not run:
        return Finding(question)
    answer, notes = replay_summary.headline(run.result), replay_summary.notes(run.result)
    by_size = replay_summary.by_size(run.result)
    if by_size.empty:
        return Finding(question, answer, notes)
    ranker = "hybrid" if "hybrid" in set(by_size.preset) else by_size.preset.iloc[0]  # as in the answer
    drawn = by_size[by_size.preset == ranker]
    figures = [charts.quality(drawn), *([charts.gain(drawn)] if "limeade" in set(drawn.arm) else [])]
    meaning = (
        "Advice is a thumb up or down on a term that explains a paper. Ranking quality (NDCG) is 1 when "
        f"every liked paper comes first; a random order scores {by_size.chance.mean():.3f} here."
    )
    levels = ["preset", "labels", "arm", "ndcg", "chance", "auc"]
    table = by_size[[*levels, "gain", "gain_low", "gain_high", "p_holm", "verdict"]]
    return Finding(question, answer, [meaning, *notes], figures, table)


def _terms(run: Run | None, defaults: FeedSettings) -> Finding:
    question = "Are people running out of terms to act on?"
    if not run:
        return Finding(question)
    means = by_actions(run.result)
    measures = ("unrated_terms", "faithfulness") if means.actions.any() else ()
    meaning = (
        "A policy chooses which terms to show. Each feed's pages are worked out again under each policy. "
        "Faithfulness is 1 when the terms shown are a paper's strongest."
    )
    figures = [terms_by_actions(means, measure) for measure in measures]
    return Finding(question, answers.running_out(run.result, defaults), [meaning], figures)


def _setting(sweep: Run | None, replay: Run | None, now: FeedSettings) -> Finding:
    question = "Which setting is recommended?"
    policy = f"gamma {now.gamma:g}" if now.policy == "gamma" else now.policy
    notes = [f"New feeds get the “{now.ranker}” ranker, the “{policy}” policy and strength {now.strength:g}."]
    if sweep:
        notes.append(
            "Strength is how much a thumb weighs against a rating. The readers are simulated, not the log's."
        )
        notes.append(sweep_summary.against_ratings(sweep.result))
        figures = [heat_map(sweep_summary.cells(sweep.result))]
        return Finding(question, sweep_summary.headline(sweep.result), notes, figures)
    notes.append("Policy and strength have not been tuned: a sweep does that.")
    return Finding(question, answers.better_ranker(replay.result) if replay else NOT_RUN, notes)
