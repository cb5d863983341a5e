"""Feeds that explain themselves and take advice. Start with `Library.open`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from limeade_core.errors import LimeadeError

if TYPE_CHECKING:
    from limeade_core.advice.advisable import Advisable
    from limeade_core.advice.spaces import Columns
    from limeade_core.feed import Feed
    from limeade_core.images.superpixels import Superpixels
    from limeade_core.library import Library
    from limeade_core.settings import FeedSettings
    from limeade_core.text.word_space import Words

__all__ = ["Advisable", "Columns", "Feed", "FeedSettings", "Library", "LimeadeError", "Superpixels", "Words"]
_HOMES = {
    "Advisable": "advice.advisable",
    "Feed": "feed",
    "FeedSettings": "settings",
    "Library": "library",
    "Columns": "advice.spaces",
    "Superpixels": "images.superpixels",
    "Words": "text.word_space",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `limeade --help` does not wait for NumPy and DuckDB.
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
