"""From a click on "More like this" to the painted new ranking: the live feed against native buttons."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pandas as pd
import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks import stores
from limeade_app.cli.base import ProgressBar, print_frame
from limeade_core import Library
from limeade_core.text.search import search
from tests.support import Server, free_port

WARM_UP = 3
CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
# Milliseconds from a click until the words appear, and a frame later are on screen.
TIMED_CLICK = """async (button, words) => {
  const root = button.getRootNode(), start = performance.now();
  const shows = () => [...(root.body ?? root).children].some((part) => part.textContent.includes(words));
  const changed = new Promise((done) => new MutationObserver((_, watch) => shows() && done(watch.disconnect()))
    .observe(root, { subtree: true, childList: true, characterData: true }));
  button.click();
  await changed;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""

store_option = click.option(
    "--store", type=click.Path(exists=True, path_type=Path), help="Use a copy of this one instead."
)


def all_papers(data: Path, work: Path, store: Path | None) -> Library:
    library = Library.open(store or work / "all-lsa", progress=ProgressBar())
    if library.is_empty:
        stores.add(library, stores.read_papers(data, "arxiv", "acl"), "lsa")
    return library


class NativeServer(Server):
    def __init__(self, store: Path) -> None:
        port, script = free_port(), Path(__file__).with_name("native_feed.py")
        options = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
        self.url = f"http://127.0.0.1:{port}"
        self.process = subprocess.Popen(
            [sys.executable, "-m", "streamlit", "run", script, *options],
            env=os.environ | {"LIMEADE_STORE": str(store), "PYTHONUNBUFFERED": "1"},
            stdout=subprocess.PIPE,
            text=True,
        )
        next(line for line in self.process.stdout or [] if self.url in line)


def timed_click(page: Page, rated: int) -> float:
    """Both pages draw the count of rated papers with, or after, their last card."""
    took = page.get_by_role("button", name="More like this").first.evaluate(TIMED_CLICK, f"Rated ({rated})")
    page.wait_for_timeout(900)  # for the plots to end, so that they do not slow the other page
    return took


@click.command()
@stores.data_option
@stores.work_option
@store_option
@click.option("--clicks", default=20)
def main(data: Path, work: Path, store: Path | None, clicks: int) -> None:
    library = all_papers(data, work, store)
    seeds = [library.index.paper_ids[row] for row in search(library.index, "machine translation")[:3]]
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        copy = Library.open(shutil.copytree(library.store.path, Path(folder, "store")))
        os.sync()  # or the first clicks' own syncs would wait for the copy's
        servers = {"feed": Server(copy.store.path), "native buttons": NativeServer(copy.store.path)}
        try:
            browser, pages = playwright.chromium.launch(executable_path=CHROMIUM), {}
            for name, server in servers.items():
                for paper_id in seeds:
                    copy.feed(f"click {name}").rate(paper_id, 1)
                pages[name] = browser.new_page(viewport={"width": 1440, "height": 900})
                pages[name].goto(f"{server.url}/{'feed' * (name == 'feed')}?feed=click {name}")
                pages[name].locator(".vega-embed svg, .vega-embed canvas").first.wait_for(timeout=120_000)
            # In turns, so that both meet the same load, on the same papers.
            times = pd.DataFrame(
                {name: timed_click(page, len(seeds) + done + 1) for name, page in pages.items()}
                for done in range(WARM_UP + clicks)
            )[WARM_UP:]
            memory = {
                name: psutil.Process(each.process.pid).memory_info().rss for name, each in servers.items()
            }
        finally:
            for server in servers.values():
                server.stop()
    table = pd.DataFrame({"median_ms": times.median(), "p90_ms": times.quantile(0.9)}).round().astype(int)
    table["of_native"] = table.median_ms / table.median_ms["native buttons"]
    table["server_mb"] = pd.Series(memory) // 2**20
    click.echo(f"{len(library.index):,} papers, {clicks} clicks each")
    print_frame(table.reset_index(names="page"), "table")


if __name__ == "__main__":
    main()
