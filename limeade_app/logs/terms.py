"""Which terms were shown, and which were acted on."""

import streamlit as st

from limeade_app.caching import cached
from limeade_app.charts import logs as charts
from limeade_app.logs import marks
from limeade_app.shell import Visit
from limeade_app.widgets import IN_URL, table
from limeade_core.library import Library
from limeade_core.store.aggregates import Filters
from limeade_core.store.exposure import ACTED, IGNORED, NEVER, UNKNOWN, Exposure, exposure
from simulations.tradeoff import display_names

FEWEST_FEEDS = 3  # a term that fewer have thumbed could tell a visitor about one person
LISTED = 1_000


def show(visit: Visit, filters: Filters) -> None:
    terms, rates = cached(_terms, visit.library, filters)
    if rates.empty:
        st.info("There is no record of what was shown here, so “never shown” cannot be told from “ignored”.")
    else:
        statuses = terms.status.value_counts()
        names = [ACTED, IGNORED, NEVER, UNKNOWN]
        for column, status in zip(st.columns(4), names, strict=True):
            column.metric(f"Terms {'with ' * (status == UNKNOWN)}{status}", f"{statuses.get(status, 0):,}")
    if not visit.can_edit:
        terms = terms[terms.feeds >= FEWEST_FEEDS]
        st.caption(f"This read-only view names only terms that {FEWEST_FEEDS} or more feeds have thumbed.")
    measures = [measure for measure in ("shown", "thumb up", "thumb down") if terms[measure].any()]
    if measures:
        marks.draw(
            visit, filters, {f"{measure}-chart": charts.top_terms(terms, measure) for measure in measures}
        )

    if not rates.empty:
        st.subheader("How often a shown term gets a thumb", anchor=False)
        named = rates.assign(policy=display_names(rates))
        titles = {
            "policy": "Policy",
            "position": "The paper's place on the page",
            "slot": "The term's place on its paper",
        }
        for column, (by, title) in zip(st.columns(3), titles.items(), strict=True):
            column.altair_chart(charts.action_rate(named, by, title))
        st.caption(
            "Feeds choose their policy, so a difference between policies may be one between their readers."
        )
        with st.expander("The numbers"):
            table(rates, "action-rates")

    if not terms.empty:
        with st.container(horizontal=True):
            sought = st.text_input("Find a term", key="term", max_chars=200, **IN_URL)
            wanted = st.selectbox(
                "Status", sorted(set(terms.status)), None, key="status", placeholder="Any", **IN_URL
            )
        terms = terms[
            terms.term.str.contains(sought, case=False, regex=False) & terms.status.eq(wanted or terms.status)
        ]
        table(terms.head(LISTED), "terms")
        if len(terms) > LISTED:
            st.caption(f"The first {LISTED:,} of {len(terms):,}.")


def _terms(library: Library, filters: Filters) -> Exposure:
    vocabulary = library.index.vocabulary
    return exposure(library.store, filters, vocabulary.terms[vocabulary.is_topic].tolist())
