"""The server's end of channel.js, which resends each message until it is acknowledged."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any

import streamlit as st

Message = dict[str, Any]
"""What the browser gave to `send`, with an `id` that is the same on every resending."""

_HERE = Path(__file__).parent


@dataclass
class _Inbox:
    # Streamlit starts a rerun without waiting for the last one to stop.
    lock: Lock = field(default_factory=Lock)
    handled: set[str] = field(default_factory=set)
    acknowledged: list[str] = field(default_factory=list)


class Component:
    """Declare one at module level. Its scripts are joined, after channel.js and dom.js, into one module."""

    def __init__(self, name: str, *files: Path) -> None:
        def joined(suffix: str) -> str:
            every = [_HERE / "channel.js", _HERE / "dom.js", *files]
            return "\n".join(file.read_text("utf-8") for file in every if file.suffix == suffix)

        self._mount = st.components.v2.component(
            f"limeade_{name}", js=joined(".js"), css=joined(".css") or None
        )

    def receive(self, key: str, handle: Callable[[list[Message]], object]) -> None:
        """Before `show`: pass the new messages, if any, to `handle`, which must make no Streamlit call.

        A reload or a restart can bring a message again, so store its id with what it does.
        """
        inbox = _inbox(key)
        messages = st.session_state.get(key, {}).get("outbox") or []
        with inbox.lock:
            new = [message for message in messages if message["id"] not in inbox.handled]
            try:
                if new:
                    handle(new)
            finally:
                inbox.handled.update(message["id"] for message in new)
                inbox.acknowledged = [message["id"] for message in messages] or inbox.acknowledged

    def show(self, key: str, view: Any) -> None:
        """Draw `view`, anything that JSON can hold (so no NaN), and acknowledge what was received."""
        data = {"view": view, "key": key, "acknowledged": _inbox(key).acknowledged}
        self._mount(key=key, data=data, on_outbox_change=lambda: None)


def _inbox(key: str) -> _Inbox:
    return st.session_state.setdefault(f"{key}-inbox", _Inbox())
