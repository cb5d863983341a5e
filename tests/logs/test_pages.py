"""In a browser, on a private server."""

from urllib.parse import urlencode

import pandas as pd
from playwright.sync_api import expect

from limeade_core.spreadsheet import unescaped
from simulations import replay_summary, runs
from simulations.replay import ReplaySettings
from tests.logs.support import (
    FORMULA,
    LIVE,
    MARKUP,
    MARKUP_FILE,
    PAGES,
    download,
    go_to,
    settle,
    visit,
)


def downloaded_table(page, name):
    file = download(page, page.locator(f".st-key-download-{name}").get_by_role("button"))
    return pd.read_csv(file, dtype=str, keep_default_na=False)


def test_a_link_restores_its_view_on_a_cold_server(page, serve, used):
    old = runs.latest(used, "replay")
    for term in ("malware", "parsing"):
        used.feed("vision-fan-0").advise(term, 1, strength=9)
    new = runs.run(used, ReplaySettings())
    server = serve(used.store.path)

    filters = {"feed": "robotics-fan-0", "since": "2026-03-02", "until": "2026-03-02", "source": "log.csv"}
    visit(page, server, f"logs?{urlencode(filters | {'category': 'robotics'})}")
    expect(page.get_by_text("Ratings and thumbs: 15. Feeds: 1.")).to_be_visible()
    expect(page.get_by_test_id("stSidebarNav")).to_contain_text("Understand")
    page.locator('.st-key-mix-chart .mark-rect path[aria-label*="action: like"]').click()
    expect(page.get_by_text("Events: 15 (like).")).to_be_visible()
    events = downloaded_table(page, "events")
    assert set(events.feed_id) == {"robotics-fan-0"}

    visit(page, server, events.timeline[3])
    expect(page.get_by_text(f"Event {events.event[3]} of 48")).to_contain_text(f"like: {events.title[3]}")
    expect(page.get_by_text("Reconstructed")).to_be_visible()
    page.get_by_role("slider").press("ArrowLeft")
    page.wait_for_url(f"**event={int(events.event[3]) - 1}*")

    visit(page, server, f"?run={old.run_id}")
    assert replay_summary.headline(old.result) != replay_summary.headline(new.result)
    expect(page.get_by_text(replay_summary.headline(old.result))).to_be_visible()
    page.get_by_role("button", name="Show the latest results").click()
    expect(page.get_by_text(replay_summary.headline(new.result))).to_be_visible()

    page.goto(f"http://another-name.localhost:{server.port}/logs")
    expect(page.get_by_text("This dashboard is private")).to_be_visible()
    page.set_extra_http_headers({"X-Forwarded-For": "192.0.2.1"})
    visit(page, server, f"logs?view=Timeline&feed={LIVE}")
    expect(page.get_by_text("A feed's timeline is for editors")).to_be_visible()


def test_markup_stays_text_in_every_page_chart_and_download(page, serve, used):
    used.feed(MARKUP).rename(MARKUP)
    server, mishaps = serve(used.store.path), []
    page.on("dialog", lambda dialog: (mishaps.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.endswith(("/x", "/b")) and mishaps.append(request.url))

    def expect_only_text():
        settle(page)
        expect(page.locator('img[src="x"], img[src="b"], .katex, em:text-is("e")')).to_have_count(0)

    def expect_cells(name, *texts):
        cells = downloaded_table(page, name)
        assert not cells.stack().str.match("[=+@]").any()
        assert set(texts) <= set(unescaped(cells).stack())

    visit(page, server, f"logs?{urlencode({'view': 'Terms', 'feed': MARKUP, 'source': MARKUP_FILE})}")
    expect(page.get_by_text("There is no record of what was shown")).to_be_visible()
    bar = page.locator(".st-key-thumb-up-chart .mark-rect path")
    bar.hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text(MARKUP)
    bar.click()
    expect(page.get_by_text(f"Events: 1 (thumb up, {MARKUP}).")).to_be_visible()
    expect_only_text()
    expect_cells("terms", MARKUP, FORMULA.lower())
    expect_cells("events", MARKUP, MARKUP_FILE)
    renamed = f'setting: {{"name": "{MARKUP}"}}'
    for view, shown in (("Activity", "have no times"), ("Timeline", renamed), ("Audit", "Of 2 thumbs")):
        page.get_by_role("radio", name=view).click()
        expect(page.get_by_text(shown)).to_be_visible()
        expect_only_text()
    expect_cells("audit", MARKUP, FORMULA.lower())

    visit(page, server, "facets?q=onerror")
    expect(page.get_by_text(MARKUP).first).to_be_visible()
    expect_only_text()
    for name in PAGES:
        go_to(page, name)
        expect_only_text()
    go_to(page, "overview")
    expect_cells("sources", MARKUP_FILE)
    visit(page, server, f"feed?{urlencode({'feed': MARKUP})}")
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()
    expect_only_text()
    visit(page, server, f"?{urlencode({'run': '![a](b) *e* $d$'})}")  # an error that quotes its input
    expect(page.get_by_text("There is no run '![a](b) *e* $d$'")).to_be_visible()
    assert mishaps == []
