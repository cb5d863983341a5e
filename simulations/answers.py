"""What saved runs say about a stakeholder's questions, in words that need no paper."""

import pandas as pd

from limeade_core.settings import FeedSettings
from simulations.replay_summary import compare
from simulations.statistics import BETTER, UNSURE
from simulations.tradeoff import display_columns, display_names, explained, headline

FEW = 4  # terms: what one paper shows


def running_out(tradeoff: pd.DataFrame, settings: FeedSettings) -> str:
    """On each feed's page after its last thumb, under the policy of `settings` if the run has it."""
    rows = explained(tradeoff)
    last = rows[(rows.actions > 0) & (rows.actions == rows.groupby("feed_id").actions.transform("max"))]
    if last.empty:
        return headline(tradeoff)
    names = display_names(last)
    name = display_names(pd.DataFrame([display_columns(settings)])).iloc[0]
    name = name if (names == name).any() else names.iloc[-1]
    left = last.unrated_terms[names == name]
    short = left < FEW
    opening = "Yes" if short.mean() >= 0.5 else "Some are" if short.mean() >= 0.1 else "No"
    thumb = "simulated thumb" if last.simulated.any() else "thumb"
    greedy = last.unrated_terms[names == "greedy"]
    contrast = f" The strongest terms alone would offer {greedy.mean():.1f}." * (
        name != "greedy" and len(greedy) > 0
    )
    return (
        f"{opening}: after its last {thumb}, a feed's first page offers {left.mean():.1f} terms not yet "
        f"rated under the “{name}” policy, and {short.sum():,} of {len(left):,} feeds are down to "
        f"fewer than {FEW}.{contrast}"
    )


def better_ranker(replay: pd.DataFrame) -> str:
    """With advice where the log has any."""
    pairs = compare(replay).set_index(["this", "against"])
    for arm in ("limeade", "baseline"):
        if (pair := (f"hybrid {arm}", f"paper {arm}")) in pairs.index:
            row = pairs.loc[pair]
            if row.verdict == UNSURE:
                return "Keep the defaults: this log cannot tell the two rankers apart yet."
            best, other = ("hybrid", "paper") if row.verdict == BETTER else ("paper", "hybrid")
            return f"The “{best}” ranker, which scores {abs(row.gain):.3f} above “{other}” on this log."
    return "Keep the defaults: nothing has been compared on this log yet."
