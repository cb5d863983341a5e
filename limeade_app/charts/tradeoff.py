"""Charts of the explanation-action tradeoff."""

import altair as alt
import pandas as pd

from limeade_app.charts.style import HEIGHT, colour, dashes
from simulations.tradeoff import display_names

MEASURE_TITLES = {
    "unique_terms": "Unique terms",
    "unrated_terms": "Terms not yet rated",
    "faithfulness": "Faithfulness",
}


def terms_by_actions(by_actions: pd.DataFrame, measure: str = "unique_terms") -> alt.typing.ChartType:
    """The mean over feeds, by policy. A point's size is the number of feeds that gave so many thumbs."""
    rows = by_actions.assign(
        policy=display_names(by_actions),
        thumbs=by_actions.simulated.map({False: "logged", True: "simulated"}),
    )
    base = alt.Chart(rows[["policy", "actions", measure, "feeds", "thumbs"]], height=HEIGHT + 60).encode(
        alt.X("actions:Q", title="Thumbs on terms", axis=alt.Axis(tickMinStep=1, format="d")),
        alt.Y(f"{measure}:Q", title=MEASURE_TITLES[measure], scale=alt.Scale(zero=measure != "faithfulness")),
        colour("policy", rows.policy),
    )
    return alt.layer(
        base.mark_line().encode(dashes("thumbs", sorted(set(rows.thumbs)))),
        base.mark_circle(opacity=1).encode(
            alt.Size("feeds:Q", scale=alt.Scale(range=[5, 50]), legend=None),
            tooltip=[
                "policy:N",
                "actions:Q",
                alt.Tooltip(f"{measure}:Q", format=".2f"),
                "feeds:Q",
                "thumbs:N",
            ],
        ),
    )


def variety_against_faithfulness(by_actions: pd.DataFrame) -> alt.typing.ChartType:
    """One point a policy, averaged over all pages after a thumb. Up and to the right is better."""
    rows = by_actions[by_actions.actions > 0] if by_actions.actions.any() else by_actions
    measures = ["unrated_terms", "faithfulness"]
    totals = (
        rows[measures].mul(rows.feeds, axis=0).assign(feeds=rows.feeds).groupby(display_names(rows)).sum()
    )
    means = totals[measures].div(totals.feeds, axis=0).rename_axis("policy").reset_index()
    base = alt.Chart(means, height=HEIGHT + 60).encode(
        alt.X("faithfulness:Q", title="Faithfulness", scale=alt.Scale(zero=False, padding=30)),
        alt.Y("unrated_terms:Q", title=MEASURE_TITLES["unrated_terms"]),
        colour("policy", display_names(by_actions)),
        tooltip=["policy:N", *(alt.Tooltip(f"{name}:Q", format=".2f") for name in measures)],
    )
    return base.mark_circle(size=160, opacity=1)
