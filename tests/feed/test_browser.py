import re
import subprocess
import sys
from urllib.parse import quote

from playwright.sync_api import expect

from limeade_core.store import events
from tests.support import make_log, make_papers

FEED = "robotics-fan-0"


def settled(page):
    expect(page.locator('[data-pending="0"] .toolbar')).to_be_visible()


def visit(page, server, feed_id=FEED):
    page.goto(f"{server.url}/feed?feed={quote(feed_id)}")
    settled(page)


def press(scope, name):
    scope.get_by_role("button", name=name).first.click()


def expect_ranking(page, feed):
    """The cards are the library's own first page, with its terms."""
    page.mouse.move(0, 0)
    settled(page)
    items = feed.page()
    expect(page.locator(".card h3")).to_have_text([item.title for item in items])
    expect(page.locator(".card .term .text")).to_have_text(
        [term.text for item in items for term in item.terms]
    )
    return items


def expect_plotted(page, actions, items):
    unique = len({term.text for item in items for term in item.terms})
    point = f'[aria-label*="Actions: {actions};"][aria-label*="Policy: fresh"][aria-label*="Unique terms: {unique};"]'
    expect(page.locator(f".vega-embed .mark-symbol {point}").first).to_be_attached()
    expect(page.locator(f'.vega-embed [aria-label*="Actions: {actions + 1};"]')).to_have_count(0)


def test_start_rate_advise_undo_reload_and_restart(page, serve, library):
    server = serve(library.store.path)
    page.goto(f"{server.url}/feed")
    page.get_by_label("Keywords").fill("drone")
    press(page, "Start a feed")
    for place in range(3):
        press(page.locator(".card").nth(place), "More like this")
    expect(page.get_by_role("button", name="Rated (3)")).to_be_visible()
    press(page, "Show my feed")
    feed = library.feed("drone")
    seeded = expect_ranking(page, feed)
    expect_plotted(page, 3, seeded)

    page.get_by_label("Term to give advice on").fill("malware")
    press(page, "More about the typed term")
    advised = expect_ranking(page, feed)
    assert advised != seeded
    expect_plotted(page, 4, advised)
    expect(page.locator(".sources li")).to_have_count(5)

    press(page, "Undo")
    assert expect_ranking(page, feed) == seeded
    expect_plotted(page, 3, seeded)
    page.reload()
    assert expect_ranking(page, feed) == seeded

    # A click made while the server is down arrives when it is back.
    server.stop()
    page.get_by_role("button", name="Redo").dispatch_event("click")
    serve(library.store.path, port=server.port)
    assert expect_ranking(page, feed) == advised

    press(page, "Profile")
    press(page, "Withdraw malware")
    expect(page.get_by_role("status").filter(has_text="Withdrew")).to_be_visible()
    assert expect_ranking(page, feed) == seeded
    press(page, "Settings")
    page.get_by_label("Policy", exact=False).and_(page.locator("select")).select_option("greedy")
    expect(page.get_by_role("status").filter(has_text="Set policy to greedy")).to_be_visible()
    assert expect_ranking(page, feed) != seeded

    name = '<img src=x> **mine** :red["drones"]'
    page.get_by_label("Manage this feed").click()
    page.get_by_label("Name", exact=True).fill(name)
    press(page, "Rename")
    expect(page.locator(".heading h2")).to_have_text(name)
    page.get_by_label("Manage this feed").click()
    press(page, "Duplicate")
    expect(page.locator(".heading h2")).to_have_text([f"{name} copy"])  # alone, once the old list has gone
    page.get_by_label("Manage this feed").click()
    press(page, "Archive")
    press(page, "All feeds")
    expect(page.get_by_text("Archived (1)")).to_be_visible()
    press(page, re.compile(r"\*\*mine\*\*"))
    expect(page).to_have_url(re.compile(r"feed=drone$"))
    expect_ranking(page, feed)


