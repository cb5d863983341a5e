import json
from uuid import uuid4

import numpy as np
import pytest

from limeade_app.feed.desk import Desk
from limeade_app.feed.look import Look
from limeade_app.feed.views import Offer
from limeade_core import LimeadeError
from limeade_core.store import events
from tests.support import make_library, make_papers

EVERYTHING, BASELINE = Offer(True, True, True, True), Offer(False, False, False, False)


def click(desk, *messages):
    desk.act([{"id": uuid4().hex} | message for message in messages])
    view = desk.views().papers(desk.error, desk.facet_values, desk.highlighted)
    json.dumps([view, desk.views().panel()], allow_nan=False)
    return view


def look(desk, **at):
    return click(desk, {"do": "look", "at": at})


def ids(view):
    return [paper["id"] for paper in view["papers"]]


@pytest.fixture
def desk(library):
    return Desk(library.feed("robotics-fan-0"), EVERYTHING)


def test_a_batch_of_clicks_and_its_page_are_one_write_and_a_bad_click_spares_the_rest(desk, monkeypatch):
    writes, append = [], events.append
    monkeypatch.setattr(
        events, "append", lambda *given, **more: writes.append(given[2]) or append(*given, **more)
    )
    view = click(
        desk,
        {"do": "advise", "term": "Drones", "label": -1, "paper": "robotics-3"},
        {"do": "advise", "term": "zeppelin", "label": 1},
        {"do": "configure", "setting": "gamma", "value": "Infinity"},
    )
    ((advice, _, impression),) = writes
    assert advice.paper_id == "robotics-3"
    assert [paper["paper_id"] for paper in impression.values["papers"]] == ids(view)
    assert view["status"]["isError"] and "zeppelin" in view["status"]["text"]
    assert view["advice"][0] == {"term": "drone", "label": -1, "strength": 1, "isHeld": True}


def test_a_click_that_cannot_be_stored_says_so_and_is_not_shown_as_done(desk, monkeypatch):
    before = look(desk)

    def full(*given, **more):
        raise LimeadeError("The disk is full.")

    monkeypatch.setattr(events, "append", full)
    view = click(desk, {"do": "rate", "paper": ids(before)[0], "label": 1})
    assert ids(view) == ids(before) and view["status"]["text"] == "Not saved. The disk is full."


def test_a_thumb_shows_what_moved_and_what_its_pseudo_instance_was_made_from(library):
    desk = Desk(library.feed("new"), EVERYTHING)
    click(desk, {"do": "rate", "paper": "robotics-1", "label": 1})
    click(desk, {"do": "advise", "term": "malware", "label": 1, "strength": 8})
    effect = desk.views().panel()["effect"]
    holders = {library.index.paper_ids[row] for row in library.index.holders("malware").rows}
    assert effect["rose"][0]["id"] in holders and effect["fell"][0]["id"] not in holders
    assert effect["holders"] == len(holders) and {paper["id"] for paper in effect["sources"]} < holders


def test_filters_paging_and_the_rated_list(library, desk):
    first, second = ids(look(desk)), ids(look(desk, page=2))
    assert first + second == [item.paper_id for item in desk.feed.page(size=16)]
    filtered = look(desk, category="vision", since="2024-01-01", page=99)
    assert filtered["look"]["page"] == filtered["pages"] == 2
    assert all(name.startswith("vision") and int(name.split("-")[1]) % 5 == 4 for name in ids(filtered))
    click(desk, {"do": "rate", "paper": first[0], "label": -1})
    assert first[0] not in ids(look(desk, category="", since=""))
    latest = look(desk, tab="rated")["papers"][0]
    assert (latest["id"], latest["label"]) == (first[0], -1)


def test_a_mangled_link_falls_back_to_the_defaults():
    assert Look.read({"tab": "x", "page": "two", "since": "soon", "q": "drone"}) == Look(q="drone")


def test_what_is_switched_off_or_masked_is_neither_sent_nor_accepted(library):
    among = np.array([paper_id.startswith("vision") for paper_id in library.index.paper_ids])
    desk = Desk(library.feed("robotics-fan-0"), BASELINE, among)
    log = desk.feed.now.log
    for message in (
        {"do": "advise", "term": "drone", "label": 1},
        {"do": "rate", "paper": "security-1", "label": 1},
        {"do": "configure", "setting": "ranker", "value": "paper"},
        {"do": "rename", "name": "x"},
        {"do": "highlight", "paper": "vision-1"},
        {"do": "duplicate"},
    ):
        view = click(desk, message)
        assert view["status"]["isError"] and not any(paper["terms"] for paper in view["papers"])
    assert desk.feed.now.log == log and not desk.leaving
    assert {name.split("-")[0] for name in ids(view) + ids(look(desk, tab="search", q="drone"))} == {"vision"}


def test_predicted_facets_filter_the_feed(library, desk):
    desk.facets = library.facets
    assert "no predicted facet" in look(desk, facet="security")["status"]["text"]
    library.facets.learn()
    view = look(desk, facet="security")
    assert ("security", "security") in view["facets"]
    assert ids(view) == [item.paper_id for item in desk.feed.page(among=library.facets.mask(["security"]))]


def test_cards_mark_terms_and_key_sentences_and_link_only_to_the_web(tmp_path):
    papers = make_papers(20).assign(url="javascript:alert(1)")
    papers.loc[0, ["abstract", "url"]] = ["🤖 Nothing here. We fly drones.", "https://example.org/0"]
    library = make_library(tmp_path / "store", papers)
    desk = Desk(library.feed("new"), EVERYTHING)
    view = click(
        desk, {"do": "advise", "term": "drone", "label": 1}, {"do": "highlight", "paper": "fairness-0"}
    )
    assert view["highlighted"]["abstract"] == [["🤖 Nothing here. ", 0, 0], ["We fly drones.", 0, 4]]
    view = look(desk, tab="search", q="fly drones")
    links = {paper["id"]: paper["url"] for paper in view["papers"] if paper["url"]}
    assert links == {"fairness-0": "https://example.org/0"}
    assert ["drones", 1, 0] in view["papers"][ids(view).index("fairness-0")]["abstract"]
