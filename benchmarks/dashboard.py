"""How long each view takes in a real browser at a million events, and whether ten at once are served.

The papers are real. The events are generated: feeds of 100 actions over a year, where every action has a
recorded page of eight papers and 32 terms, as in a live feed. The baseline is the same view of a log a
thirtieth the size, which is nearly all Streamlit and the browser.
"""

import argparse
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from playwright.sync_api import Browser, Page, sync_playwright

from limeade_core import Library
from limeade_core.store import events
from simulations import runs
from simulations.audit import AuditSettings
from simulations.replay import ReplaySettings
from simulations.tradeoff import TradeoffSettings
from tests.support import Server

MANY, FEW, ACTIONS = 5_000, 150, 100
# An address, and the last words that its view draws.
VIEWS = {
    "overview": ("", "Where the log came from"),
    "replay": ("replay", "Head to head"),
    "activity": ("logs", "The numbers"),
    "activity, filtered": ("logs?since=2026-06-01&source=live", "The numbers"),
    "terms": ("logs?view=Terms", "The first 1,000"),
    "terms of one feed": ("logs?view=Terms&feed=feed-7", "The first 1,000"),
    "timeline": ("logs?view=Timeline&feed=feed-7&event=150", "All its events"),
    "audit": ("logs?view=Audit", "The most harmful come first"),
    "audit of one feed": ("logs?view=Audit&feed=feed-7", "The most harmful come first"),
}
# Runs before the page's own scripts, and notes when Streamlit opens its socket, and when the view is whole.
WATCH = """last => {
  const Socket = WebSocket;
  window.WebSocket = class extends Socket {
    constructor(...given) { super(...given); window.asked ??= performance.now(); }
  };
  const timer = setInterval(() => {
    const charts = [...document.querySelectorAll('[data-testid="stVegaLiteChart"]')];
    window.failed = !!document.querySelector('[data-testid="stException"]');
    const drawn = charts.every(chart => chart.querySelector("svg, canvas"));
    if (window.failed || drawn && document.body?.textContent.includes(last)) {
      window.took = (performance.now() - window.asked) / 1000;
      clearInterval(timer);
    }
  }, 20);
}"""


def build(data: Path, work: Path) -> tuple[Library, Library]:
    """The small and the large store. Their saved runs are of the real log: more is a background job."""
    small, large = work / "dashboard-small", work / "dashboard-large"
    if not Library.open(large).store.get("benchmark_built"):
        for folder in (small, large):
            shutil.rmtree(folder, ignore_errors=True)
        library = Library.open(small)
        library.import_files([data / "reviews/papers.parquet", data / "reviews/events.csv"], encoder="lsa")
        for settings in (ReplaySettings(), TradeoffSettings(), AuditSettings()):
            runs.run(library, settings)
        add_feeds(library, np.arange(FEW))
        library = Library.open(shutil.copytree(small, large))
        for feeds in np.array_split(np.arange(FEW, MANY), 10):
            add_feeds(library, feeds)
        library.store.set("benchmark_built", True)
    return Library.open(small), Library.open(large)


def add_feeds(library: Library, feeds: np.ndarray) -> None:
    table = generate(library, feeds)
    with library.store.write() as connection:
        connection.register("incoming", table)
        events.insert(connection, "SELECT 'feed' AS scope, 'live' AS source, * FROM incoming")


