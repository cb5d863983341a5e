"""How many ratings one thumb is worth to a simulated reader."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from limeade_core.library import Library
from limeade_core.settings import FeedSettings, check_number
from simulations.closed_loop import simulate
from simulations.readers import ReaderSettings
from simulations.statistics import FEWEST, estimate, holm, summarise, verdict
from simulations.workers import Workers

MOST = 4  # ratings a thumb; the reader who only rates goes on long enough to tell this much
RATES = np.linspace(-1, MOST, 20 * (MOST + 1) + 1)


@dataclass(frozen=True, kw_only=True)
class WorthSettings(ReaderSettings):
    steps: int = 5
    repeats: int = 10
    preset: Any = "hybrid"
    policy: Any = "fresh"
    gamma: float = 4.0
    strength: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("Strength", self.strength, 0.001)
        self.cell()

    def cell(self) -> FeedSettings:
        return FeedSettings(ranker=self.preset, policy=self.policy, gamma=self.gamma, strength=self.strength)


def worth(
    library: Library, settings: WorthSettings | None = None, workers: Workers | None = None
) -> pd.DataFrame:
    """The steps of a reader who rates and thumbs, and of the same reader when it only rates (strength 0)."""
    settings = settings or WorthSettings()
    cell = settings.cell()
    plan = [(settings.steps, cell), (settings.steps * (1 + MOST), replace(cell, strength=0))]
    return simulate(library, settings, plan, workers or Workers())


def by_reader(result: pd.DataFrame) -> pd.DataFrame:
    """`worth` is the number of further ratings a thumb at which both readers' feeds are equally good.

    Its interval holds the rates that a paired t-test over feeds does not reject; infinity means beyond MOST.
    `verdict` sets thumbs against no thumbs, and `against_a_rating` a thumb against one more rating.
    """
    rows = []
    for reader, own in result.groupby("reader", sort=False):
        leads = _leads(own)
        tests = pd.DataFrame([estimate(leads[rate]) for rate in leads])
        gain, even = (tests.iloc[np.abs(RATES - rate).argmin()] for rate in (0, 1))
        last = own[own.strength > 0].query("step == step.max()")
        rows.append(
            {"reader": reader, "worth": _crossing(tests["mean"]), "low": _crossing(tests.low)}
            | {
                "high": _crossing(tests.high),
                "gain": gain["mean"],
                "gain_low": gain.low,
                "gain_high": gain.high,
            }
            | {
                "p": gain.p,
                "lead": even["mean"],
                "lead_p": even.p,
                "thumbs": last.thumbs.mean(),
                "feeds": len(leads),
            }
        )
    table = pd.DataFrame(rows)
    table["verdict"] = list(map(verdict, table.gain, holm(table.pop("p"))))
    table["against_a_rating"] = list(map(verdict, table.pop("lead"), holm(table.pop("lead_p"))))
    return table


def _leads(rows: pd.DataFrame) -> pd.DataFrame:
    """For each feed and rate: NDCG with thumbs, less that of ratings alone after `rate` more ratings a thumb."""
    leads = []
    for (feed_id, _), run in rows.groupby(["feed_id", "repeat"], sort=False):
        alone, both = run[run.strength == 0], run[(run.strength > 0) & (run.step > 0)]
        ratings = both.ratings.to_numpy() + np.outer(RATES, both.thumbs)
        # Where the feed has run out of papers to rate there is nothing to compare with.
        matched = np.interp(ratings, alone.ratings, alone.ndcg, right=np.nan)
        leads.append(pd.DataFrame((both.ndcg.to_numpy() - matched).T, [feed_id] * len(both), RATES))
    return pd.concat(leads).groupby(level=0).mean()


def _crossing(leads: pd.Series) -> float:
    """The first rate at which the thumbs' lead is gone."""
    if leads.isna().all():
        return np.nan
    return float(RATES[(leads <= 0).argmax()].round(2)) if (leads <= 0).any() else np.inf


def curves(result: pd.DataFrame) -> pd.DataFrame:
    """NDCG against clicks of either kind, as the mean over feeds with its interval."""
    rows = result.assign(
        setting=np.where(result.strength > 0, "thumbs, by " + result.reader, "ratings alone")
    )
    rows = rows.assign(clicks=rows.step + rows.thumbs)
    means = rows.groupby(["setting", "step", "feed_id"], as_index=False)[["ndcg", "clicks"]].mean()
    table = summarise(means, ["setting", "step"], "ndcg").rename(columns={"mean": "ndcg"})
    return table.assign(clicks=means.groupby(["setting", "step"]).clicks.mean().to_numpy())


def headline(result: pd.DataFrame) -> str:
    table = by_reader(result)
    if table.feeds.min() < FEWEST:
        return f"The data cannot tell yet what a thumb is worth: that takes {FEWEST} feeds."

    def rate(value: float) -> str:
        return f"over {MOST}" if value > MOST else f"{value:.1f}"

    said = [
        f"{rate(row['worth'])} ratings (95% interval {rate(row['low'])} to {rate(row['high'])}) "
        f"when it judges terms by {row['reader']}"
        if row["thumbs"]
        else f"nothing when it judges terms by {row['reader']}, since it found none to thumb"
        for row in table.to_dict("records")
    ]
    return f"To a simulated reader one thumb is worth {', and '.join(said)}."
