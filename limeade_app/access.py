"""Who may edit: the person at this machine, or a listed one who has signed in. Others are visitors."""

import os
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import streamlit as st

THIS_MACHINE = ("127.0.0.1", "localhost", "::1")
# Starts of header names. A web page cannot add any to a WebSocket request, so they come from a proxy.
PROXY_HEADERS = (
    "forwarded",
    "via",
    "x-forwarded-",
    "x-real-ip",
    "x-client-ip",
    "x-original-",
    "x-envoy-",
    "true-client-ip",
    "cf-",
    "tailscale-",
)


def can_edit() -> bool:
    if _is_shared():
        return is_editor(st.user.to_dict(), _secret("editors") or [])
    return not is_misdirected()


def is_misdirected() -> bool:
    """A private server reached under another name. DNS rebinding looks like this, so it is shown nothing."""
    headers = st.context.headers
    addresses = [f"//{headers.get('Host', 'localhost')}", headers.get("Origin", "//localhost")]
    return not _is_shared() and any(urlsplit(address).hostname not in THIS_MACHINE for address in addresses)


def is_editor(user: Mapping[str, Any], editors: list[str]) -> bool:
    """By the provider's id for the user, or by an email that it has verified: some let people claim any."""
    if not user.get("is_logged_in") or not isinstance(editors, list):
        return False
    verified = user.get("email_verified") in (True, "true")
    emails = [str(editor).lower() for editor in editors if "@" in str(editor)]
    return user.get("sub") in editors or (verified and str(user.get("email")).lower() in emails)


def show_account(is_an_editor: bool) -> None:
    if not _is_shared():
        return
    with st.sidebar:
        st.caption(":material/edit: Editor" if is_an_editor else ":material/visibility: Read-only view")
        if st.user.get("is_logged_in"):
            who = st.user.get("email") or st.user.get("sub")
            st.text(f"Signed in as {who}" + ("" if is_an_editor else ", who is not on the list of editors"))
            st.button("Sign out", on_click=st.logout)
        elif _secret("auth"):
            st.button("Sign in to edit", on_click=st.login)


def _is_shared() -> bool:
    return (
        bool(os.environ.get("LIMEADE_SHARE"))
        or st.get_option("server.address") not in THIS_MACHINE
        or any(name.lower().startswith(PROXY_HEADERS) for name in st.context.headers)
    )


def _secret(name: str) -> Any:
    return st.secrets.get(name) if st.secrets.load_if_toml_exists() else None
