"""How explanations crowd out things to act on."""

from typing import Any

import streamlit as st

from limeade_app import results
from limeade_app.charts import tradeoff as charts
from limeade_app.shell import open_page
from limeade_app.widgets import IN_URL, table
from limeade_core.settings import RANKERS
from simulations.tradeoff import TradeoffSettings, by_actions, headline, slopes

visit = open_page("Tradeoff")
st.caption(
    "A thumb up makes a term stronger, so showing each paper's strongest terms (greedy) soon offers nothing new "
    "to act on. Gamma samples terms instead; fresh swaps in new ones while the explanation stays faithful."
)

run = results.pinned(visit, "tradeoff")
if not run:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        options: dict[str, Any] = IN_URL | {"disabled": not visit.can_edit}
        ranker = st.segmented_control(
            "Ranker", RANKERS, default="hybrid", required=True, key="ranker", **options
        )
        gammas = st.pills(
            "Gamma", [0.5, 1, 2, 4, 8], default=[2, 4], selection_mode="multi", key="gammas", **options
        )
        strength = st.number_input("Strength", 0.0, 100.0, 1.0, 0.5, key="strength", width=130, **options)
        thumbs = st.number_input(
            "Simulated thumbs",
            0,
            50,
            0,
            5,
            key="simulate",
            help="A simulated reader goes on with each feed, and thumbs up the strongest new term on show.",
            width=160,
            **options,
        )
        afresh = st.toggle("Start from three likes", key="afresh", **options)
    settings = TradeoffSettings(
        preset=ranker,
        gammas=tuple(sorted(gammas or [4])),
        strength=strength,
        simulate=thumbs,
        from_likes=3 * afresh,
    )
    run = results.result_for(visit, settings) or st.stop()

st.markdown(f"**{headline(run.result)}**")
means = by_actions(run.result)
if not means.actions.any():
    st.caption("There are no thumbs to trace. Add simulated thumbs to see what they would do.")
if not means.empty:
    left, right = st.columns(2, gap="large")
    left.altair_chart(charts.terms_by_actions(means, "unique_terms"))
    right.altair_chart(charts.terms_by_actions(means, "unrated_terms"))
    left.altair_chart(charts.terms_by_actions(means, "faithfulness"))
    right.altair_chart(charts.variety_against_faithfulness(means))
    st.caption(
        "Faithfulness is the shown terms' contribution to a paper's score, over that of its four strongest terms."
    )

    tabs = iter(st.tabs(["Unique terms per thumb", "By thumbs", *["By feed"] * visit.can_edit]))
    with next(tabs):
        table(slopes(run.result), "tradeoff-slopes")
    with next(tabs):
        table(means, "tradeoff-by-thumbs")
    for tab in tabs:
        with tab:
            table(run.result.drop(columns="feed_digest"), "tradeoff-by-feed")

results.provenance(run)