BURST = """(list, count) => { list.aimed = (async () => {
  const aimed = [];
  while (aimed.length < count) {
    const buttons = list.querySelectorAll('.card :is(.ratings, .term) button[aria-pressed="false"]');
    const button = buttons[(aimed.length * 7) % buttons.length];
    const term = button.closest(".term")?.getAttribute("key") ?? null;
    aimed.push([button.closest(".card").getAttribute("key"), term, button.matches(".up") ? 1 : -1]);
    button.click();
    await new Promise((done) => setTimeout(done, 40));
  }
  return aimed;
})() }"""


def test_fast_clicks_in_two_browsers_beside_an_import_are_each_stored_once(browser, serve, library, tmp_path):
    server = serve(library.store.path)
    log = make_log(make_papers()).assign(feed_id=lambda log: "imported " + log.feed_id)
    log.to_csv(tmp_path / "more.csv", index=False)
    with browser.new_context() as one, browser.new_context() as two:
        pages = [one.new_page(), two.new_page()]
        for page in pages:
            visit(page, server)
        command = ["import", "--store", library.store.path, tmp_path / "more.csv"]
        importing = subprocess.Popen([sys.executable, "-m", "limeade_app", *command])
        for page in pages:
            page.locator(".cards").evaluate(BURST, 50)
        aimed = [click for page in pages for click in page.locator(".cards").evaluate("list => list.aimed")]
        for page in pages:
            settled(page)
        assert importing.wait() == 0
    stored = [
        [event.paper_id, event.term, event.label]
        for event in events.of_feed(library.store, FEED)
        if event.source == "live"
    ]
    assert len(aimed) == 100 and sorted(stored, key=str) == sorted(aimed, key=str)
    imported = library.feeds().query("feed_id.str.startswith('imported')")
    assert imported.ratings.sum() + imported.thumbs.sum() == len(log)


def test_the_pointer_the_keyboard_and_a_phone(page, serve, library):
    feed = library.feed("mine")
    feed.rate("robotics-1", 1)
    visit(page, serve(library.store.path), "mine")

    # The paper under the pointer stays put though it has just fallen, so the next click still means it.
    aimed = expect_ranking(page, feed)[1]
    card = page.locator(f'.card[key="{aimed.paper_id}"]')
    like = card.get_by_role("button", name="More like this").bounding_box()
    feed.configure(strength=8)
    press(card, f"Less about {aimed.terms[0].text}")
    expect(card.locator(".change.down")).to_be_visible()
    assert aimed.paper_id not in [item.paper_id for item in feed.page(size=2)]
    page.mouse.dblclick(like["x"] + 5, like["y"] + 5, delay=150)
    expect(card).to_have_count(0)
    second = expect_ranking(page, feed)[1]
    assert feed.now.state.ratings == {"robotics-1": 1, aimed.paper_id: 1}

    page.get_by_role("heading", name="mine").click()
    for key in ("j", "j", "s", "Shift+Digit1", "l"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Rated (3)")).to_be_visible()
    thumb, rating = feed.now.log[-2:]
    assert (thumb.term, thumb.label, thumb.paper_id) == (second.terms[0].text, -1, second.paper_id)
    assert (rating.paper_id, rating.label) == (second.paper_id, -1)
    expect(page.locator(".card").nth(1)).to_be_focused()
    page.keyboard.press("u")
    expect(page.get_by_role("button", name="Rated (2)")).to_be_visible()
    press(page.locator(".card").first, "Key sentences")
    expect(page.locator(".abstract .sentence").first).to_be_visible()

    page.set_viewport_size({"width": 390, "height": 800})
    page.reload()
    expect_ranking(page, feed)
    expect(page.locator(".vega-embed .mark-symbol").first).to_be_attached()
    main = page.get_by_test_id("stMain").element_handle()
    page.wait_for_function("main => main.scrollWidth <= main.clientWidth", arg=main)
    for control in page.locator(".st-key-feed-screen").get_by_role("button").all()[:20]:
        expect(control).to_have_accessible_name(re.compile(r"\w"))
