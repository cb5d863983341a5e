"""Parts of pages drawn in the browser, in plain JS and CSS, where native widgets are slow or drop clicks."""

from limeade_app.components.channel import Component, Message

__all__ = ["Component", "Message"]
