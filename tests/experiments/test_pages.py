"""The experiment pages in a real browser."""

from playwright.sync_api import expect

from limeade_core import FeedSettings
from simulations import runs
from simulations.replay import ReplaySettings

CHARTS = '[data-testid="stVegaLiteChart"] :is(canvas, svg.marks)'


def test_replay_tradeoff_and_comparing_their_runs(library, serve, page):
    url = serve(library.store.path).url
    page.goto(f"{url}/replay?draws=2")
    expect(page.get_by_text("Advice makes feeds better")).to_be_visible()
    expect(page.locator(CHARTS).first).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").first.click()
    assert download.value.path().read_text("utf-8-sig").startswith("preset,labels,arm,ndcg")

    page.goto(f"{url}/tradeoff")
    expect(page.get_by_text("After its last thumb")).to_be_visible()
    expect(page.locator(CHARTS)).to_have_count(4)

    first = runs.latest(library, "replay")
    second = runs.run(library, ReplaySettings(presets=("hybrid",), samples=2, strength=3))
    page.goto(f"{url}/runs?first=replay+{first.run_id}&second=replay+{second.run_id}")
    expect(page.get_by_text("The second less the first")).to_be_visible()
    expect(page.get_by_test_id("stException")).to_have_count(0)


def test_a_sweep_survives_a_reload_is_cancelled_and_sets_the_default(library, serve, page):
    url = serve(library.store.path).url
    page.goto(f"{url}/tuning?steps=100")
    page.get_by_role("button", name="Run the sweep").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Run the sweep")).to_be_visible()
    assert runs.listing(library).empty

    page.goto(f"{url}/tuning?steps=2&feeds=6&setting=hybrid,+greedy,+strength+3")
    page.get_by_role("button", name="Run the sweep").click()
    page.get_by_role("button", name="Make it the default for new feeds").click(timeout=120_000)
    expect(page.get_by_text("New feeds get this setting")).to_be_visible()
    expect(page.locator(CHARTS)).to_have_count(3)
    assert library.defaults == FeedSettings(policy="greedy", strength=3)
