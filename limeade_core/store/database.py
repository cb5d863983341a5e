"""A store folder, and short connections to its DuckDB file."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import duckdb
from filelock import FileLock

from limeade_core.errors import LimeadeError
from limeade_core.store import schema

Connection = duckdb.DuckDBPyConnection
# The usual five buffered row groups of abstracts take gigabytes.
CONFIG: dict[str, Any] = {"autoinstall_known_extensions": False, "write_buffer_row_group_count": 1}
QUIET = "SET enable_progress_bar = false"  # it would print among the results on stdout
FAULTS = (duckdb.OperationalError, duckdb.FatalException)
"""A full disk, too little memory, a damaged file."""


def connect(file: str | Path = ":memory:", *, read_only: bool = False, **config: Any) -> Connection:
    return duckdb.connect(file, read_only, CONFIG | config).execute(QUIET)


@dataclass(frozen=True)
class Store:
    """A DuckDB writer shuts out every other process, so each use takes a lock and a connection of its own."""

    path: Path

    @classmethod
    def open(cls, path: str | Path) -> "Store":
        store = cls(Path(path).expanduser().resolve())
        if not store.file.exists():
            store._create()
        try:
            found = store.get("format")
        except (duckdb.CatalogException, duckdb.BinderException) as error:
            raise LimeadeError(f"{store.file} is not a LIMEADE store.") from error
        if found in schema.MIGRATIONS:
            store.rewrite(_migrate)
        elif found != schema.FORMAT:
            raise LimeadeError(
                f"The store in {store.path} has format {found}, and this LIMEADE reads "
                f"format {schema.FORMAT}. Upgrade LIMEADE to open it."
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
        """Fetch results inside the block: a reader that is left open would hold the file."""
        with self._connect(read_only=True) as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction: all of it is durable on leaving the block, or none of it happened."""
        with self._connect(read_only=False) as connection:
            # Stamped first: whoever sees the new stamp waits on the lock, and a kill cannot hide a commit.
            self._restamp()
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

    def rewrite(self, change: Callable[[Connection], None]) -> None:
        """Change a copy and swap it in. Unlike the old file, the new keeps no trace of what was deleted."""
        changed, compact = self.path / "draft-changed.duckdb", self.path / "draft-compact.duckdb"
        with self._locked(), self._drafts():
            with connect(self.file) as connection:
                # A log left by a kill must not be replayed onto the new file.
                connection.execute("CHECKPOINT")
            shutil.copy(self.file, changed)
            with connect(changed) as connection:
                change(connection)
            _copy(changed, compact)
            shutil.copymode(self.file, compact)
            self._restamp()
            compact.replace(self.file)

    def copy_to(self, file: Path) -> None:
        """The database as it is at one moment, in one file."""
        with self._locked():
            _copy(self.file, file)

    def _restamp(self) -> None:
        """In place: emptying the file first would show the same blank stamp during every write."""
        (self.path / "stamp").touch()
        with (self.path / "stamp").open("r+") as file:
            file.write(uuid4().hex)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with self.lock:
                yield
        except (OSError, *FAULTS) as error:
            raise LimeadeError(
                f"Cannot use the store in {self.path}: {str(error).splitlines()[0]}"
            ) from error

    @contextmanager
    def _connect(self, *, read_only: bool) -> Iterator[Connection]:
        with self._locked():
            self.file.stat()  # attaching a file that has gone would make an empty one
            engine = _engine(self.file, os.getpid())
            try:
                with engine.cursor() as connection:
                    attach = f"ATTACH {_quoted(self.file)} AS store (READ_ONLY {read_only})"
                    yield connection.execute(f"{QUIET}; {attach}; USE store")
            finally:
                try:
                    engine.execute("DETACH DATABASE IF EXISTS store")
                except duckdb.Error:  # a full disk stops the engine; what was committed is in the file's log
                    engine.close()
                    _engine.cache_clear()

    @contextmanager
    def _drafts(self) -> Iterator[None]:
        """Under the lock, any draft is left from a kill or a failure."""

        def clear() -> None:
            for draft in self.path.glob("draft-*.duckdb*"):
                shutil.rmtree(draft) if draft.is_dir() else draft.unlink()

        clear()
        try:
            yield
        finally:
            clear()

    def _create(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        draft = self.path / "draft-new.duckdb"
        with self._locked(), self._drafts():
            if self.file.exists():
                return
            with connect(draft) as connection:
                connection.execute(schema.TABLES)
                connection.execute("INSERT INTO meta VALUES ('format', ?)", [str(schema.FORMAT)])
                connection.execute("CHECKPOINT")  # closing would pass over a full disk in silence
            draft.replace(self.file)


@lru_cache(maxsize=2)
def _engine(file: Path, process: int) -> Connection:
    """It holds no file between uses. Starting DuckDB takes ten times as long as attaching a store to it."""
    return connect(temp_directory=f"{file}.tmp")


def _quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def _copy(source: Path, target: Path) -> None:
    with connect() as connection:
        connection.execute(f"ATTACH {_quoted(source)} AS old (READ_ONLY); ATTACH {_quoted(target)} AS new")
        connection.execute("COPY FROM DATABASE old TO new; CHECKPOINT new")


def _migrate(connection: Connection) -> None:
    # Read again, since another process may have migrated the store while this one waited for the lock.
    ((found,),) = connection.sql("SELECT value::INTEGER FROM meta WHERE key = 'format'").fetchall()
    for version in range(found, schema.FORMAT):
        try:
            connection.execute(schema.MIGRATIONS[version])
        except duckdb.Error as error:
            raise LimeadeError(
                f"The store stays at format {found}, since its migration failed: {error}"
            ) from error
        connection.execute("UPDATE meta SET value = ? WHERE key = 'format'", [str(version + 1)])
    connection.execute("CHECKPOINT")
