"""The dashboard's navigation."""

import streamlit as st

SECTIONS = {
    "Understand": [("Overview", "home"), ("Replay", "replay"), ("Tradeoff", "balance"), ("Logs", "history")],
    "Give advice": [("Feed", "dynamic_feed"), ("Facets", "filter_alt"), ("Images", "image")],
    "Experiment": [("Tuning", "tune"), ("Runs", "inventory_2"), ("Studies", "groups")],
    "Manage": [("Data", "upload")],
}

st.navigation(
    {
        section: [
            st.Page(f"pages/{title.lower()}.py", title=title, icon=f":material/{icon}:")
            for title, icon in pages
        ]
        for section, pages in SECTIONS.items()
    },
    expanded=True,
).run()
