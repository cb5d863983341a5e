"""A sweep's tables, and the setting that it recommends. The feed is the unit of analysis."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from limeade_core.seeds import digest
from limeade_core.settings import FeedSettings
from simulations.closed_loop import CELL, MEASURES, cell_columns
from simulations.statistics import BETTER, FEWEST, WORSE, Estimate, estimate, holm, summarise, verdict
from simulations.tradeoff import display_names

FAITHFUL = 0.85  # the least that a recommended setting may have
LEVEL = (0.005, 2, 0.02)  # differences in NDCG, unrated terms and faithfulness too small to matter
ALONE = "ratings alone"


def names(frame: pd.DataFrame) -> pd.Series:
    """Such as "hybrid, gamma 4, strength 1"."""
    size = (", " + frame.pseudo_size.astype(str) + " papers a thumb").where(frame.pseudo_size > 0, "")
    advice = display_names(frame) + ", strength " + frame.strength.map("{:g}".format).astype(str) + size
    return frame.preset + ", " + advice.where(frame.strength > 0, ALONE)


DEFAULT = names(pd.DataFrame([cell_columns(FeedSettings())])).iloc[0]


def by_feed(result: pd.DataFrame) -> pd.DataFrame:
    """Averaged over readers, repeats and the steps after the start, with the gain over ratings alone."""
    groups = result[result.step > 0].groupby(["feed_id", *CELL], dropna=False, sort=False, as_index=False)
    rows = groups[MEASURES].mean()
    alone = rows.ndcg.where(rows.strength == 0).groupby([rows.feed_id, rows.preset]).transform("max")
    return rows.assign(gain=(rows.ndcg - alone).where(rows.strength > 0), setting=names(rows))


def cells(result: pd.DataFrame) -> pd.DataFrame:
    """A row for each setting. `frontier` marks those that no other beats on quality, variety and faithfulness."""
    rows = by_feed(result)
    table = rows.groupby([*CELL, "setting"], dropna=False, sort=False, as_index=False)[MEASURES].mean()
    gain = summarise(rows, ["setting"], "gain")
    table = table.assign(gain=gain["mean"], gain_low=gain.low, gain_high=gain.high, p_holm=holm(gain.p))
    table["verdict"] = np.where(table.strength > 0, list(map(verdict, table.gain, table.p_holm)), "")
    points = table[["ndcg", "unrated_terms", "faithfulness"]].to_numpy() / LEVEL
    beaten = [((points > point - 1).all(axis=1) & (points > point + 1).any(axis=1)).any() for point in points]
    table = table.assign(frontier=~np.array(beaten) & (table.strength > 0), feeds=gain.feeds)
    first = ["policy", "gamma", "strength", "ndcg", "gain", "gain_low", "gain_high", "p_holm", "verdict"]
    return table[[*first, *table.columns.difference([*first, "ratings"], sort=False)]]


def curves(result: pd.DataFrame) -> pd.DataFrame:
    """NDCG at each step for each setting, with its 95% interval over feeds."""
    rows = result.groupby(["feed_id", *CELL, "step"], dropna=False, sort=False, as_index=False).ndcg.mean()
    table = summarise(rows.assign(setting=names(rows)), ["setting", "step"], "ndcg")
    return table.rename(columns={"mean": "ndcg"})[["setting", "step", "ndcg", "low", "high", "feeds"]]


class Recommendation(NamedTuple):
    setting: str
    """The best faithful setting on half of the feeds."""
    over_default: Estimate
    """Its gain over the built-in default, on the other half."""
    verdict: str
    chosen_on: int
    reported_on: int


def recommend(result: pd.DataFrame) -> Recommendation:
    rows = by_feed(result)
    feeds = sorted(set(rows.feed_id), key=digest)
    choosing = rows.feed_id.isin(feeds[::2])
    means = (
        rows[choosing & (rows.strength > 0)].groupby("setting", sort=False)[["ndcg", "faithfulness"]].mean()
    )
    setting = str(means.ndcg[(means.faithfulness >= FAITHFUL) | (means.index == DEFAULT)].idxmax())
    default, chosen = (
        rows.ndcg[~choosing & (rows.setting == name)].to_numpy() for name in (DEFAULT, setting)
    )
    gain = estimate(chosen - default)
    return Recommendation(setting, gain, verdict(gain.mean, gain.p), len(feeds[::2]), len(feeds[1::2]))


def headline(result: pd.DataFrame) -> str:
    found = recommend(result)
    gain = found.over_default
    if found.reported_on < FEWEST:
        return f"The data cannot tell yet: choosing a setting and then checking it takes {2 * FEWEST} feeds."
    if found.setting == DEFAULT:
        return f"Keep the built-in default ({DEFAULT}): it did best for simulated readers of {found.chosen_on} feeds."
    evidence = (
        f"did best for simulated readers of {found.chosen_on} feeds, and on the other {found.reported_on} scored "
        f"{gain.mean:+.3f} against the built-in default (95% interval {gain.low:+.3f} to {gain.high:+.3f})."
    )
    if found.verdict == BETTER:
        return f"Use “{found.setting}”: it {evidence}"
    opening = "Keep" if found.verdict == WORSE else "The data cannot tell yet, so keep"
    return f"{opening} the default ({DEFAULT}). Its closest rival, “{found.setting}”, {evidence}"


def against_ratings(result: pd.DataFrame) -> str:
    """The default may be the best setting, and still no better than giving no thumbs."""
    gain = estimate(by_feed(result).set_index("setting").gain[[DEFAULT]])
    interval = "" if np.isnan(gain.low) else f" (95% interval {gain.low:+.3f} to {gain.high:+.3f})"
    return f"Under the default, these readers' thumbs change NDCG by {gain.mean:+.3f}{interval} against ratings alone."


def changes(result: pd.DataFrame, setting: str) -> dict[str, Any]:
    """What `Library.set_defaults` and `Feed.configure` take for a setting of this sweep."""
    distinct = result[CELL].drop_duplicates()
    cell = distinct[names(distinct) == setting].to_dict("records")[0]
    return {
        "ranker": cell["preset"],
        "pseudo_size": cell["pseudo_size"] or None,
        "policy": cell["policy"],
        "strength": cell["strength"],
    } | ({"gamma": cell["gamma"]} if cell["policy"] == "gamma" else {})
