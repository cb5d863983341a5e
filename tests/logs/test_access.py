import os
import sys
from types import SimpleNamespace

import pytest
import streamlit as st
from streamlit.runtime.context import StreamlitHeaders

from limeade_app import access
from tests.support import limeade

LOCAL = {"Host": "localhost:8501", "Origin": "http://localhost:8501"}


@pytest.fixture
def role(monkeypatch):
    """Of someone who has not signed in."""

    def find(address="127.0.0.1", headers=None, share=""):
        context = SimpleNamespace(headers=StreamlitHeaders((LOCAL | (headers or {})).items()))
        monkeypatch.setattr(st, "context", context)
        monkeypatch.setattr(st, "get_option", {"server.address": address}.get)
        monkeypatch.setenv("LIMEADE_SHARE", share)
        return "nobody" if access.is_misdirected() else "editor" if access.can_edit() else "visitor"

    return find


@pytest.mark.parametrize(
    ("situation", "expected"),
    [
        ({}, "editor"),
        ({"address": "::1", "headers": {"Host": "[::1]:8501", "Origin": "http://[::1]:8501"}}, "editor"),
        ({"share": "1"}, "visitor"),
        ({"address": None}, "visitor"),
        ({"address": "0.0.0.0"}, "visitor"),
        ({"address": "192.0.2.1"}, "visitor"),
        ({"headers": {"X-Forwarded-For": "127.0.0.1"}}, "visitor"),
        ({"headers": {"forwarded": "for=192.0.2.1", "Host": "feeds.example"}}, "visitor"),
        ({"headers": {"Cf-Connecting-Ip": "192.0.2.1"}}, "visitor"),
        ({"headers": {"Host": "feeds.example"}}, "nobody"),
        ({"headers": {"Origin": "https://localhost.example"}}, "nobody"),
        ({"headers": {"Origin": "null"}}, "nobody"),
    ],
)
def test_only_the_person_at_this_machine_edits_without_signing_in(role, situation, expected):
    assert role(**situation) == expected


@pytest.mark.parametrize(
    ("user", "expected"),
    [
        ({"email": "ann@example.org", "email_verified": True}, True),
        ({"sub": "00u17"}, True),
        ({"email": "ann@example.org"}, False),
        ({"email": "ann@example.org", "email_verified": "false"}, False),
        ({"email": "joann@example.org", "email_verified": True}, False),
        ({"email": "00u17", "email_verified": True}, False),
        ({"sub": "00u17", "is_logged_in": False}, False),
        ({}, False),
    ],
)
def test_the_list_of_editors(user, expected):
    assert access.is_editor({"is_logged_in": True} | user, ["Ann@example.org", "00u17"]) == expected


def test_a_list_mistyped_as_one_text_admits_nobody():
    assert not access.is_editor({"is_logged_in": True, "sub": "ann"}, "ann@example.org")


@pytest.mark.parametrize(("options", "address"), [([], "127.0.0.1"), (["--share"], "0.0.0.0")])
def test_the_address_is_loopback_unless_shared(monkeypatch, tmp_path, options, address):
    given = []
    fake = SimpleNamespace(main=lambda arguments, **_: given.extend(arguments))
    monkeypatch.setitem(sys.modules, "streamlit.web.cli", fake)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    limeade("app", "--store", tmp_path, *options)
    assert f"--server.address={address}" in given
    assert ("LIMEADE_SHARE" in os.environ) == bool(options)
