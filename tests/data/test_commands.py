"""`limeade import` and `limeade export`."""

import json
import subprocess
import sys

import pytest

from limeade_core import Library, LimeadeError
from tests.data.desk import THREE_PAPERS, Desk
from tests.support import limeade

LOG = "feed_id,paper_id,label\nme,2405.1,1\nme,0801.0002,what\n"


def test_import_prints_a_receipt_and_twice_changes_nothing(desk):
    command = ["import", desk.file(LOG, "log.csv"), desk.file(THREE_PAPERS), "--store", desk.store.path]
    first = limeade(*command, "--encoder", "lsa").stdout.splitlines()
    assert first[0] == "log.csv (events): 2 read = 1 added + 0 merged + 0 unchanged + 1 rejected"
    assert first[1].startswith("  line 3: its label 'what'")
    assert first[2] == "file.csv (papers): 3 read = 3 added + 0 merged + 0 unchanged + 0 rejected"
    before = desk.papers(), desk.events(), desk.library.index.about
    log, papers = json.loads(limeade(*command, "--format", "json").stdout)
    assert (log["unchanged"], papers["unchanged"], log["rejections"][0]["line"]) == (1, 3, 3)
    assert (desk.papers(), desk.events(), desk.library.index.about) == before


def test_the_options_of_a_log(desk):
    file = desk.file("who,sku,score,when\nme,a,5,01/02/2024\nme,b,2,01/03/2024\nme,c,3,01/04/2024\n")
    options = "--map feed_id=who,paper_id=sku --map label=score,time=when --threshold 4 --labels 3=none"
    limeade("import", file, *options.split(), "--date-order", "month-first", "--store", desk.store.path)
    assert [(name, label, time.day) for name, label, time in desk.events("paper_id", "label", "time")] == [
        ("a", 1, 2),
        ("b", -1, 3),
    ]


@pytest.mark.parametrize("bad", ["%PDF-1.7", "id,title,abstract\n2405.1,Dogs,Barks at night\n"])
def test_one_bad_file_keeps_all_out_whether_it_fails_in_reading_or_in_saving(desk, bad):
    files = [desk.file(THREE_PAPERS), desk.file(LOG, "log.csv"), desk.file(bad, "bad.csv")]
    result = limeade("import", *files, "--store", desk.store.path)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.splitlines()[-1].startswith("Error: Cannot import bad.csv")
    assert not desk.papers()
    assert not desk.events()


@pytest.mark.parametrize("has_papers", [True, False])
def test_the_generated_sample_takes_nothing_real(desk, has_papers):
    desk.store.set("generated", True)
    if has_papers:
        desk.load(THREE_PAPERS, generated=True)
    assert "generated sample" in desk.refusal(LOG)
    assert "generated sample" in limeade("import", desk.file(LOG), "--store", desk.store.path).stderr
    assert not desk.events()


def test_duckdb_draws_no_progress_bar(desk):
    """It would where Python has no script, as in a notebook."""
    script = f"""
from limeade_core import Library
print(Library.open({str(desk.store.path)!r}).sql("SELECT current_setting('enable_progress_bar')").iloc[0, 0])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_export_then_import_gives_the_same_feeds_and_replay(library, tmp_path, form):
    feed = library.feed("=mine, “all”")
    feed.rate("vision-1", 1)
    feed.advise("Optical Flow", 1, strength=2.5, paper_id="vision-1")
    feed.advise("malware", -1)
    feed.withdraw("malware")
    feed.configure(policy="gamma", gamma=2.0)
    feed.saw(feed.page())
    feed.rate("vision-2", -1)
    feed.undo()
    files = [tmp_path / f"out-{what}.{form}" for what in ("papers", "events")]
    for what, file in zip(("papers", "events"), files, strict=True):
        limeade("export", what, "-o", file, "--store", library.store.path)
    limeade("import", *files, "--encoder", "lsa", "--store", tmp_path / "copy")
    copy = Library.open(tmp_path / "copy")

    assert (Desk(copy).papers(), Desk(copy).events()) == (Desk(library).papers(), Desk(library).events())
    assert copy.feed(feed.feed_id).page() == feed.page()
    replay = ["replay", "--preset", "hybrid", "--samples", "2", "--format", "csv", "--store"]
    ours, theirs = (limeade(*replay, each.store.path).stdout for each in (library, copy))
    assert "limeade" in ours
    assert ours == theirs
    assert all(receipt.unchanged == receipt.read for receipt in library.import_files(files))


def test_an_edited_export_cannot_rewrite_history(desk):
    desk.load("feed_id,paper_id,label\nme,a,1\nme,b,1\n")
    text = limeade("export", "events", "--store", desk.store.path).stdout
    assert "another event under its event_id" in str(desk.load(text.replace("me,a,,1", "me,a,,-1")))
    assert desk.ratings("me") == {"a": 1, "b": 1}


@pytest.mark.parametrize("name", ["liked.ris", "liked.bib"])
def test_a_feeds_liked_papers_for_a_reference_manager(library, desk, tmp_path, name):
    feed = library.feed("mine")
    for paper_id, label in [("vision-1", 1), ("vision-2", 1), ("vision-3", -1), ("vision-2", -1)]:
        feed.rate(paper_id, label)
    limeade("export", "papers", "--feed", "mine", "-o", tmp_path / name, "--store", library.store.path)
    desk.load((tmp_path / name).read_bytes())
    fields = "paper_id", "title", "abstract", "year"
    assert desk.papers(*fields) == [row for row in Desk(library).papers(*fields) if row[0] == "vision-1"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("events --format ris", "Only papers"),
        ("papers --feed nobody", "no feed"),
        ("papers --format table", "name"),
    ],
)
def test_a_failed_export_spares_the_earlier_file(desk, arguments, words):
    file = desk.file("earlier", "out.csv")
    assert words in limeade("export", *arguments.split(), "-o", file, "--store", desk.store.path).stderr
    assert file.read_text() == "earlier"


def test_a_missing_file_is_a_plain_error(desk, tmp_path):
    with pytest.raises(LimeadeError, match=r"Cannot import gone\.csv: No such file"):
        desk.library.import_files([tmp_path / "gone.csv"])
