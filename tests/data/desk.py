"""An empty store, and the shortest way to put a file in it and see what came of that."""

import pytest

from limeade_core import LimeadeError
from limeade_core.ingest import export
from limeade_core.store import events
from limeade_core.store.history import fold

THREE_PAPERS = "id,title,abstract\n2405.10000,Ants,On ants\n2405.1,Bees,On bees\n0801.0002,Cats,On cats\n"


class Desk:
    def __init__(self, library):
        self.library, self.store = library, library.store

    def file(self, content, name="file.csv"):
        path = self.store.path.parent / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def load(self, content, name="file.csv", **options):
        """The last receipt. Every receipt must add up."""
        receipts = self.library.import_files([self.file(content, name)], index=False, **options)
        for receipt in receipts:
            assert receipt.read == receipt.added + receipt.merged + receipt.unchanged + receipt.rejected
        return receipts[-1]

    def refusal(self, content, name="file.csv", **options):
        """The message. The store must be as it was."""
        before = self.papers(), self.events()
        with pytest.raises(LimeadeError) as raised:
            self.load(content, name, **options)
        assert (self.papers(), self.events()) == before
        return str(raised.value)

    def papers(self, *fields):
        return _picked(export.papers(self.store), fields)

    def events(self, *fields):
        return _picked(export.log(self.store), fields)

    def ratings(self, feed_id):
        return fold(events.of_feed(self.store, feed_id)).ratings


def _picked(table, fields):
    if len(fields) == 1:
        return table[fields[0]].to_pylist()
    return [tuple(row[name] for name in fields) if fields else row for row in table.to_pylist()]
