import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import duckdb
import pandas as pd
import pytest

from limeade_core import Library, LimeadeError
from limeade_core.store import Store, runs, schema
from tests.data import faults
from tests.data.desk import THREE_PAPERS, Desk
from tests.support import limeade


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_newer_format_is_refused_by_name_and_untouched(library):
    library.store.set("format", schema.FORMAT + 1)
    before = contents(library.store.path)
    result = limeade("import", Desk(library).file(THREE_PAPERS), "--store", library.store.path)
    assert f"has format {schema.FORMAT + 1}, and this LIMEADE reads format {schema.FORMAT}" in result.stderr
    assert contents(library.store.path) == before


def test_a_file_that_is_no_store_is_refused_and_untouched(tmp_path):
    file = Store(tmp_path).file
    duckdb.connect(file).close()
    for content in (file.read_bytes(), b"not a database" * 1000):
        file.write_bytes(content)
        with pytest.raises(LimeadeError, match=r"not a LIMEADE store|Cannot use the store"):
            Library.open(tmp_path)
        assert file.read_bytes() == content


def test_a_migration_swaps_in_a_copy_or_leaves_the_store_alone(library, monkeypatch):
    store, old, log = library.store, schema.FORMAT, Desk(library).events()
    before = store.file.read_bytes()
    steps = {old: "ALTER TABLE feeds ADD note VARCHAR", old + 1: "DELETE FROM events; FROM nowhere"}
    monkeypatch.setattr(schema, "FORMAT", old + 2)
    monkeypatch.setattr(schema, "MIGRATIONS", steps)
    with pytest.raises(LimeadeError, match=f"stays at format {old}"):
        Store.open(store.path)
    assert store.file.read_bytes() == before

    steps[old + 1] = "UPDATE feeds SET note = 'moved'"
    assert Store.open(store.path).get("format") == old + 2
    with store.read() as connection:
        assert connection.sql("SELECT DISTINCT note FROM feeds").fetchall() == [("moved",)]
    assert Desk(library).events() == log
    assert not list(store.path.glob("draft*"))


def flip_a_byte(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 0xFF
    file.write_bytes(content)


DAMAGE = {
    "a changed byte": lambda index: flip_a_byte(next(index.glob("*/embeddings.npy"))),
    "an emptied file": lambda index: next(index.glob("*/papers.arrow")).write_bytes(b""),
    "a missing file": lambda index: next(index.glob("*/idf.npy")).unlink(),
    "a garbled manifest": lambda index: (index / "current.json").write_bytes(b"\xff["),
    "no folder": shutil.rmtree,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_index_rebuilds_itself(library, shared_library, damage):
    DAMAGE[damage](library.store.path / "index")
    assert library.needs_indexing
    assert library.feed("vision-fan-0").page() == shared_library.feed("vision-fan-0").page()
    assert not library.needs_indexing


def test_a_stale_index_catches_up(library):
    Desk(library).load(THREE_PAPERS)
    assert "2405.1" in Library.open(library.store.path).index.row_of


def test_an_index_ahead_of_a_restored_database_is_rebuilt(library, shared_library):
    Desk(library).load(THREE_PAPERS)
    library.update_index()
    shutil.copy(shared_library.store.file, library.store.file)
    assert Library.open(library.store.path).index.paper_ids == shared_library.index.paper_ids


def test_a_backup_taken_during_clicks_is_a_whole_store(library, tmp_path):
    acknowledged, started, stop = [], Event(), Event()

    def click():
        while not stop.wait(0.02):
            faults.clicking(library, name := str(len(acknowledged)))
            acknowledged.append(name)
            started.set()

    with ThreadPoolExecutor() as pool:
        clicker = pool.submit(click)
        try:
            assert started.wait(120)
            earlier = acknowledged[:]
            result = limeade("backup", tmp_path / "copy", "--store", library.store.path)
        finally:
            stop.set()
        clicker.result()
    assert result.exit_code == 0
    assert not Library.open(tmp_path / "copy").needs_indexing
    faults.check(tmp_path / "copy", set(), faults.clicking, earlier)
    faults.check(library.store.path, set(), faults.clicking, acknowledged)


def test_a_backup_overwrites_nothing(desk, tmp_path):
    desk.file("mine")
    assert "already exists" in limeade("backup", tmp_path, "--store", desk.store.path).stderr
    assert "outside" in limeade("backup", desk.store.path / "copy", "--store", desk.store.path).stderr


def test_a_deleted_feed_leaves_no_trace(library):
    store, secret, log = library.store, "zq-private-feed", Desk(library).events()
    library.feed(secret).rate("vision-1", 1)
    about = {"kind": "replay", "settings": "{}", "fingerprint": "", "generation": 1, "version": ""}
    for run_id, feed_id in [("with", secret), ("without", "vision-fan-0")]:
        runs.save(store, run_id, pd.DataFrame({"feed_id": [feed_id]}), **about)
    for name in ("checkpoints/1/a.parquet", "jobs/replay.out", "jobs/replay.err", "jobs/replay.progress"):
        (store.path / name).parent.mkdir(parents=True, exist_ok=True)
        (store.path / name).write_text(secret)
    assert secret.encode() in store.file.read_bytes()

    assert limeade("delete-feed", secret, "--store", store.path).exit_code == 1  # it asks first
    assert limeade("delete-feed", secret, "--yes", "--store", store.path).exit_code == 0
    assert [name for name, content in contents(store.path).items() if secret.encode() in content] == []
    assert list(runs.listing(store).run_id) == ["without"]
    assert Desk(library).events() == log
    with pytest.raises(LimeadeError, match="no feed"):
        library.delete_feed(secret)
