"""Saved runs: what was run, how to run it again, and how two differ."""

import streamlit as st

from limeade_app import results
from limeade_app.shell import open_page
from limeade_app.widgets import IN_URL, table
from simulations import runs
from simulations.comparison import SUMMARIES, differences, paired

PAGES = {"replay": "replay", "tradeoff": "tradeoff", "sweep": "tuning", "worth": "tuning", "audit": "logs"}

visit = open_page("Runs")
saved = runs.catalogue(visit.library)
if saved.empty:
    st.info("No runs are saved yet. Every result on the Replay, Tradeoff and Tuning pages is kept here.")
    st.stop()

links = saved.kind.map(PAGES) + "?run=" + saved.run_id
table(
    saved.assign(run_id=links),
    "runs",
    column_config={
        "run_id": st.column_config.LinkColumn("run", display_text="run=(.*)"),
        "stale": "data changed since",
        "created": st.column_config.DatetimeColumn("created (UTC)", format="D MMM YYYY HH:mm"),
    },
)

names = (saved.kind + " " + saved.run_id).tolist()
chosen = []
for column, key, label in zip(st.columns(2), ("first", "second"), ("Run", "Compare with"), strict=True):
    with column:
        name = st.selectbox(label, names, 0 if key == "first" else None, key=key, **IN_URL)
        if run := name and runs.load(visit.library, name.split()[1]):
            chosen.append(run)
            summary = SUMMARIES[run.kind]
            st.markdown(f"**{summary.headline(run.result)}**")
            table(summary.table(run.result), f"{run.kind}-{key}", height=250)
            results.provenance(run)
            if visit.can_edit:
                st.download_button(
                    "Download every row, as Parquet",
                    run.result.to_parquet,
                    f"{run.kind}-{run.run_id}.parquet",
                    key=f"rows-{key}",
                    icon=":material/download:",
                    on_click="ignore",
                )

if len(chosen) == 2:
    st.subheader("How they differ", anchor=False)
    st.dataframe(differences(*chosen), hide_index=True, width="content")
    if (changes := paired(*chosen)).empty:
        st.caption("They share no feed and condition, so there is nothing to pair.")
    else:
        table(changes, "comparison")
        st.caption("The second less the first, paired by feed, with 95% intervals and Holm's correction.")
