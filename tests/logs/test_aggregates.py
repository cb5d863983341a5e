from datetime import date, timedelta

import pytest

from limeade_core.store import events
from limeade_core.store.aggregates import ACTIONS, MOST_PERIODS, Filters, activity, contents
from limeade_core.store.events import Event
from limeade_core.store.marks import MOST, events_at
from tests.logs.support import impression, on


@pytest.fixture
def logged(store):
    ann = [
        Event("rating", "a", label=1, time=on(1)),
        impression(("a", "drone"), time=on(1)),
        Event("advice", "a", "drone", 1, time=on(3)),
        Event("rating", "b", label=1, time=on(3), event_id="slip"),
        Event("undo", target="slip", time=on(3)),
    ]
    bob = [
        Event("rating", "a", label=-1, time=on(3), source="old.csv"),
        Event("advice", None, "Drone", -1, time=None, source="old.csv"),
    ]
    events.append(store, "ann", ann)
    events.append(store, "bob", bob)
    events.append(store, "participant", [Event("rating", "a", label=1, time=on(2))], scope="study")
    return store


def test_activity_counts_what_was_not_undone_and_keeps_quiet_days(logged):
    found = activity(logged, Filters())
    assert (found.unit, found.mix.tolist(), found.untimed) == ("day", [1, 1, 1, 1], 1)
    assert found.periods[["period", *ACTIONS, "new", "returning"]].values.tolist() == [
        ["2026-03-01", 1, 0, 0, 0, 1, 0],
        ["2026-03-02", 0, 0, 0, 0, 0, 0],
        ["2026-03-03", 0, 1, 1, 0, 1, 1],
    ]
    assert found.spread.to_dict("records") == [{"ratings": 1, "thumbs": 1, "feeds": 2}]


@pytest.mark.parametrize(
    ("filters", "mix"),
    [
        (Filters(since=date(2026, 3, 3)), [0, 1, 1, 0]),
        (Filters(until=date(2026, 3, 1)), [1, 0, 0, 0]),
        (Filters(since=date.min, until=date.max), [1, 1, 1, 0]),
        (Filters(since=date(2026, 3, 3), until=date(2026, 3, 1)), [0, 0, 0, 0]),
        (Filters(feed="ann"), [1, 0, 1, 0]),
        (Filters(source="old.csv"), [0, 1, 0, 1]),
        (Filters(feed="' OR true; --"), [0, 0, 0, 0]),
    ],
)
def test_filters(logged, filters, mix):
    assert activity(logged, filters).mix.tolist() == mix


def test_a_date_filter_does_not_make_an_old_feed_new(logged):
    (day,) = activity(logged, Filters(since=date(2026, 3, 3))).periods.to_dict("records")
    assert (day["new"], day["returning"]) == (1, 1)


def test_the_category_is_that_of_the_paper(shared_library):
    expected = shared_library.sql("FROM actions WHERE paper_id LIKE 'vision-%'").action.value_counts()
    mix = activity(shared_library.store, Filters(category="vision")).mix
    assert mix[mix > 0].to_dict() == expected.to_dict()


def test_contents_are_by_source(logged):
    found = contents(logged)
    assert found.feeds == 2
    assert found.sources[["source", "feeds", *ACTIONS]].values.tolist() == [
        ["live", 1, 1, 0, 1, 0],
        ["old.csv", 1, 0, 1, 0, 1],
    ]


@pytest.mark.parametrize(("days", "unit"), [(99, "day"), (100, "week"), (1_000, "month"), (9_000, "year")])
def test_a_long_log_makes_few_bars(store, days, unit):
    events.append(store, "f", [Event("rating", "a", label=1, time=on(1) + timedelta(d)) for d in (0, days)])
    found = activity(store, Filters())
    assert (found.unit, found.periods["like"].sum()) == (unit, 2)
    assert len(found.periods) <= MOST_PERIODS + 1


def test_busy_feeds_share_bands_and_a_click_lists_only_the_latest(store):
    for count in (7, 8, 9, 10, 600):
        events.append(store, str(count), [Event("rating", str(n), label=1) for n in range(count)])
    spread = activity(store, Filters()).spread
    assert spread[["ratings", "feeds"]].values.tolist() == [[7, 1], [8, 2], [10, 1], [512, 1]]
    listed, total = events_at(store, Filters(), {"ratings": 512, "thumbs": 0})
    assert (total, len(listed), listed.event[0]) == (600, MOST, 600)


@pytest.mark.parametrize(
    ("mark", "expected"),
    [
        ({"action": "thumb up"}, [("ann", 3)]),
        ({"period": "2026-03-03", "until": "2026-03-03", "action": "dislike"}, [("bob", 1)]),
        ({"period": "2026-03-03", "until": "2026-03-03", "feeds": "returning"}, [("ann", 3)]),
        ({"period": "2026-03-03", "until": "2026-03-03", "feeds": "new"}, [("bob", 1)]),
        ({"term": "DRONE"}, [("bob", 2), ("ann", 3)]),
        ({"term": "shown but never thumbed"}, []),
    ],
)
def test_a_mark_leads_to_its_events_numbered_as_in_the_timeline(logged, mark, expected):
    listed, total = events_at(logged, Filters(), mark)
    assert (list(zip(listed.feed_id, listed.event, strict=True)), total) == (expected, len(expected))
