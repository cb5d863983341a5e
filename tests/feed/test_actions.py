import numpy as np
import pandas as pd
import pytest

from limeade_core import Library, LimeadeError, shelf
from limeade_core.effects import Trajectory, moves
from limeade_core.store import events


@pytest.fixture
def feed(library):
    feed = library.feed("mine")
    with feed.batch() as batch:
        for number in range(3):
            batch.rate(f"robotics-{number}", 1)
    return feed


def stored(feed):
    return events.of_feed(feed.home.store, feed.feed_id, impressions=True)


ACTIONS = {
    "rating": lambda feed: feed.rate("vision-1", -1),
    "advice": lambda feed: feed.advise("malware", 1, strength=2),
    "withdrawal": lambda feed: feed.withdraw(paper_id="robotics-0"),
    "setting": lambda feed: feed.configure(policy="gamma", gamma=0.5),
    "name": lambda feed: feed.rename("Robots"),
    "archive": lambda feed: feed.archive(),
}


@pytest.mark.parametrize("act", ACTIONS.values(), ids=ACTIONS)
def test_undo_and_redo_restore_the_very_page_in_any_process(feed, act):
    def seen():
        reopened = Library.open(feed.home.store.path).feed("mine")
        return reopened.page(), reopened.name, reopened.archived

    before = seen()
    act(feed)
    after = seen()
    feed.undo()
    assert seen() == before != after
    feed.redo()
    assert seen() == after


def test_a_new_feeds_defaults_cannot_be_undone(library):
    library.set_defaults(policy="greedy")
    feed = library.feed("new")
    feed.undo()
    assert feed.now.settings.policy == "greedy"


def test_a_click_that_arrives_twice_counts_once(feed):
    for _ in range(2):
        with feed.batch() as batch:
            batch.click = "one undo"
            batch.undo()
            assert len(batch.now.state.ratings) == 2
    assert [event.event_id for event in stored(feed) if event.kind == "undo"] == ["one undo"]


def test_a_batch_keeps_what_another_wrote_meanwhile(library, feed):
    with feed.batch() as batch:
        batch.rate("vision-1", -1)
        library.feed("mine").rate("vision-2", -1)
    assert {"vision-1", "vision-2"} < feed.now.state.ratings.keys()


def test_a_page_is_logged_only_when_it_differs_from_the_last_logged(library, feed):
    first = feed.page()
    for viewer, page in ((feed, first), (feed, first), (library.feed("mine"), first), (feed, feed.page(1))):
        viewer.saw(page)
    shown = [event.values for event in stored(feed) if event.kind == "impression"]
    papers = [{"paper_id": item.paper_id, "terms": [term.text for term in item.terms]} for item in first]
    assert len(shown) == 2
    assert shown[0] == {"generation": 1, "policy": "fresh", "gamma": 4.0, "papers": papers}


@pytest.mark.parametrize(
    "act",
    [
        lambda feed: feed.rate("missing", 1),
        lambda feed: feed.rate("vision-1", 2),
        lambda feed: feed.advise("zeppelin", 1),
        lambda feed: feed.advise("drone " * 100, 1),
        lambda feed: feed.advise("drone", 1, strength=float("nan")),
        lambda feed: feed.configure(gamma=-1),
        lambda feed: feed.configure(policy=print),
        lambda feed: feed.rename(" "),
        lambda feed: feed.withdraw(),
    ],
)
def test_a_bad_action_is_refused_and_not_stored(shared_library, act):
    feed = shared_library.feed("vision-fan-0")
    before = stored(feed)
    with pytest.raises(LimeadeError):
        act(feed)
    assert stored(feed) == before


def test_the_profile_follows_the_advice(feed):
    feed.advise("malware", 1, strength=4)
    feed.advise("parsing", -1, strength=4)
    profile = feed.profile()
    assert "malware" in [term.text for term in profile.drawn[:2]]
    assert profile.avoided[0].text == "parsing"
    assert [(event.term, event.label) for event in profile.advice] == [("malware", 1), ("parsing", -1)]


def test_a_duplicate_ranks_alike_and_then_goes_its_own_way(library, feed):
    feed.advise("drone", 1)
    feed.rename("Robots")
    feed.archive()
    library.set_defaults(ranker="paper")
    copy = shelf.duplicate(library, feed)
    assert (copy.name, copy.archived, copy.page()) == ("Robots copy", False, feed.page())
    copy.undo()
    assert (len(copy.now.taught.advice), len(feed.now.taught.advice)) == (0, 1)
    assert shelf.start(library, " Robots ").feed_id == "Robots 2"
    assert shelf.listing(library).query("archived").name.tolist() == ["Robots"]


def test_moves_are_places_in_the_two_rankings(feed):
    before = feed.now
    feed.advise("malware", 1)
    after = feed.now
    old, new = (then.rows(size=1000).tolist() for then in (before, after))
    found = moves(before, after, [*new[:8], *after.taught.ratings])
    assert found == [(row, old.index(row) + 1, new.index(row) + 1) for row in new[:8]]


def test_the_trajectory_counts_the_terms_that_each_policy_would_show(feed):
    trajectory = Trajectory()
    feed.advise("drone", 1)
    frame = trajectory.up_to(feed.now)
    assert sorted(set(frame.actions)) == [1, 2, 3, 4]
    assert frame[frame.in_use].policy.tolist() == ["fresh"]
    for row in frame[frame.is_last].itertuples():
        feed.configure(policy=row.policy, gamma=np.nan_to_num(row.gamma))
        terms = {term.text for item in feed.page() for term in item.terms}
        assert (row.unique_terms, row.unrated_terms) == (len(terms), len(terms - {"drone"}))
        feed.undo()
    feed.undo()
    pd.testing.assert_frame_equal(trajectory.up_to(feed.now), Trajectory().up_to(feed.now))


def test_settings_are_checked_before_they_are_stored(feed):
    feed.configure(pseudo_size=100.0, gamma=np.int64(2))
    assert len(feed.page()) == 8
    with pytest.raises(LimeadeError, match="no setting 'polcy'"):
        feed.configure(polcy="greedy")


def test_thumbs_on_terms_that_no_paper_holds_weaken_no_other(feed):
    feed.advise("malware", 1)
    before = feed.now.scores
    feed.record([events.Event("advice", term=f"zebra{number}", label=1) for number in range(12)])
    assert feed.now.scores == pytest.approx(before)
