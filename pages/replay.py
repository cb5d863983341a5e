"""What the log's advice is worth."""

from typing import Any

import streamlit as st

from limeade_app import results
from limeade_app.charts import replay as charts
from limeade_app.shell import open_page
from limeade_app.widgets import IN_URL, table, working
from limeade_core.settings import RANKERS
from simulations import replay_summary as summary
from simulations.replay import ORDERS, ReplaySettings

visit = open_page("Replay")
st.caption(
    "Each feed is ranked from a few of its ratings, without its advice (baseline) and with it (limeade), "
    "and scored on its other ratings."
)

run = results.pinned(visit, "replay")
if not run:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        options: dict[str, Any] = IN_URL | {"disabled": not visit.can_edit}
        presets = st.pills(
            "Rankers", RANKERS[::-1], default=RANKERS[::-1], selection_mode="multi", key="rankers", **options
        )
        sizes = st.pills(
            "Rated papers",
            [2, 5, 10, 20, 50],
            default=[2, 5, 10],
            selection_mode="multi",
            key="sizes",
            **options,
        )
        order = st.segmented_control(
            "Order",
            ORDERS,
            default="sampled",
            required=True,
            key="order",
            help="Sampled gives the model all of a feed's advice, as the paper does; time only what came earlier.",
            **options,
        )
        samples = st.number_input("Draws", 1, 100, 10, key="draws", width=110, **options)
        strength = st.number_input("Strength", 0.0, 100.0, 1.0, 0.5, key="strength", width=130, **options)
        seed = st.number_input("Seed", 0, value=0, key="seed", width=110, **options)
        controls = st.toggle(
            "Controls", key="controls", help="Equal effort, advice alone and random terms.", **options
        )
    if not presets or not sizes:
        st.info("Choose a ranker and a number of rated papers.")
        st.stop()
    with working():
        settings = ReplaySettings(
            presets=tuple(sorted(presets, reverse=True)),
            sizes=tuple(sorted(sizes)),
            order=order,
            samples=samples,
            strength=strength,
            seed=seed,
            controls=controls,
        )
    run = results.result_for(visit, settings) or st.stop()

st.markdown(f"**{summary.headline(run.result)}**")
for note in summary.notes(run.result):
    st.caption(note)

if not summary.by_size(run.result).empty:
    titles = {title: name for name, title in charts.METRIC_TITLES.items()}
    metric = titles[
        st.segmented_control(
            "Measure", titles, default="NDCG", required=True, key="measure", bind="query-params"
        )
    ]
    by_size, by_feed = summary.by_size(run.result, metric), summary.by_feed(run.result, metric)
    left, right = st.columns(2, gap="large")
    left.altair_chart(charts.learning_curves(by_size, metric))
    if has_advice := (by_size.arm == "limeade").any():
        right.altair_chart(charts.gains(by_size, metric))

    tabs = iter(st.tabs(["By size", "Over all sizes", "Head to head", *["By feed"] * visit.can_edit]))
    with next(tabs):
        table(by_size, "replay-by-size")
        st.caption(
            "Intervals are 95%, over feeds. p_holm is a paired t-test against the baseline, with Holm's correction."
        )
    with next(tabs):
        table(summary.overall(run.result, metric), "replay-overall")
    with next(tabs):
        table(summary.compare(run.result, metric), "replay-head-to-head")
    for tab in tabs:
        with tab:
            if has_advice:
                st.altair_chart(charts.wins_and_losses(by_feed, metric))
            table(by_feed, "replay-by-feed")

results.provenance(run)
