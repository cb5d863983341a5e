"""Which setting is best, and what a thumb is worth, for simulated readers."""

from typing import Any

import streamlit as st

from limeade_app import results
from limeade_app.caching import cached
from limeade_app.charts import tuning as charts
from limeade_app.shell import open_page
from limeade_app.widgets import IN_URL, plain, table, working
from limeade_core.settings import RANKERS
from simulations import runs, sweep_summary, worth
from simulations.closed_loop import notes
from simulations.readers import OPINIONS
from simulations.statistics import BETTER
from simulations.sweep import SweepSettings

visit = open_page("Tuning")
library = visit.library
st.caption(
    "Simulated readers, made from your feeds' ratings, browse, rate and thumb the terms they are shown. "
    "Their feeds are scored on papers they never see."
)


def choose(label: str, options: list[Any], default: Any, key: str) -> tuple[Any, ...]:
    chosen = st.pills(label, options, default=list(default), selection_mode="multi", key=key, **IN_URL)
    return tuple(option for option in options if option in chosen)


usual = SweepSettings()
wanted, wanted_worth = usual, worth.WorthSettings()
if visit.can_edit:
    with st.expander("Settings"):
        with st.container(horizontal=True):
            policies = choose("Policies", list(usual.policies), usual.policies, "policies")
            gammas = choose("Gamma", [0, 0.5, 1, 2, 4, 8, 16], usual.gammas, "gammas")
            strengths = choose("Strength", [0.03, 0.1, 0.3, 1, 3, 10, 30], usual.strengths, "strengths")
            presets = choose("Rankers", list(RANKERS), usual.presets, "rankers")
            sizes = choose("Papers in a pseudo-instance", [10, 30, 100, 300, 1000], [], "sizes")
        with st.container(horizontal=True):
            narrow: dict[str, Any] = IN_URL | {"width": 130}
            reader: dict[str, Any] = {
                "readers": choose("Readers judge terms by", list(OPINIONS), OPINIONS, "readers"),
                "patience": st.number_input(
                    "Patience",
                    1,
                    8,
                    usual.patience,
                    key="patience",
                    help="Papers whose terms are read.",
                    **narrow,
                ),
                "noise": st.number_input(
                    "Noise",
                    0.0,
                    1.0,
                    usual.noise,
                    0.05,
                    key="noise",
                    help="The share of wrong thumbs.",
                    **narrow,
                ),
                "feeds": st.number_input("Feeds, at most", 1, value=usual.feeds, key="feeds", **narrow),
                "seed": st.number_input("Seed", 0, value=usual.seed, key="seed", **narrow),
            }
            steps = st.number_input("Pages in a sweep", 1, 100, usual.steps, key="steps", **narrow)
    with working():
        wanted = SweepSettings(
            policies=policies,
            gammas=gammas or (4,),
            strengths=strengths,
            presets=presets,
            pseudo_sizes=sizes,
            steps=steps,
            **reader,
        )
        wanted_worth = worth.WorthSettings(**reader)

st.subheader("Which setting is best?", anchor=False)
if run := results.long_result_for(visit, wanted, "Run the sweep"):
    st.markdown(f"**{cached(results.summary, library, run.run_id, sweep_summary.headline)}**")
    alone = cached(results.summary, library, run.run_id, sweep_summary.against_ratings)
    st.caption(" ".join([alone, *notes(run.result)]))
    cells, curves, found = (
        cached(results.summary, library, run.run_id, function)
        for function in (sweep_summary.cells, sweep_summary.curves, sweep_summary.recommend)
    )
    left, right = st.columns(2, gap="large")
    left.altair_chart(charts.heat_map(cells))
    right.altair_chart(charts.frontier(cells))

    left, right = st.columns(2, gap="large")
    settings = cells.setting[cells.strength > 0].tolist()
    recommended = found.setting if found.verdict == BETTER else sweep_summary.DEFAULT
    setting = right.selectbox("Setting", settings, settings.index(recommended), key="setting", **IN_URL)
    changes = sweep_summary.changes(run.result, setting)
    shown = [setting, sweep_summary.DEFAULT, f"{changes['ranker']}, {sweep_summary.ALONE}"]
    left.altair_chart(charts.learning_curves(curves[curves.setting.isin(shown)]))
    if all(getattr(library.defaults, name) == value for name, value in changes.items()):
        right.caption(":material/check: New feeds get this setting.")
    elif visit.can_edit and right.button("Make it the default for new feeds", type="primary"):
        library.set_defaults(**changes)
        st.rerun()
    with st.expander("Every setting"):
        table(cells, "sweep")
        st.caption(
            "Means over pages, readers and feeds. Gains are over ratings alone, with Holm's correction."
        )
    results.provenance(run)

st.subheader("What is a thumb worth?", anchor=False)
if run := results.long_result_for(visit, wanted_worth, "Measure it"):
    st.markdown(f"**{plain(cached(results.summary, library, run.run_id, worth.headline))}**")
    left, right = st.columns(2, gap="large")
    left.altair_chart(
        charts.learning_curves(cached(results.summary, library, run.run_id, worth.curves), "clicks")
    )
    with right:
        table(cached(results.summary, library, run.run_id, worth.by_reader), runs.kind_of(wanted_worth))
        st.caption(" ".join(notes(run.result)))
    results.provenance(run)
