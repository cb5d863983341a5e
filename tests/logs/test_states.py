"""The Overview and the Logs page with little to show."""

import pytest
from streamlit.testing.v1 import AppTest

from limeade_app import ROOT, access
from limeade_core import Library
from tests.support import make_library, make_log, make_papers


@pytest.fixture
def words(monkeypatch):
    def read(library, page, *, can_edit=True, **query):
        monkeypatch.setenv("LIMEADE_STORE", str(library.store.path))
        monkeypatch.setattr(access, "can_edit", lambda: can_edit)
        app = read.app = AppTest.from_file(ROOT / f"pages/{page}.py", default_timeout=120)
        app.query_params.update(query)
        app.run()
        assert not app.exception
        kinds = ("markdown", "caption", "info", "warning", "error", "toast", "text")
        return " ".join(element.value for kind in kinds for element in app.get(kind))

    return read


def test_a_visitor_to_an_empty_store_is_offered_no_upload(words, tmp_path):
    assert "until an editor has added papers" in words(Library.open(tmp_path), "overview", can_edit=False)


def test_from_no_log_to_one_like(words, tmp_path):
    papers = make_papers(per_topic=15)
    library = make_library(tmp_path / "store", papers, make_log(papers).head(0))
    assert "no ratings or thumbs yet" in words(library, "overview")
    assert "no log yet" in words(library, "logs")

    feed = library.feed("new")
    assert "No rating or thumb passes" in words(library, "logs")
    assert "no events yet" in words(library, "logs", view="Timeline", feed="new")

    feed.rate("vision-1", 1)
    assert "not been measured" in words(library, "overview", can_edit=False)
    assert "No feed has enough ratings" in words(library, "overview")
    assert "no record of what was shown" in words(library, "logs", view="Terms")
    assert "no thumbs on terms to audit" in words(library, "logs", view="Audit")
    feed.saw(feed.page())
    assert "As recorded" in words(library, "logs", view="Timeline", feed="new")


def test_a_link_to_what_is_gone_says_so(words, shared_used):
    assert "There is no run" in words(shared_used, "overview", run="gone")
    assert "feed in this link is not in the store" in words(shared_used, "logs", feed="gone")
    assert "no longer in the store" in words(shared_used, "logs", run="gone")


def test_a_visitor_is_told_no_term_that_few_have_thumbed(words, library):
    for feed_id in ("a", "b"):
        library.feed(feed_id).advise("grasping", 1)
    words(library, "logs", view="Terms", can_edit=False)
    (table,) = words.app.dataframe
    assert set(table.value.term) == {"grasping"}
