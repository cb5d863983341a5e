"""The dashboard's navigation."""

import streamlit as st

from limeade_app import access

LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 132 28" width="132" height="28" fill="#43a047">
<circle cx="14" cy="14" r="12.5" fill="none" stroke="#43a047" stroke-width="2"/>
<circle cx="14" cy="14" r="5.5" fill="none" stroke="#8bc34a" stroke-width="8" stroke-dasharray="4.76 1"/>
<text x="35" y="21" font-family="sans-serif" font-size="19" font-weight="700" textLength="95">LIMEADE</text></svg>"""
SECTIONS = {
    "Understand": [("Overview", "home"), ("Replay", "replay"), ("Tradeoff", "balance"), ("Logs", "history")],
    "Give advice": [("Feed", "dynamic_feed"), ("Facets", "filter_alt"), ("Images", "image")],
    "Experiment": [("Tuning", "tune"), ("Runs", "inventory_2"), ("Studies", "groups")],
    "Manage": [("Data", "upload")],
}

# For tidiness only: each page guards itself.
hidden = () if access.can_edit() else ("Feed", "Images", "Studies", "Data")
st.logo(LOGO)
st.navigation(
    {
        section: [
            st.Page(
                f"pages/{title.lower()}.py",
                title=title,
                icon=f":material/{icon}:",
                visibility="hidden" if title in hidden else "visible",
            )
            for title, icon in pages
        ]
        for section, pages in SECTIONS.items()
    },
    expanded=True,
).run()
