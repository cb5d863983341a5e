import json
from uuid import uuid4

import numpy as np
import pytest

from limeade_app.facets.browser import Browser
from limeade_core import Library, LimeadeError
from limeade_core.facets.highlights import Sentences
from limeade_core.store import events


def click(browser, facets, *messages, can_edit=True):
    browser.act(facets, [{"id": uuid4().hex} | message for message in messages], can_edit=can_edit)
    return json.loads(json.dumps(browser.view(facets, can_edit=can_edit), allow_nan=False))


def ids(view):
    return [item["id"] for item in view["items"]]


def test_a_thumb_down_turns_a_term_against_one_value_and_moves_only_its_holders(facets):
    index, before = facets.index, dict(facets.now)
    facets.advise("robotics", "Drones", -1)
    after, holders = facets["robotics"], index.holders("drone").rows
    moved = np.flatnonzero(after.logits != before["robotics"].logits)
    assert set(moved) == set(holders) and (after.logits < before["robotics"].logits)[holders].all()
    ((term, was, now),) = after.last_change.terms
    assert term == "drone" and was > 0 > now
    assert set(after.last_change.left) == set(np.flatnonzero(before["robotics"].predicted & ~after.predicted))
    evidence = after.evidence(holders[0], Sentences.of(index, holders[0]), 10)
    assert "drone" not in [term for sentence in evidence for term, _ in sentence]
    np.testing.assert_array_equal(facets["vision"].logits, before["vision"].logits)


@pytest.mark.parametrize("label", [1, -1])
def test_a_verdict_stands_and_teaches_items_like_it(facets, label):
    before = facets["vision"]
    row = int(np.flatnonzero(before.predicted == (label < 0))[0])
    facets.rate("vision", facets.index.paper_ids[row], label)
    after = facets["vision"]
    assert after.predicted[row] == (label > 0)
    likeness = facets.learnt.features @ facets.learnt.features[[row]].toarray()[0]
    nearest, farthest = np.argsort(likeness)[[-2, 0]]
    moved = label * (after.logits - before.logits)
    assert moved[row] > moved[nearest] > moved[farthest] >= 0


def test_undo_and_redo_go_through_all_values_in_order_in_any_process(facets):
    def seen():
        return [facet.logits.tolist() for facet in Library.open(facets.store.path).facets.now.values()]

    history = [seen()]
    for correct in (
        lambda: facets.advise("robotics", "drone", -1),
        lambda: facets.rate("vision", "security-1", 1),
        lambda: facets.advise("robotics", "drone", 0),
    ):
        correct()
        history.append(seen())
    for rewind, steps in ((facets.undo, [2, 1, 0, 0]), (facets.redo, [1, 2])):
        for step in steps:
            rewind()
            assert seen() == history[step]
    facets.advise("security", "pixel", 1)
    assert facets.redoable is None


def test_corrections_are_events_that_count_once_and_are_no_feeds(facets):
    library = Library.open(facets.store.path)
    feeds = library.feeds()
    for _ in range(2):
        facets.advise("robotics", "drone", -1, click="one click")
    assert [event.event_id for event in events.of_feed(facets.store, "robotics", scope="facet")] == [
        "one click"
    ]
    assert library.feeds().equals(feeds)


@pytest.mark.parametrize(
    "correct",
    [
        lambda facets: facets.rate("opera", "vision-1", 1),
        lambda facets: facets.rate("vision", "missing", 1),
        lambda facets: facets.rate("vision", "vision-1", 2),
        lambda facets: facets.advise("vision", "zeppelin", 1),
    ],
)
def test_a_bad_correction_is_refused_and_not_stored(shared_facets, correct):
    stamp = shared_facets.store.stamp
    with pytest.raises(LimeadeError):
        correct(shared_facets)
    assert shared_facets.store.stamp == stamp


def test_filters_search_counts_and_order(shared_facets):
    facets, browser, index = shared_facets, Browser(), shared_facets.index
    view = click(browser, facets, {"do": "filter", "value": "robotics", "on": True})
    confidences = [item["values"][0]["confidence"] for item in view["items"]]
    assert confidences == sorted(facets["robotics"].confidence, reverse=True)[:8]
    view = click(browser, facets, {"do": "look", "at": {"q": "pixel", "order": "doubtful", "page": "99"}})
    found = [row for row in index.holders("pixel").rows if facets["robotics"].predicted[row]]
    assert view["total"] == len(found) > 0 and view["page"] == view["pages"]
    assert ids(view)[-1] == index.paper_ids[max(found, key=facets["robotics"].logits.__getitem__)]
    both = click(browser, facets, {"do": "filter", "value": "vision", "on": True})
    assert both["total"] == dict(view["counts"])["vision"] == facets["vision"].predicted[found].sum()
    assert browser.query == {"value": ["robotics", "vision"], "q": "pixel", "order": "doubtful"}


def test_a_corrected_result_stays_in_place_until_the_list_is_updated(facets):
    browser = Browser(["vision"])
    before = click(browser, facets)
    first = ids(before)[0]
    after = click(browser, facets, {"do": "rate", "value": "vision", "item": first, "label": -1})
    assert ids(after) == ids(before) and after["isOutdated"] and after["total"] < before["total"]
    assert not after["items"][0]["values"][0]["isPredicted"]
    updated = click(browser, facets, {"do": "look", "at": {"page": 1}})
    assert first not in ids(updated) and not updated["isOutdated"]


def test_a_visitor_browses_but_neither_corrects_nor_sees_who_said_what(facets):
    facets.rate("vision", "vision-1", 1)
    stamp = facets.store.stamp
    for message in ({"do": "advise", "value": "vision", "term": "pixel", "label": -1}, {"do": "undo"}):
        view = click(Browser(["vision", "opera"], "vision-1"), facets, message, can_edit=False)
        assert view["error"] and view["corrections"] is None and view["items"][0]["values"][0]["label"] == 0
    assert facets.store.stamp == stamp
