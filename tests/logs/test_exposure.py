from datetime import date

import pytest

from limeade_core.store import Store, events, views
from limeade_core.store.aggregates import Filters
from limeade_core.store.events import Event
from limeade_core.store.exposure import ACTED, IGNORED, NEVER, UNKNOWN, exposure
from tests.logs.support import impression, on


def fill(store):
    live = [
        impression(("a", "drone", "grasping"), ("b", "pixel", "drone"), policy="gamma", gamma=2, time=on(1)),
        Event("advice", "b", "drone", 1, time=on(1)),
        Event("advice", None, "typed", -1, time=on(1)),
        impression(("b", "pixel"), time=on(2)),
        Event("advice", "b", "pixel", 1, time=on(2), event_id="slip"),
        Event("undo", target="slip", time=on(2)),
    ]
    events.append(store, "live", live)
    events.append(store, "imported", [Event("advice", None, term, 1, time=None) for term in ("old", "Drone")])
    return store


def test_never_shown_is_told_from_ignored_and_from_unrecorded(store):
    terms = exposure(fill(store), Filters(), ["drone", "unused"]).terms.set_index("term")
    assert terms.status.to_dict() == {
        "drone": ACTED,
        "pixel": IGNORED,
        "grasping": IGNORED,
        "typed": NEVER,
        "unused": NEVER,
        "old": UNKNOWN,
    }
    assert terms.loc["drone", ["shown", "thumb up", "thumb down", "feeds"]].tolist() == [2, 2, 0, 2]
    assert terms.index[terms.shown.isna()].tolist() == ["old"]


def test_a_thumb_counts_at_the_place_where_it_was_given(store):
    assert exposure(fill(store), Filters()).rates.fillna(0).values.tolist() == [
        ["fresh", 0, 1, 1, 1, 0],
        ["gamma", 2, 1, 1, 1, 0],
        ["gamma", 2, 1, 2, 1, 0],
        ["gamma", 2, 2, 1, 1, 0],
        ["gamma", 2, 2, 2, 1, 1],
    ]


def test_filters_apply_to_what_was_shown(store):
    terms = exposure(fill(store), Filters(since=date(2026, 3, 2))).terms
    assert terms[["term", "shown"]].values.tolist() == [["pixel", 1]]


def test_with_no_recorded_page_no_term_is_called_never_shown(store):
    terms, rates = exposure(fill(store), Filters(feed="imported"), ["unused"])
    assert rates.empty
    assert terms.status.tolist() == [UNKNOWN, UNKNOWN]


@pytest.mark.parametrize("filters", [Filters(), Filters(source="live")])
def test_the_cache_follows_the_log(tmp_path, monkeypatch, filters):
    monkeypatch.setattr(views, "BLOCK", 2)
    store = Store.open(tmp_path / "Ann's [store] a=1")
    for shown in (9, 18):
        events.append(store, "f", [impression(("a", "drone")) for _ in range(9)])
        terms, rates = exposure(store, filters)
        assert terms.shown.tolist() == rates.shown.tolist() == [shown]
    assert len(list(store.path.glob("checkpoints/shown/*"))) == 10
