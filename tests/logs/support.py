import json
from datetime import datetime

from playwright.sync_api import expect

from limeade_app import ROOT
from limeade_core.store.events import Event

MARKUP = "<img src=x onerror=alert(1)> ![a](b) :red[c] $d$ *e*"
FORMULA = "=1+1 is text; so is '); DROP TABLE papers; --"
MARKUP_FILE = "=<img src=x onerror=alert(1)>.csv"
LIVE, PRIVATE_TERM = "live-reader", "tactile sensor"
PAGES = sorted(file.stem for file in (ROOT / "pages").glob("[!_]*.py"))


def on(day, month=3):
    return datetime(2026, month, day, 12)


def impression(*papers, policy="fresh", gamma=4.0, **fields):
    """Each paper is its id and then its terms."""
    shown = [{"paper_id": paper_id, "terms": terms} for paper_id, *terms in papers]
    return Event(
        "impression", detail=json.dumps({"policy": policy, "gamma": gamma, "papers": shown}), **fields
    )


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    expect(page.get_by_test_id("stException")).to_have_count(0)


def visit(page, server, path=""):
    page.goto(f"{server.url}/{path}")
    page.locator("h1").first.wait_for(state="attached")
    settle(page)


def go_to(page, name):
    """By the sidebar, which costs far less than loading the app again."""
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    expect(page).to_have_title(f"{name.title()} · LIMEADE")
    settle(page)


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return started.value.path()
