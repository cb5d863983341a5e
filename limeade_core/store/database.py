"""A store folder, and short connections to its DuckDB file."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

import duckdb
from filelock import FileLock

from limeade_core.errors import LimeadeError
from limeade_core.store.schema import FORMAT, TABLES

Connection = duckdb.DuckDBPyConnection
CONFIG: dict[str, Any] = {"autoinstall_known_extensions": False}


@dataclass(frozen=True)
class Store:
    """A DuckDB writer shuts out every other process, so each use takes a lock and a connection of its own."""

    path: Path

    @classmethod
    def open(cls, path: str | Path) -> "Store":
        store = cls(Path(path).expanduser().resolve())
        if not store.file.exists():
            store._create()
        found = store.get("format")
        if found != FORMAT:
            raise LimeadeError(
                f"The store in {store.path} has format {found}, and this LIMEADE reads format {FORMAT}. "
                "Upgrade LIMEADE to open it."
            )
        return store

    @property
    def file(self) -> Path:
        return self.path / "limeade.duckdb"

    @property
    def lock(self) -> FileLock:
        return FileLock(self.path / "lock", poll_interval=0.005)

    @property
    def stamp(self) -> str:
        """Differs after every write by any process: a key for caches that needs no connection."""
        try:
            return (self.path / "stamp").read_text()
        except FileNotFoundError:
            return ""

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._connect(read_only=True) as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction: all of it is durable on leaving the block, or none of it happened."""
        with self._connect(read_only=False) as connection:
            # Stamped first: whoever sees the new stamp waits on the lock, and a kill cannot hide a commit.
            (self.path / "stamp").write_text(uuid4().hex)
            connection.begin()
            yield connection
            connection.commit()

    def get(self, key: str, default: Any = None) -> Any:
        with self.read() as connection:
            row = connection.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
        return json.loads(row[0]) if row else default

    def set(self, key: str, value: Any) -> None:
        with self.write() as connection:
            connection.execute("DELETE FROM meta WHERE key = ?", [key])
            connection.execute("INSERT INTO meta VALUES (?, ?)", [key, json.dumps(value)])

    @contextmanager
    def _connect(self, *, read_only: bool) -> Iterator[Connection]:
        try:
            with self.lock, duckdb.connect(self.file, read_only=read_only, config=CONFIG) as connection:
                yield connection
        except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
            raise LimeadeError(f"Cannot use the store in {self.path}: {error}") from error

    def _create(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        with self.lock:
            if self.file.exists():
                return
            draft = self.path / f"new-{uuid4().hex}.duckdb"
            with duckdb.connect(draft, config=CONFIG) as connection:
                connection.execute(TABLES)
                connection.execute("INSERT INTO meta VALUES ('format', ?)", [str(FORMAT)])
            draft.replace(self.file)
