"""A library's feeds by the names that people know them by."""

from dataclasses import replace
from itertools import count

import pandas as pd

from limeade_core.feed import Feed
from limeade_core.library import Library
from limeade_core.settings import LONGEST_TEXT
from limeade_core.store import browsing
from limeade_core.store.history import origin


def listing(library: Library) -> pd.DataFrame:
    """`Library.feeds`, with each one's name and whether it is archived."""
    feeds, settings = library.feeds(), browsing.settings_by_feed(library.store)
    own = [settings.get(feed_id, {}) for feed_id in feeds.feed_id]
    return feeds.assign(
        name=pd.Series([each.get("name") for each in own], dtype=str).fillna(feeds.feed_id),
        archived=pd.Series([each.get("archived", False) for each in own], dtype=bool),
    )


def start(library: Library, name: str) -> Feed:
    """A new feed. A number follows its name if that is taken."""
    feeds = listing(library)
    taken = {*feeds.feed_id, *feeds.name}
    name = " ".join(name.split())[: LONGEST_TEXT - 10]
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    return library.feed(next(each for each in names if each not in taken))


def duplicate(library: Library, feed: Feed) -> Feed:
    """A new feed with the same actions, so that it ranks alike and can be undone as far back."""
    copy = start(library, f"{feed.name} copy")
    actions = [action for action in feed.now.undoable if not {"name", "archived"} & action.values.keys()]
    born_with = feed.at([action for action in feed.now.log if action.event_id == "defaults"]).settings
    with copy.batch() as batch:
        if born_with != batch.now.settings:
            batch.configure(**vars(born_with))
        own = origin(feed.feed_id)
        batch.staged += [replace(action, target=action.target or own) for action in actions]
    return copy
