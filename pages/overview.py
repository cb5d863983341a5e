"""What is in the log, and what it shows."""

import streamlit as st

from limeade_app import findings, report, results
from limeade_app.caching import cached, kept
from limeade_app.shell import open_page
from limeade_app.widgets import table, working
from limeade_core.store import aggregates
from simulations import runs

PAGES = {"replay": "Replay", "tradeoff": "Tradeoff", "sweep": "Tuning"}

visit = open_page("Overview")
library, pinned = visit.library, st.query_params.get_all("run")[: len(PAGES)]
contents = cached(aggregates.contents, library.store)
with st.container(horizontal=True):
    for name, count in findings.counts(contents).items():
        st.metric(name, f"{count:,}")

if contents.sources.empty:
    st.info("There are no ratings or thumbs yet. Answers appear here once there is a log.")
    if visit.can_edit:
        st.markdown("[Start a feed](feed) or [import a log](data).")
    st.stop()

if pinned:
    st.button("Show the latest results", icon=":material/update:", on_click=st.query_params.clear)
elif visit.can_edit:
    for settings in findings.due(cached(findings.evidence, library, pinned)):
        if contents.feeds <= results.QUICK:
            results.result_for(visit, settings)
        else:
            label = f"Run the {runs.kind_of(settings)} on the log as it is now"
            results.in_background(visit, settings, label)
with working():
    used = cached(findings.evidence, library, pinned)
defaults = library.defaults
found = kept(
    (library.store, [(run.run_id, run.stale) for run in used.values()], defaults),
    lambda: findings.find(used, defaults),
)

for column, finding in zip(st.columns([4, 3, 3], border=True), found.values(), strict=True):
    column.markdown(f"**{finding.question}**\n\n{finding.answer}")
if any(run.stale for run in used.values()):
    st.caption(":material/history: The papers or the log have changed since some of this was measured.")
with st.container(horizontal=True, vertical_alignment="center"):
    st.download_button(
        "Download the report",
        lambda: cached(report.render, library, [run.run_id for run in used.values()]),
        "limeade-report.html",
        "text/html",
        icon=":material/download:",
        on_click="ignore",
    )
    if used:
        query = "&".join(f"run={run.run_id}" for run in used.values())
        st.markdown(f"[A link to these very results](?{query})")

for kind, finding in found.items():
    st.subheader(finding.question, anchor=False)
    for column, chart in zip(
        st.columns(2, gap="large") if finding.charts else [], finding.charts, strict=False
    ):
        column.altair_chart(chart)
    link = f"?run={used[kind].run_id}" if kind in used else ""
    st.caption(" ".join([*finding.notes, f"More under [{PAGES[kind]}]({PAGES[kind].lower()}{link})."]))

st.subheader("Where the log came from", anchor=False)
table(contents.sources, "sources")
