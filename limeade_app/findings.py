"""What the Overview and the report both say. None of it names a feed, a paper or a term."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import altair as alt
import pandas as pd

from limeade_app.charts import replay as replay_charts
from limeade_app.charts.tradeoff import terms_by_actions
from limeade_core.errors import LimeadeError
from limeade_core.library import Library
from limeade_core.store.aggregates import ACTIONS, Contents
from simulations import answers, replay_summary, runs
from simulations.replay import ReplaySettings
from simulations.runs import Run
from simulations.tradeoff import TradeoffSettings, by_actions

STANDARD = {"replay": ReplaySettings(), "tradeoff": TradeoffSettings()}
NOT_RUN = "This has not been measured yet."
STALE = "The papers or the log have changed since this was measured."


@dataclass(frozen=True)
class Finding:
    question: str
    answer: str = NOT_RUN
    notes: list[str] = field(default_factory=list)
    charts: list[alt.TopLevelMixin] = field(default_factory=list)
    table: pd.DataFrame | None = None


class Findings(NamedTuple):
    runs: dict[str, Run]
    by_kind: dict[str, Finding]


def find(library: Library, run_ids: Sequence[str] = ()) -> Findings:
    """From the runs named, or else saved ones: up to date if possible, then with standard settings."""
    used = {}
    for run_id in run_ids:
        if not (run := runs.load(library, run_id)):
            raise LimeadeError(f"There is no run {run_id[:20]!r} in this store.")
        used[run.kind] = run
    for kind in ("replay", "tradeoff", "sweep"):
        if kind not in used and (newest := runs.latest(library, kind)):
            standard = runs.latest(library, STANDARD[kind]) if kind in STANDARD else None
            used[kind] = standard if standard and standard.stale == newest.stale else newest
    found = {
        "replay": _advice(used.get("replay")),
        "tradeoff": _terms(library, used.get("tradeoff")),
        "sweep": _setting(library, used.get("sweep"), used.get("replay")),
    }
    for kind, finding in found.items():
        if kind in used and used[kind].stale:
            finding.notes.append(STALE)
    return Findings(used, found)


def due(used: dict[str, Run], run_ids: Sequence[str] = ()) -> list[Any]:
    """The standard experiments whose run is missing, or is stale and was not asked for by its id."""
    return [
        settings
        for kind, settings in STANDARD.items()
        if not (run := used.get(kind)) or (run.stale and run.run_id not in run_ids)
    ]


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
    # The ranker that the answer is about.
    drawn = by_size[
        by_size.preset == ("hybrid" if "hybrid" in set(by_size.preset) else by_size.preset.iloc[0])
    ]
    charts = [replay_charts.learning_curves(drawn)]
    if (by_size.arm == "limeade").any():
        charts.append(replay_charts.gains(drawn))
    meaning = (
        "Advice is a thumb up or down on a term that explains a paper. Ranking quality (NDCG) is 1 when "
        f"every liked paper comes first; a random order scores {by_size.chance.mean():.3f} here."
    )
    columns = [
        "preset",
        "labels",
        "arm",
        "ndcg",
        "chance",
        "auc",
        "gain",
        "gain_low",
        "gain_high",
        "p_holm",
        "verdict",
    ]
    return Finding(question, answer, [meaning, *notes], charts, by_size[columns])


def _terms(library: Library, run: Run | None) -> Finding:
    question = "Are people running out of terms to act on?"
    if not run:
        return Finding(question)
    means = by_actions(run.result)
    charts = [terms_by_actions(means, measure) for measure in ("unrated_terms", "faithfulness")]
    meaning = (
        "A policy chooses which terms to show. Each feed's pages are worked out again under each policy. "
        "Faithfulness is 1 when the terms shown are a paper's strongest."
    )
    return Finding(
        question,
        answers.running_out(run.result, library.defaults),
        [meaning],
        charts if means.actions.any() else [],
    )


def _setting(library: Library, sweep: Run | None, replay: Run | None) -> Finding:
    question, now = "Which setting is recommended?", library.defaults
    policy = f"gamma {now.gamma:g}" if now.policy == "gamma" else now.policy
    notes = [f"New feeds get the “{now.ranker}” ranker, the “{policy}” policy and strength {now.strength:g}."]
    if sweep:
        from simulations import sweep_summary

        return Finding(question, sweep_summary.headline(sweep.result), notes)
    notes.append("Policy and strength have not been tuned: a sweep does that.")
    return Finding(question, answers.better_ranker(replay.result) if replay else NOT_RUN, notes)
