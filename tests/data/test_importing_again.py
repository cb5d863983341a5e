"""However a log arrives, in parts, mended or misread at first, it ends as a clean import would."""

import pytest

from tests.data.desk import THREE_PAPERS

HEADER = "feed_id,paper_id,label,time\n"
MISREAD = "feed_id,paper_id,About,label,Stamp\nann,2405.1,,like,2025-01-01\nann,2405.1,bees,down,2025-01-02\n"
MAPPING = {"term": "About", "time": "Stamp"}


@pytest.mark.parametrize("step", [1, -1])
def test_the_later_time_stands_in_whatever_order_files_come(desk, step):
    for month, label in [(1, 1), (2, -1)][::step]:
        desk.load(f"{HEADER}ann,2405.1,{label},2025-0{month}-01\n", f"{month}.csv")
    assert desk.ratings("ann") == {"2405.1": -1}
    assert desk.library.sql("SELECT label FROM ratings").label.tolist() == [-1]


def test_a_click_stands_over_a_row_from_the_future(desk):
    desk.load(THREE_PAPERS, encoder="lsa")
    desk.load(f"{HEADER}ann,2405.1,1,2090-01-01\n")
    desk.library.feed("ann").rate("2405.1", -1)
    assert desk.ratings("ann") == {"2405.1": -1}
    assert desk.library.sql("SELECT label FROM ratings").label.tolist() == [-1]


def test_a_better_reading_replaces_the_earlier(desk):
    assert "'About', 'Stamp'. Without them there are 2 ratings and 0 thumbs" in desk.load(MISREAD).summary
    assert "Events removed: 2" in desk.load(MISREAD, mapping=MAPPING).summary
    assert desk.events("term", "label") == [(None, 1), ("bees", -1)]
    assert desk.load(MISREAD, mapping=MAPPING).unchanged == 2


def test_a_misread_feed_goes_with_its_events(desk):
    desk.load(MISREAD, mapping={"feed_id": "Stamp"})
    desk.load(MISREAD)
    assert desk.library.feeds().feed_id.tolist() == ["ann"]


def test_nothing_is_removed_by_a_poorer_reading_another_feed_or_another_file_of_the_name(desk):
    log = "paper_id,label\n2405.1,save\n0801.0002,like\n"
    desk.load(log, feed="ann", labels={"save": "like"})
    desk.load(log, feed="ann")
    desk.load(log, feed="bob", labels={"save": "like"})
    desk.load("paper_id,label\n2405.10000,like\n", feed="cy")
    desk.load(log, feed="ann", labels={"save": "like"})
    assert desk.events("feed_id") == ["ann", "ann", "bob", "bob", "cy"]


def test_replace_keeps_other_files(desk):
    desk.load(f"{HEADER}ann,2405.1,1,\n", "other.csv")
    desk.load(f"{HEADER}bob,2405.1,1,\n")
    desk.load(f"{HEADER}cy,2405.1,1,\n", replace=True)
    assert desk.events("feed_id") == ["ann", "cy"]
