from datetime import date
from types import SimpleNamespace

import pytest

from limeade_core import LimeadeError
from limeade_core.ingest import arxiv as fetching
from tests.data.arxiv_server import ERROR, SILENCE, feed
from tests.support import limeade


@pytest.fixture(autouse=True)
def waits(monkeypatch, desk):
    """Nothing sleeps, and it is always one second after the last request."""
    slept, last = [], desk.store.path / "arxiv.asked"
    clock = SimpleNamespace(sleep=slept.append, time=lambda: last.stat().st_mtime + 1)
    monkeypatch.setattr(fetching, "time", clock)
    monkeypatch.setattr(fetching, "PAGE", 10)
    return slept


@pytest.fixture
def fetch(desk, arxiv):
    def run(**wanted):
        return fetching.fetch_arxiv(desk.store, url=arxiv.url, **wanted or {"categories": ["cs.RO"]})

    return run


def test_a_category_comes_in_pages_three_seconds_apart(desk, arxiv, waits):
    command = ["fetch", "arxiv", "--url", arxiv.url, "--store", desk.store.path, "--no-index"]
    result = limeade(*command, "--category", "cs.RO,cs.LG")
    assert "25 read = 25 added" in result.stdout
    assert [asked["start"] for asked in arxiv.asked] == ["0", "10", "20"]
    assert arxiv.asked[0]["search_query"] == "cat:cs.LG OR cat:cs.RO"
    assert desk.papers()[-1] == {
        "paper_id": "2405.00000",
        "title": "Drone swarms, part 0",
        "abstract": "Flight 0 & landing.",
        "year": 2024,
        "published": date(2024, 5, 1),
        "authors": ["Zoë Roe", "Li Wei"],
        "categories": ["cs.RO", "cs.LG"],
        "doi": None,
        "url": "https://arxiv.org/abs/2405.00000",
        "vector": None,
        "aliases": [],
    }
    limeade(*command, "--id", "2405.00001")
    assert waits == pytest.approx([2, 2, 2], abs=1e-3)  # the pause holds from one command to the next


@pytest.mark.parametrize(
    ("query", "sent"),
    [
        ('fair "machine translation"', 'all:fair AND all:"machine translation"'),
        ("drone OR robot", "all:drone OR all:robot"),
        ("ti:drone ANDNOT au:roe", "ti:drone ANDNOT au:roe"),
        ("a&max_results=9", "all:a&max_results=9"),
    ],
)
def test_queries(fetch, arxiv, query, sent):
    arxiv.papers = 0
    assert fetch(query=query).read == 0
    assert [(asked["search_query"], asked["max_results"]) for asked in arxiv.asked] == [(sent, "10")]


def test_the_ids_that_a_log_names(desk, fetch, arxiv):
    desk.load("user_id,arxiv_id,rating\n7,2405.00003v1,1\n7,2405.09999,1\n7,not-arxiv,-1\n")
    receipt = fetch(missing=True)
    assert [asked["id_list"] for asked in arxiv.asked] == ["2405.00003,2405.09999"]
    assert "no paper for 1 of the ids, such as 2405.09999" in receipt.summary
    assert desk.ratings("7")["2405.00003"] == 1


def test_a_later_fetch_brings_what_is_new(desk, fetch, arxiv, monkeypatch):
    monkeypatch.setattr(fetching, "FIRST_FETCH", 10)
    assert fetch().added == 10
    arxiv.papers += 13
    receipt = fetch()
    assert (receipt.added, receipt.unchanged) == (13, 8)  # it looks back a week
    assert sorted(desk.papers("paper_id")) == [f"2405.{number:05}" for number in range(15, 38)]


def test_since_and_limit(fetch):
    assert fetch(query="drone", limit=3).added == 3
    assert fetch(query="drone", since=date(2024, 5, 21)).read == 5


def test_it_backs_off_and_obeys_retry_after(fetch, arxiv, waits):
    arxiv.faults = {0: (429, "", {}), 1: (503, "", {}), 2: (503, "", {"Retry-After": "100"})}
    assert fetch(ids=["2405.00001"]).added == 1
    assert [wait for wait in waits if wait > 3] == [6, 12, 100]


@pytest.mark.parametrize("body", [feed(total=25), feed(total=0), "<feed", "<html>Sign in</html>"])
def test_an_empty_or_broken_page_in_mid_result_is_asked_for_again(fetch, arxiv, body):
    arxiv.faults = {1: (200, body, {})}
    assert fetch(query="drone", limit=20).added == 20
    assert [asked["start"] for asked in arxiv.asked] == ["0", "10", "10"]


def test_a_silent_server_times_out(fetch, arxiv, monkeypatch):
    monkeypatch.setattr(fetching, "TIMEOUT", 0.05)
    arxiv.faults = dict.fromkeys(range(fetching.TRIES), SILENCE)
    with pytest.raises(LimeadeError, match=r"Gave up on arXiv .*timed out"):
        fetch()


@pytest.mark.parametrize("status", [200, 400])
def test_an_error_entry_is_no_paper(desk, fetch, arxiv, status):
    arxiv.faults = {0: (status, ERROR, {})}
    with pytest.raises(LimeadeError, match="answered with an error: bad query"):
        fetch()
    assert len(arxiv.asked) == 1
    assert not desk.papers()


def test_a_stopped_fetch_resumes(desk, fetch, arxiv):
    arxiv.faults = {2: (429, "", {"Retry-After": "3600"})}
    with pytest.raises(LimeadeError, match="3600 s"):
        fetch()
    assert len(desk.papers()) == 20
    assert fetch().counts == {"read": 5, "added": 5, "merged": 0, "unchanged": 0, "rejected": 0}


def test_a_result_longer_than_one_query_allows(desk, fetch, arxiv, monkeypatch):
    arxiv.papers, arxiv.last_result = 45, 20
    monkeypatch.setattr(fetching, "LAST_RESULT", 20)
    assert fetch(query="drone", since=date(2024, 1, 1)).added == 45


@pytest.mark.parametrize(
    ("wanted", "words"),
    [
        ({"query": " "}, "Say what"),
        ({"ids": ["abc"]}, "not an arXiv id"),
        ({"categories": ["a b"]}, "category"),
    ],
)
def test_bad_requests_are_not_sent(fetch, arxiv, wanted, words):
    with pytest.raises(LimeadeError, match=words):
        fetch(**wanted)
    assert not arxiv.asked


def test_nothing_is_fetched_into_the_sample(desk, fetch, arxiv):
    desk.store.set("generated", True)
    with pytest.raises(LimeadeError, match="generated sample"):
        fetch()
    assert not arxiv.asked
