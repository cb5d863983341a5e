"""A store of papers and feeds."""

import json
from collections.abc import Iterable
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import pandas as pd

from limeade_core.errors import LimeadeError
from limeade_core.feed import Feed
from limeade_core.progress import Progress, silent
from limeade_core.settings import LONGEST_TEXT, FeedSettings, storable
from limeade_core.store import Store, events, feeds, papers
from limeade_core.store.events import Event, Scope
from limeade_core.store.history import State, fold
from limeade_core.text import encoders, index_files, indexing
from limeade_core.text.index import Index
from limeade_core.text.search import search

if TYPE_CHECKING:
    from limeade_core.facets import Facets
    from limeade_core.ingest import Receipt


class Library:
    """Safe to share between threads, and to open in several processes at once."""

    def __init__(self, store: Store, progress: Progress = silent) -> None:
        self.store, self.progress = store, progress
        self._index: Index | None = None
        self._manifest: str | None = None
        self._facets: Facets | None = None
        self._loading = Lock()
        self._facts: tuple[str | None, bool, int] = None, False, 0

    @classmethod
    def open(cls, path: str | Path, *, progress: Progress = silent) -> "Library":
        """Opens or creates the store in the folder `path`."""
        return cls(Store.open(path), progress)

    @property
    def generated(self) -> bool:
        """Whether this is the made-up sample."""
        return self._current_facts()[1]

    @property
    def is_empty(self) -> bool:
        return not self._current_facts()[2]

    @property
    def index(self) -> Index:
        """Rebuilt on first use if it is stale or damaged; after that it follows what any process indexes."""
        first_use = self._manifest is None
        index = self._saved_index()
        return self.update_index() if index is None or (first_use and self.needs_indexing) else index

    @property
    def facets(self) -> "Facets":
        from limeade_core.facets import Facets

        index = self.index
        with self._loading:
            if self._facets is None or self._facets.index is not index:
                self._facets = Facets(self.store, index)
            return self._facets

    @property
    def needs_indexing(self) -> bool:
        return not self.is_empty and not indexing.is_current(self._saved_index(), self._current_facts()[2])

    def update_index(
        self, *, encoder: str | None = None, relearn: bool = False, progress: Progress | None = None
    ) -> Index:
        """Index new papers. `relearn`, or another encoder, starts a new generation."""
        index = indexing.update(
            self.store, encoder=encoder, relearn=relearn, progress=progress or self.progress
        )
        with self._loading:
            self._index, self._manifest = index, index_files.manifest(self.store.path)
        return index

    def import_files(
        self,
        paths: Iterable[str | Path],
        *,
        encoder: str | None = None,
        index: bool = True,
        progress: Progress | None = None,
        **options: Any,
    ) -> list["Receipt"]:
        """Papers and logs, told apart by content. If any file is bad, nothing changes."""
        from limeade_core.ingest import import_files

        if encoder:
            encoders.check(encoder)
        receipts = import_files(
            self.store, [Path(path) for path in paths], progress=progress or self.progress, **options
        )
        if encoder and self.store.get("encoder") != encoder:
            self.store.set("encoder", encoder)
        if index and not self.is_empty:
            self.update_index(encoder=encoder, progress=progress)
        return receipts

    def feed(self, feed_id: str, *, scope: Scope = "feed") -> Feed:
        """Opens or creates. A new feed starts with the store's default settings."""
        if not isinstance(feed_id, str) or not feed_id.strip() or len(feed_id) > LONGEST_TEXT:
            raise LimeadeError(f"A feed's id is a text of 1 to {LONGEST_TEXT} characters.")
        if not feeds.exists(self.store, feed_id, scope=scope):
            defaults = self.store.get("defaults") if scope == "feed" else None
            first = [Event("setting", detail=json.dumps(defaults), event_id="defaults")] if defaults else []
            feeds.create(self.store, feed_id, first, scope=scope)
        return Feed(self, feed_id, scope)

    def feeds(self) -> pd.DataFrame:
        """One row a feed, with counts of its actions; the last active comes first."""
        return feeds.listing(self.store)

    def delete_feed(self, feed_id: str) -> None:
        """For good: its events, and the saved runs that were made from them."""
        from limeade_core.store.deleting import delete_feed

        delete_feed(self.store, feed_id)

    def states(self) -> dict[str, State]:
        """What each feed's events add up to."""
        key = self.index.vocabulary.key
        return {feed_id: fold(log, term_key=key) for feed_id, log in events.by_feed(self.store).items()}

    @property
    def defaults(self) -> FeedSettings:
        """The settings of new feeds."""
        return FeedSettings(**self.store.get("defaults", {}))

    def set_defaults(self, **changes: Any) -> None:
        self.store.set("defaults", vars(self.defaults) | storable(changes))

    def search(self, query: str, *, limit: int = 20) -> pd.DataFrame:
        index = self.index
        return pd.DataFrame(index.records(search(index, query)[:limit]), columns=index.papers.column_names)

    def sql(self, query: str) -> pd.DataFrame:
        """One read-only query over the documented views."""
        from limeade_core.store import sql

        return sql.query(self.store, query)

    def _saved_index(self) -> Index | None:
        with self._loading:
            if (manifest := index_files.manifest(self.store.path)) != self._manifest:
                self._index, self._manifest = index_files.load(self.store.path), manifest
            return self._index

    def _current_facts(self) -> tuple[str | None, bool, int]:
        if (stamp := self.store.stamp) != self._facts[0]:
            self._facts = stamp, *papers.facts(self.store)
        return self._facts
