"""The participants' app. Streamlit serves any pages/ folder beside a script, so there must be none here."""

PORT = 8600
ADDRESS = f"http://localhost:{PORT}"
