"""A few of each. `python -m benchmarks.faults` runs many, and fills a real disk."""

import resource
from contextlib import contextmanager

import pytest

from limeade_core import LimeadeError
from tests.data import faults

each_work = pytest.mark.parametrize(
    "work", [faults.importing, faults.indexing, faults.clicking, faults.deleting]
)


@each_work
def test_a_kill_loses_nothing_acknowledged(library, work):
    path, names = library.store.path, []
    held = faults.check(path, set(), work, names)
    names += faults.kill_during(work, path, "kill", 0.8)
    faults.check(path, held, work, names)
    assert len(names) >= 2


@contextmanager
def no_room_beyond(size):
    """A write past this point in any file fails, as it does on a full disk."""
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@each_work
def test_a_full_disk_loses_nothing_acknowledged(library, work):
    path, names, refused = library.store.path, [], 0
    held = faults.check(path, set(), work, names)
    for size in (100, 100_000, 1_000_000):
        try:
            with no_room_beyond(size):
                work(library, f"full-{size}")
            names.append(f"full-{size}")
        except (LimeadeError, OSError):
            refused += 1
        held = faults.check(path, held, work, names)
    assert refused
    work(library, "with-room")
    faults.check(path, held, work, [*names, "with-room"])
