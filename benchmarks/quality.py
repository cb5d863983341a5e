"""The default ranker and policy against the paper's, on the real log and on feeds made from categories."""

from pathlib import Path
from typing import Any

import click
import pandas as pd

from benchmarks import obedience, stores
from benchmarks.category_feeds import category_feeds, paired_trials
from limeade_app.cli.base import print_frame
from limeade_core import FeedSettings, Library
from limeade_core.text.index import Index
from limeade_core.text.recommender import Recommender, Taught
from simulations import draws
from simulations.replay import evaluate
from simulations.statistics import estimate
from simulations.tradeoff import TradeoffSettings, by_actions, tradeoff


def ndcgs(index: Index, taught: Taught, name: str) -> dict[str, float]:
    """Of each ranker without and with advice, on the same draws of 2, 5 and 10 labels."""
    judged = draws.Judged.of(index, taught)
    groups, found = list(paired_trials(judged, taught, name)), {}
    for ranker in ("paper", "hybrid"):
        by_size = evaluate(Recommender(index, FeedSettings(ranker=ranker)), judged, groups)
        for arm, column in (("baseline", ranker), ("limeade", f"{ranker}+")):
            found[column] = sum(arms[arm]["ndcg"] for arms in by_size) / len(by_size)
    return found


def lifts(rows: pd.DataFrame) -> dict[str, Any]:
    """A category's near and far feeds share their likes, so the category is the unit."""
    units = rows.groupby("category")[["paper", "paper+", "hybrid", "hybrid+"]].mean()
    means, lead = units.mean(), estimate(units["hybrid+"] - units["paper+"])
    ratio = (means["hybrid+"] - means.paper) / (means["paper+"] - means.paper)
    return {
        "units": len(units),
        **means,
        "lead": lead.mean,
        "low": lead.low,
        "high": lead.high,
        "ratio": ratio,
    }


def variety(library: Library) -> pd.DataFrame:
    settings = TradeoffSettings(simulate=15, from_likes=3, gammas=(1, 1.5, 2, 4))
    table = by_actions(tradeoff(library, settings))
    return table[table.actions == 15][["policy", "gamma", "unique_terms", "unrated_terms", "faithfulness"]]


@click.command()
@stores.data_option
@stores.work_option
@click.option("--tuning", is_flag=True, help="Use the categories that settings may be chosen on.")
def main(data: Path, work: Path, tuning: bool) -> None:
    quality, changes, wrong = [], [], []
    for name in ("arxiv", "acl"):
        index = stores.sample(data, work, name).index
        hybrid = Recommender(index, FeedSettings())
        for category, dislikes, advice, taught in category_feeds(index, held_out=not tuning):
            key = f"{category} {dislikes}"
            quality.append({"set": name, "advice": advice, "category": category} | ndcgs(index, taught, key))
            if advice == "good":
                changes += obedience.page_changes(hybrid, taught, key)
                wrong.append(obedience.wrong_thumbs(hybrid, taught, key))
    groups = pd.DataFrame(quality).groupby(["set", "advice"], sort=False)
    by_thumb = pd.DataFrame(changes).groupby(["thumb", "strength"], as_index=False)
    for table in (
        pd.DataFrame([{"set": name, "advice": advice} | lifts(rows) for (name, advice), rows in groups]),
        by_thumb.agg(tries=("obeyed", "size"), obeyed=("obeyed", "mean"), change=("change", "mean")),
        pd.DataFrame(wrong).mean().to_frame().T,
        variety(stores.reviews(data, work)),
    ):
        print_frame(table, "table")
        click.echo()


if __name__ == "__main__":
    main()
