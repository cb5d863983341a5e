"""A replay's tables and sentences. The feed is the unit of analysis."""

import numpy as np
import pandas as pd

from simulations.metrics import METRICS
from simulations.statistics import BETTER, FEWEST, UNSURE, WORSE, holm, summarise, verdict

ALL = "all"


def by_feed(result: pd.DataFrame, metric: str = "ndcg") -> pd.DataFrame:
    """Each feed's measures averaged over sizes, and each arm's gain over the baseline."""
    rows = _with_gain(result, metric)
    return rows[rows.labels == ALL].drop(columns="labels").reset_index(drop=True)


def by_size(result: pd.DataFrame, metric: str = "ndcg") -> pd.DataFrame:
    table = _table(result, metric)
    return (
        table[table.labels != ALL]
        .astype({"labels": int})
        .sort_values(["preset", "labels"], ascending=[False, True], kind="stable", ignore_index=True)
    )


def overall(result: pd.DataFrame, metric: str = "ndcg") -> pd.DataFrame:
    table = _table(result, metric)
    return table[table.labels == ALL].drop(columns="labels").reset_index(drop=True)


def compare(result: pd.DataFrame, metric: str = "ndcg") -> pd.DataFrame:
    """Paired differences other than those against an arm's own baseline, averaged over sizes."""
    wide = by_feed(result, metric).pivot(index="feed_id", columns=["preset", "arm"], values=metric)
    pairs = [((preset, "limeade"), (preset, "equal effort")) for preset in wide.columns.unique("preset")]
    pairs += [(("hybrid", "limeade"), ("paper", arm)) for arm in ("limeade", "baseline")]
    pairs += [(("hybrid", "baseline"), ("paper", "baseline"))]
    rows = [
        (" ".join(this), " ".join(that), difference)
        for this, that in pairs
        if this in wide and that in wide
        for difference in wide[this] - wide[that]
    ]
    table = summarise(pd.DataFrame(rows, columns=["this", "against", "gain"]), ["this", "against"], "gain")
    table = table.rename(columns={"mean": "gain", "low": "gain_low", "high": "gain_high"}).assign(
        p_holm=holm(table.p)
    )
    return table.assign(verdict=list(map(verdict, table.gain, table.p_holm)))


def left_out(result: pd.DataFrame) -> pd.DataFrame:
    return result[result.left_out != ""].groupby(["labels", "left_out"]).size().reset_index(name="feeds")


def headline(result: pd.DataFrame) -> str:
    """One plain sentence, for the default ranker where the run has it."""
    table = overall(result)
    if table.empty:
        return (
            "No feed has enough ratings to replay yet: one needs two likes, a dislike and a few ratings more."
        )
    table = table[
        table.preset == ("hybrid" if "hybrid" in set(table.preset) else table.preset.iloc[0])
    ].set_index("arm")
    before = table.loc["baseline"]
    if "limeade" not in table.index:
        return (
            f"This log has no advice to measure; from ratings alone its {_feeds(before.feeds)} score {before.ndcg:.3f} "
            f"out of 1, where a random order scores {before.chance:.3f}."
        )
    after = table.loc["limeade"]
    opening = {
        BETTER: "Advice makes feeds better",
        WORSE: "Advice makes feeds worse",
        UNSURE: "We cannot tell yet whether advice helps",
    }[after.verdict]
    interval = (
        f"95% interval {after.gain_low:+.3f} to {after.gain_high:+.3f}"
        if after.feeds >= FEWEST
        else "too few feeds for an interval"
    )
    return (
        f"{opening}: ranking quality goes from {before.ndcg:.3f} to {after.ndcg:.3f} out of 1 "
        f"({after.gain:+.3f}, {interval}), and rises in {after.wins:.0f} of {_feeds(after.feeds)}."
    )


def notes(result: pd.DataFrame) -> list[str]:
    """What a reader of the figures has to know. None names a feed or a paper."""
    feeds = result.drop_duplicates("feed_id")
    said = [
        f"Left out at {', '.join(map(str, group.labels))} rated papers: {_feeds(count)} with {reason}."
        for (reason, count), group in left_out(result).groupby(["left_out", "feeds"])
    ]
    if not feeds.thumbs.any():
        said.append(
            "To see what advice could be worth, run simulated readers: `limeade worth`, or the Tuning page."
        )
    if feeds.stand_ins.any():
        said.append("The log has only likes, so they are ranked against sampled unrated papers.")
    if count := (feeds.unheld_terms != "").sum():
        said.append(
            f"{_feeds(count)} gave advice on terms that no paper holds, which does nothing; see the table by feed."
        )
    if count := feeds.unknown_papers.sum():
        said.append(
            f"Ratings of papers that are not in the store, which count once those are imported: {count:,}."
        )
    return said


def _feeds(count: float) -> str:
    return f"{count:,.0f} feed{'s' * bool(count != 1)}"


def _with_gain(result: pd.DataFrame, metric: str) -> pd.DataFrame:
    rows = result[result.left_out == ""]
    feed = ["feed_id", "preset", "arm", "thumbs", "unheld_terms"]
    pooled = rows.groupby(feed, sort=False, as_index=False)[[*METRICS, "chance"]].mean().assign(labels=ALL)
    rows = pd.concat([rows[pooled.columns], pooled], ignore_index=True)
    baseline = (
        rows[metric]
        .where(rows.arm == "baseline")
        .groupby([rows.feed_id, rows.preset, rows.labels], sort=False)
    )
    return rows.assign(gain=(rows[metric] - baseline.transform("max")).where(rows.arm != "baseline"))


def _table(result: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Holm's family is an arm's sizes and their average, for one preset, as in the paper."""
    rows, keys = _with_gain(result, metric), ["preset", "labels", "arm"]
    table = rows.groupby(keys, sort=False, as_index=False)[[*METRICS, "chance"]].mean()
    level, gain = summarise(rows, keys, metric), summarise(rows, keys, "gain")
    table = table.assign(low=level.low, high=level.high, feeds=level.feeds)
    table = table.assign(gain=gain["mean"], gain_low=gain.low, gain_high=gain.high, p=gain.p.astype(float))
    table["p_holm"] = table.groupby(["preset", "arm"]).p.transform(holm)
    compared = table.arm != "baseline"
    table = table.assign(
        wins=gain.wins.astype("Int64").where(compared), losses=gain.losses.astype("Int64").where(compared)
    )
    table["verdict"] = np.where(compared, list(map(verdict, table.gain, table.p_holm)), "")
    rest = [name for name in METRICS if name not in (metric, "auc")]
    first = list(dict.fromkeys([*keys, metric, "low", "high", "chance", "auc"]))
    return table[[*first, *table.columns.difference([*first, *rest], sort=False), *rest]]
