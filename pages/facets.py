"""Filter by predicted values, see why each was predicted, and correct it."""

import pandas as pd
import streamlit as st

from limeade_app.charts.facets import f1_by_value, reliability_diagram
from limeade_app.facets.screen import show_facets
from limeade_app.jobs import Job
from limeade_app.shell import open_page
from limeade_app.widgets import plain, table, watch, working
from limeade_core.facets.labels import COMMONEST, MOST_VALUES, RECIPES
from limeade_core.text.search import categories
from simulations.facets import diagram, headline, quality, reliability

QUICK = 3_000  # items; more are learnt in the background

visit = open_page("Facets")
facets, job = visit.library.facets, Job(visit.library.store.path, "facets")


def offer_to_learn() -> None:
    if job.running:
        watch(job)
        return
    known, settings = categories(facets.index), facets.settings
    with st.form("learn", border=False):
        values = st.multiselect(
            "Values",
            known,
            learnt.classifiers.values if learnt and settings.values else None,
            lambda value: f"{value} ({known[value]:,})",
            max_selections=MOST_VALUES,
            placeholder=f"The {COMMONEST} commonest categories",
        )
        recipe = st.radio("Recipe", RECIPES, RECIPES.index(settings.recipe), horizontal=True)
        if st.form_submit_button("Learn facets", type="primary"):
            kept = [
                f"--min-examples={settings.min_examples}",
                f"--folds={settings.folds}",
                f"--others={settings.others}",
            ]
            job.start(
                "facets", "learn", f"--recipe={recipe}", *kept, *(f"--value={value}" for value in values)
            )
            st.rerun()
    if job.error:
        st.error(plain(job.error))


if not facets.learnt and not categories(facets.index):
    st.info("A facet is learnt from the items' categories, and no item here has any. Import some that do.")
    st.stop()
if not facets.learnt and visit.can_edit and len(facets.index) <= QUICK and not facets.settings.values:
    with working() as progress:
        facets.learn(progress=progress)
if visit.can_edit and "relearning" not in st.session_state and facets.is_stale:
    st.session_state["relearning"] = True
    job.start("facets", "learn")
if not (learnt := facets.learnt):
    st.info(
        "A facet is a category that a classifier predicts from the text. None is learnt for this index yet."
    )
    if visit.can_edit:
        offer_to_learn()
    st.stop()

browse, classifiers = st.tabs(["Browse", "Classifiers"], key="facet-tab", on_change="rerun")
with browse:
    show_facets(facets, can_edit=visit.can_edit)
if classifiers.open:
    with classifiers:
        bins = reliability(learnt)
        st.markdown(f"**{headline(quality(bins))}** Corrections are not counted.")
        left, right = st.columns(2, gap="large")
        left.altair_chart(f1_by_value(quality(bins)))
        with right:
            value = st.selectbox("Reliability of", learnt.classifiers.values, None, placeholder="All values")
            st.altair_chart(reliability_diagram(diagram(bins[bins.value == value] if value else bins)))
            if left_out := learnt.classifiers.left_out:
                with st.expander(f"Left out ({len(left_out):,})"):
                    table(pd.DataFrame(left_out.items(), columns=["value", "why"]), "facets-left-out")
            if visit.can_edit:
                with st.expander("Learn again", expanded=job.running):
                    offer_to_learn()
        table(quality(bins), "facets")