def generate(library: Library, feeds: np.ndarray) -> pa.Table:
    rng, index, count = np.random.default_rng(feeds[0]), library.index, len(feeds) * ACTIONS
    topics = index.vocabulary.terms[index.vocabulary.is_topic]
    terms = topics[(len(topics) * rng.random((len(index), 4)) ** 3).astype(int)]
    ids = np.array(index.paper_ids)
    cards = pa.array(
        [json.dumps({"paper_id": id, "terms": own}) for id, own in zip(ids, terms.tolist(), strict=True)]
    )
    pages = rng.integers(len(index), size=(count, 8))
    feed = feeds.repeat(ACTIONS)
    how = np.array(
        [f'{{"policy": "{policy}", "gamma": 4.0, "papers": [' for policy in ("fresh", "gamma", "greedy")]
    )
    papers = pc.binary_join_element_wise(*(cards.take(rows) for rows in pages.T), ", ")
    days = rng.uniform(0, 300, len(feeds))[:, None] + rng.exponential(0.5, (len(feeds), ACTIONS)).cumsum(
        axis=1
    )
    shared = {
        "feed_id": [f"feed-{number}" for number in feed],
        "time": pd.Timestamp("2026-01-01") + pd.to_timedelta(days.ravel(), "D").round("s"),
    }
    detail = pc.binary_join_element_wise(pa.array(how[feed % 3]), papers, "]}", "")
    shown = shared | {"seq": 2 * np.arange(count), "kind": ["impression"] * count, "detail": detail}
    row, is_thumb = pages[np.arange(count), (8 * rng.random(count) ** 2).astype(int)], rng.random(count) < 0.2
    done = shared | {
        "seq": 2 * np.arange(count) + 1,
        "kind": np.where(is_thumb, "advice", "rating"),
        "paper_id": ids[row],
        "term": pa.array(terms[row, rng.integers(4, size=count)], mask=~is_thumb),
        "label": rng.choice([1, -1], count, p=[0.6, 0.4]),
    }
    table = pa.concat_tables([pa.table(shown), pa.table(done)], promote_options="default")
    return table.append_column("event_id", [[rng.bytes(16).hex() for _ in range(len(table))]])


def visit(browser: Browser, url: str, view: str) -> Page:
    path, last = VIEWS[view]
    page = browser.contexts[0].new_page()
    page.add_init_script(f"({WATCH})({json.dumps(last)})")
    page.goto(f"{url}/{path}", wait_until="commit")
    return page


def seconds(page: Page) -> float:
    took = page.wait_for_function("window.took", timeout=300_000, polling=250).json_value()
    if page.evaluate("window.failed"):
        raise RuntimeError(f"{page.url} showed an error")
    page.close()
    return took


@contextmanager
def served(library: Library) -> Iterator[str]:
    """With nothing cached."""
    library.update_index()
    shutil.rmtree(library.store.path / "checkpoints", ignore_errors=True)
    server = Server(library.store.path)
    try:
        yield server.url
    finally:
        server.stop()


def rate(library: Library) -> None:
    """A new event, which empties every cache of the whole log."""
    library.feed("feed-1").rate(library.index.paper_ids[0], 1)


def time_views(browser: Browser, url: str, library: Library) -> pd.DataFrame:
    rows = {}
    for view in VIEWS:
        first = seconds(visit(browser, url, view))
        rate(library)
        rows[view] = [first, *(seconds(visit(browser, url, view)) for _ in range(2))]
    return pd.DataFrame(rows, ["first ever", "after a new event", "again"]).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, default=Path("data/bench"))
    options = parser.parse_args()
    small, large = build(options.data, options.work)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        browser.new_context(viewport={"width": 1440, "height": 900})
        with served(small) as url:
            baseline = time_views(browser, url, small)["after a new event"]
        with served(large) as url:
            table = time_views(browser, url, large)
            table = table.assign(baseline=baseline, ratio=table["after a new event"] / baseline)
            count = large.sql("SELECT count(*) FROM log").iloc[0, 0]
            print(f"Seconds from the browser's request to the last chart drawn, at {count:,} events:")
            print(table.to_string(float_format="{:.2f}".format), flush=True)

            rate(large)
            pages = [visit(browser, url, view) for view in [*VIEWS, *VIEWS][:10]]
            slowest = max(map(seconds, pages))
            print(f"Ten viewers at once, in one browser, with no error: the slowest took {slowest:.1f} s")


if __name__ == "__main__":
    main()
