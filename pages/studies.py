"""Make a user study, follow its progress, and read its results."""

import streamlit as st

from limeade_app.caching import cached
from limeade_app.charts import studies as charts
from limeade_app.shell import open_page
from limeade_app.study import ADDRESS
from limeade_app.widgets import IN_URL, plain, table, working
from limeade_core.store.studies import names
from simulations.studies import Results, Study, design
from simulations.studies.results import DATA, FINDINGS
from simulations.studies.study import MOST_INVITED

PRESETS = {"feed": "Feed: ratings alone against LIMEADE", "facets": "Facets: confidence and highlights"}
P_VALUES = dict.fromkeys(["p", "p_corrected"], st.column_config.NumberColumn(format="%.3g"))

library = open_page("Studies", editors_only=True).library


def offer_new() -> None:
    with st.form("new-study", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            preset = st.selectbox("Design", PRESETS, format_func=PRESETS.__getitem__, width=330)
            name = st.text_input("Name", placeholder="pilot", max_chars=40, width=200).strip()
            people = st.number_input("Participants", 1, MOST_INVITED, 24, width=150)
        file = st.file_uploader("Or a design of your own", "toml", max_upload_size=1, width=710)
        submitted = st.form_submit_button("Create study", type="primary")
    with st.container(horizontal=True):
        for each in PRESETS:
            st.download_button(
                f"Edit the {each} preset",
                design.load(each),
                f"{each}.toml",
                icon=":material/download:",
                type="tertiary",
            )
    if submitted:
        with working() as progress:
            toml = design.decode(file.getvalue()) if file else design.load(preset)
            name = name or design.parse(toml).kind
            Study.create(library, name, toml, participants=people, progress=progress)
        st.session_state["created"] = name
        st.rerun()


def show_progress() -> None:
    done = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1)
    table(results.progress, "progress", column_config={"done": done})


def show_links() -> None:
    st.caption("Run `limeade study serve`, and give each person one link. Whoever has a link can use it.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        address = st.text_input("Where participants reach that server", ADDRESS, width=330)
        more = st.number_input("More people", 1, MOST_INVITED, len(results.conditions), width=150)
        if st.button("Invite"):
            study.invite(more)
            st.rerun()
    table(study.links(address), "links")


def show_findings() -> None:
    if not results.analysed:
        st.info("Results appear here once a participant has finished.")
        return
    conditions = results.conditions
    if results.kind == "feed" and len(choices := results.of_analysed("choices")):
        st.subheader("Preferences", anchor=False)
        st.altair_chart(charts.preferences(choices, conditions))
    for title, measures in results.groups.items():
        st.subheader(title, anchor=False)
        with st.container(horizontal=True):
            for measure in measures:
                st.altair_chart(charts.means(results.table("means"), measure, conditions), width=255)
    st.caption("Means over participants, with 95% intervals.")
    if results.kind == "feed":
        for column, chart in zip(
            st.columns(2), charts.annotations(results.table("measures"), conditions), strict=True
        ):
            column.altair_chart(chart)
    else:
        st.subheader("Accuracy by value", anchor=False)
        st.altair_chart(charts.accuracy_by_value(results.table("by-value-and-condition"), conditions))


def show_tests() -> None:
    if not results.analysed:
        st.info("Statistics appear here once a participant has finished.")
    for name, title in FINDINGS[results.kind].items():
        if len(results.table(name)):
            st.markdown(f"**{title}**")
            table(results.table(name), name, column_config=P_VALUES)


def show_data() -> None:
    name = st.segmented_control("Tidy table", DATA[results.kind][1:], default="measures", required=True)
    table(results.table(name), name)
    if results.kind == "feed" and st.button("Copy the participants' feeds into the ordinary log"):
        st.success(f"Added {study.add_to_log():,} events to the ordinary log.")


def show_design() -> None:
    st.caption(plain(study.describe()))
    st.code(study.toml, "toml")


if not (known := names(library.store)):
    st.caption(
        "Try the system on people, with the design of either paper. Each participant gets a link to an app of "
        "its own, and their answers stay out of the ordinary log."
    )
    offer_new()
    st.stop()

if "created" in st.session_state:
    st.session_state.update({"study": st.session_state.pop("created"), "study-tab": "Links"})
with st.container(horizontal=True, vertical_alignment="bottom"):
    chosen = st.selectbox("Study", known, key="study", width=260, **IN_URL)
    st.button("Refresh", icon=":material/refresh:")
    with working():
        study = Study(library, chosen)
    drop_fast = study.design.kind == "facets" and st.toggle(
        "Leave out the too fast", key="drop-fast", **IN_URL
    )
results = cached(Results.of, library, chosen, drop_fast)
st.markdown(f"**{plain(results.headline)}**")

TABS = {
    "Progress": show_progress,
    "Links": show_links,
    "Charts": show_findings,
    "Statistics": show_tests,
    "Data": show_data,
    "Design": show_design,
    "New study": offer_new,
}
for tab, show in zip(st.tabs(list(TABS), key="study-tab", on_change="rerun"), TABS.values(), strict=True):
    if tab.open:
        with tab:
            show()
