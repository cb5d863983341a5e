"""Facets on all the papers: learning them, and from a click on the Facets page to its painted answer."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import pandas as pd
from playwright.sync_api import Page, sync_playwright
from sklearn.linear_model import LogisticRegression

from benchmarks import stores
from benchmarks.click import CHROMIUM, TIMED_CLICK, all_papers, store_option
from limeade_app.cli.base import ProgressBar, print_frame
from limeade_core import Library
from limeade_core.facets import Facets
from limeade_core.facets.labels import truth_of
from tests.support import Server

VALUES = 10


def clicks(page: Page, facets: Facets) -> Iterator[tuple[str, float]]:
    """For each of the commonest values: filter by it, correct it twice, and clear the filter."""
    for done, value in enumerate(list(facets.now)[:VALUES]):
        box, card = page.get_by_role("checkbox", name=value, exact=True), page.locator(".card").first
        yield "filter", box.evaluate(TIMED_CLICK, f"{facets.counts()[value]:,} items")
        card.get_by_role("button", name=f"Highlight {value}", exact=True).click()
        for number, (path, thumb) in enumerate({"advise a term": ".term", "disagree": ".value"}.items(), 1):
            button = card.locator(f"{thumb} button.down").first
            yield path, button.evaluate(TIMED_CLICK, f"Corrections ({2 * done + number})")
        yield "filter", box.evaluate(TIMED_CLICK, f"{len(facets.index):,} items")


def refit_ms(facets: Facets) -> float:
    """What a correction would cost as one new logistic regression for one value."""
    x, y = facets.index.tfidf, truth_of(facets.index, list(facets.now)[:1])[:, 0]
    start = time.perf_counter()
    LogisticRegression().fit(x, y).predict_proba(x)
    return 1000 * (time.perf_counter() - start)


@click.command()
@stores.data_option
@stores.work_option
@store_option
def main(data: Path, work: Path, store: Path | None) -> None:
    library = all_papers(data, work, store)
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        facets = Library.open(shutil.copytree(library.store.path, Path(folder, "store"))).facets
        if not facets.learnt:
            start = time.perf_counter()
            facets.learn(progress=ProgressBar())
            click.echo(f"Learning took {time.perf_counter() - start:.0f} s")
        server = Server(facets.store.path)
        try:
            page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
            page.goto(f"{server.url}/facets")
            page.locator(".card").first.wait_for(timeout=120_000)
            times = (
                pd.DataFrame(clicks(page, facets), columns=["click", "ms"]).groupby("click", sort=False).ms
            )
        finally:
            server.stop()
        table = pd.DataFrame({"median_ms": times.median(), "p90_ms": times.quantile(0.9)}).round().astype(int)
        refit = refit_ms(facets)
        table["of_a_refit"] = table.median_ms.drop("filter") / refit
        click.echo(f"{len(facets.index):,} papers, {len(facets.now)} values; a refit takes {refit:,.0f} ms")
    print_frame(table.reset_index(), "table")


if __name__ == "__main__":
    main()
