"""Running an experiment feed by feed: here, on all cores, or on a Dask cluster, with the same results."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from limeade_core.errors import LimeadeError
from limeade_core.library import Library
from limeade_core.progress import Progress, silent
from limeade_core.seeds import digest
from limeade_core.text import index_files
from limeade_core.text.index import About, Index

WORTH_A_POOL = 8  # seconds of work left, against the few that workers take to start

Task = Callable[[Index, str, Any], pd.DataFrame]
"""From the index, a feed's id and what is known of the feed, to its rows of the result."""


@dataclass(frozen=True)
class Workers:
    progress: Progress = silent
    jobs: int | None = None
    """Processes. None uses all cores once the work proves long enough."""
    scheduler: str | None = None
    """The address of a Dask scheduler whose workers see the store at the same path."""
    checkpoints: Path | None = None
    """Finished feeds are kept here, and not run again."""

    def map(self, name: str, task: Task, library: Library, feeds: Mapping[str, Any]) -> pd.DataFrame:
        done = {
            feed_id: pd.read_parquet(file)
            for feed_id in feeds
            if (file := self._file(feed_id)) and file.exists()
        }
        self.progress(name, len(done), len(feeds))
        for feed_id, rows in self._run(
            task, library, [pair for pair in feeds.items() if pair[0] not in done]
        ):
            done[feed_id] = rows
            if file := self._file(feed_id):
                file.parent.mkdir(parents=True, exist_ok=True)
                rows.to_parquet(file.with_suffix(".new"))
                file.with_suffix(".new").replace(file)
            self.progress(name, len(done), len(feeds))
        return (
            pd.concat({feed_id: done[feed_id] for feed_id in sorted(done)}, names=["feed_id"])
            .reset_index(0)
            .reset_index(drop=True)
        )

    def _file(self, feed_id: str) -> Path | None:
        return self.checkpoints and self.checkpoints / f"{digest(feed_id):016x}.parquet"

    def _run(
        self, task: Task, library: Library, todo: list[tuple[str, Any]]
    ) -> Iterator[tuple[str, pd.DataFrame]]:
        index = library.index
        finished, started = 0, time.monotonic()
        if not self.scheduler and self.jobs in (None, 1):
            with threadpool_limits(1):  # as in a worker: the number of threads changes how sums round
                for finished, (feed_id, feed) in enumerate(todo, 1):
                    yield feed_id, task(index, feed_id, feed)
                    if finished == 1:
                        started = time.monotonic()  # the first feed also pays for imports
                    elif (
                        not self.jobs
                        and (time.monotonic() - started) / (finished - 1) * (len(todo) - finished)
                        > WORTH_A_POOL
                    ):
                        break
        if todo[finished:]:
            yield from self._in_parallel(task, library.store.path, index.about, todo[finished:])

    def _in_parallel(
        self, task: Task, store: Path, about: About, todo: list[tuple[str, Any]]
    ) -> Iterator[tuple[str, pd.DataFrame]]:
        from joblib import Parallel, delayed, parallel_config

        with ExitStack() as stack:
            if self.scheduler:
                stack.enter_context(_client(self.scheduler))
                stack.enter_context(parallel_config("dask"))
            else:
                stack.enter_context(parallel_config("loky", inner_max_num_threads=1))
            parallel = Parallel(self.jobs or -1, return_as="generator_unordered", pre_dispatch="all")
            yield from parallel(delayed(_work)(task, store, about, *pair) for pair in todo)


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise LimeadeError('A scheduler needs the extra `dask`: pip install ".[dask]"') from error
    try:
        return Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise LimeadeError(f"Cannot reach a Dask scheduler at {address}: {error}") from error


def _work(task: Task, store: Path, about: About, feed_id: str, feed: Any) -> tuple[str, pd.DataFrame]:
    return feed_id, task(_index(store, about, index_files.manifest(store)), feed_id, feed)


@lru_cache(maxsize=1)
def _index(store: Path, about: About, manifest: str) -> Index:
    index = index_files.load(store)
    if index is None or index.about != about:
        raise LimeadeError(
            f"A worker did not find this run's index in {store}: it has changed, or is not shared."
        )
    return index
