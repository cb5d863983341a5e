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
from limeade_core.store.history import State
from limeade_core.text import index_files
from limeade_core.text.index import About, Index

WORTH_A_POOL = 8  # seconds of work left, against the few that workers take to start

Task = Callable[[Index, str, State], pd.DataFrame]
"""From the index, a feed's id and its state, to its rows of the result."""


@dataclass(frozen=True)
class Workers:
    progress: Progress = silent
    jobs: int | None = None
    """Processes. None uses all cores once the work proves long enough."""
    scheduler: str | None = None
    """The address of a Dask scheduler whose workers see the store at the same path."""
    checkpoints: Path | None = None
    """Finished feeds are kept here, and not run again after a kill."""
    earlier: pd.DataFrame | None = None
    """A result of the same settings. Feeds that have not changed since keep its rows."""

    def map(
        self, name: str, task: Task, library: Library, feeds: Mapping[str, State], *context: Any
    ) -> pd.DataFrame:
        """The task's rows for every feed, in order of id. `context` is whatever else of the log they depend on."""
        about = library.index.about
        digests = {
            feed_id: f"{digest(about, context, feed_id, [(a.event_id, a.paper_id) for a in state.actions]):016x}"
            for feed_id, state in feeds.items()
        }
        parts: list[pd.DataFrame] = []
        done: set[str] = set()
        saved = map(pd.read_parquet, self.checkpoints.glob("*.parquet") if self.checkpoints else ())
        for rows in [*saved, *([] if self.earlier is None else [self.earlier])]:
            parts.append(rows[rows.feed_digest.isin(digests.values()) & ~rows.feed_id.isin(done)])
            done.update(parts[-1].feed_id)
        self.progress(name, len(done), len(feeds))
        for feed_id, rows in self._run(
            task, library, [pair for pair in feeds.items() if pair[0] not in done]
        ):
            rows.insert(0, "feed_id", feed_id)
            rows["feed_digest"] = digests[feed_id]
            parts.append(rows)
            if self.checkpoints:
                self.checkpoints.mkdir(parents=True, exist_ok=True)
                rows.to_parquet(draft := self.checkpoints / f"{digests[feed_id]}.new")
                draft.replace(draft.with_suffix(".parquet"))
            done.add(feed_id)
            self.progress(name, len(done), len(feeds))
        return pd.concat([rows for rows in parts if len(rows)]).sort_values(
            "feed_id", kind="stable", ignore_index=True
        )

    def _run(
        self, task: Task, library: Library, todo: list[tuple[str, State]]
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
        self, task: Task, store: Path, about: About, todo: list[tuple[str, State]]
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
        raise LimeadeError('A scheduler needs Dask: pip install "dask[distributed]"') from error
    try:
        return Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise LimeadeError(f"Cannot reach a Dask scheduler at {address}: {error}") from error


def _work(task: Task, store: Path, about: About, feed_id: str, feed: State) -> tuple[str, pd.DataFrame]:
    return feed_id, task(_index(store, about, index_files.manifest(store)), feed_id, feed)


@lru_cache(maxsize=1)
def _index(store: Path, about: About, manifest: str) -> Index:
    """A worker's set-up, done once."""
    threadpool_limits(1)  # not undone, since a Dask worker's other threads may be at work
    index = index_files.load(store)
    if index is None or index.about != about:
        raise LimeadeError(
            f"A worker did not find this run's index in {store}: it has changed, or is not shared."
        )
    return index
