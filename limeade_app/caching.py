"""Results that all viewers share until the store changes."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from limeade_core.library import Library
from limeade_core.store import Store
from limeade_core.text import index_files

Source = TypeVar("Source", Library, Store)
Result = TypeVar("Result")


def cached(function: Callable[..., Result], source: Source, *arguments: Any) -> Result:
    """`function(source, *arguments)`, worked out once however many ask. Do not change what it returns."""
    store = source.store if isinstance(source, Library) else source
    state = store, store.stamp, index_files.manifest(store.path)
    key = function.__module__, function.__name__, state, arguments
    return kept(key, lambda: function(source, *arguments))


def kept(key: object, work: Callable[[], Result]) -> Result:
    """`work()`, once for each key. For what outlasts a write to the store."""
    return _kept(repr(key), work)


@st.cache_resource(max_entries=100, ttl="1h", show_spinner="Reading the log")
def _kept(key: str, _work: Callable[[], Any]) -> Any:
    return _work()
