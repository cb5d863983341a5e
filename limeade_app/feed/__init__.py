"""The live feed, for its page and for user studies."""

from limeade_app.feed.screen import show_feed

__all__ = ["show_feed"]
