import csv
import re

from playwright.sync_api import expect

from tests.data.desk import THREE_PAPERS

MARKUP = "<b>me</b> *x* :red[y] ![a](b)"
LOG = f"who,paper,label\n{MARKUP},2405.1,5\n{MARKUP},0801.0002,1\nyou,2405.1,4\nyou,,2\n"


def press(page, name):
    page.get_by_role("button", name=name).click()


def choose(page, label, option):
    page.get_by_role("combobox", name=label).last.click()
    page.get_by_role("option", name=option, exact=True).click()


def settled(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def test_from_an_empty_store_to_an_export_and_a_deletion(page, serve, desk, arxiv):
    server = serve(desk.store.path, env={"LIMEADE_ARXIV_URL": arxiv.url})
    page.goto(server.url)
    expect(page.get_by_text("This store has no papers yet")).to_be_visible()
    page.locator("input[type=file]").set_input_files([desk.file(THREE_PAPERS), desk.file(LOG, "log.csv")])
    expect(page.get_by_text("Read as papers.")).to_be_visible()
    page.locator(".st-key-upload-encoder").get_by_text("LSA").click()
    press(page, "Import")
    expect(page.get_by_role("alert").filter(has_text="the log has no feed_id column")).to_be_visible()
    assert not desk.papers()

    choose(page, "feed_id", "who")
    page.get_by_role("button", name="Options").last.click()
    page.get_by_label("Lowest like").fill("4")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    settled(page)
    press(page, "Import")
    expect(page.get_by_text("4 read = 3 added + 0 merged + 0 unchanged + 1 rejected")).to_be_visible()
    expect(page.get_by_text("The last files are kept")).to_be_visible()
    expect(page.get_by_text("every page is ready")).to_be_visible(timeout=180_000)
    assert desk.ratings(MARKUP) == {"2405.1": 1, "0801.0002": -1}
    assert desk.library.index.about.encoder == "lsa"

    page.get_by_role("tab", name="arXiv").click()
    page.get_by_label("Words").fill("drone")
    press(page, "Fetch from arXiv")
    expect(page.get_by_text("25 read = 25 added")).to_be_visible(timeout=180_000)
    expect(page.get_by_text("every page is ready")).to_be_visible(timeout=180_000)

    page.get_by_role("tab", name="Export").click()
    with page.expect_download() as download:
        page.locator(".st-key-export-events-csv").get_by_role("button").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [row["feed_id"] for row in rows] == [MARKUP, MARKUP, "you"]

    page.get_by_role("tab", name="Delete a feed").click()
    choose(page, "Feed to delete", MARKUP)
    page.get_by_text("cannot be brought back").click()
    press(page, "Delete for good")
    letters = "\u2060?".join(map(re.escape, MARKUP))  # with the invisible joiners that keep it text
    expect(page.get_by_text(re.compile(f"Deleted {letters}".replace("/", r"\/")))).to_be_visible()
    assert desk.events("feed_id") == ["you"]


def test_the_sample_offers_no_way_in(library, monkeypatch):
    from streamlit.testing.v1 import AppTest

    from limeade_app import ROOT

    library.store.set("generated", True)
    monkeypatch.setenv("LIMEADE_STORE", str(library.store.path))
    app = AppTest.from_file(ROOT / "app.py", default_timeout=120).switch_page("pages/data.py").run()
    assert [tab.label for tab in app.tabs] == ["Export", "Delete a feed"]
    assert "never mixes with real data" in app.info[0].value
