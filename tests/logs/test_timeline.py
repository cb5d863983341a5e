import pytest

from limeade_core import timeline
from limeade_core.store import events
from limeade_core.store.aggregates import Filters
from limeade_core.store.events import Event
from limeade_core.store.exposure import exposure


def listed(items):
    return [[item.paper_id, " · ".join(term.text for term in item.terms)] for item in items]


def test_a_page_is_as_recorded_or_else_as_the_feed_ranked_it_then(library):
    feed = library.feed("mine")
    feed.rate("robotics-1", 1)
    unrecorded = feed.page()
    feed.advise("malware", 1)
    recorded = feed.page(1)  # not the page that would be worked out
    feed.saw(recorded)
    feed.undo()
    log = events.of_feed(library.store, "mine", impressions=True)

    moments = [timeline.page_at(library.index, log, number) for number in (1, 2, 3, 4)]
    assert [moment.recorded for moment in moments] == [False, True, True, False]
    assert [moment.page[["paper_id", "terms"]].values.tolist() for moment in moments] == [
        listed(items) for items in (unrecorded, recorded, recorded, unrecorded)
    ]
    steps = timeline.steps(library.index, log)
    assert steps.action.tolist() == ["like", "thumb up", "page shown", "undo"]
    assert steps.on[1] == "malware"


@pytest.mark.parametrize("detail", ["{}", '{"papers": 3}', '{"papers": [{"terms": [1]}, null]}'])
def test_a_record_of_another_shape_breaks_no_view(library, detail):
    log = [Event("rating", "robotics-1", label=1), Event("impression", detail=detail)]
    events.append(library.store, "odd", log)
    moment = timeline.page_at(library.index, log, 2)
    assert (moment.recorded, len(moment.page)) == (False, 8)
    assert exposure(library.store, Filters(feed="odd")).rates.thumbs.sum() == 0
