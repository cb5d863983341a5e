"""`limeade fetch`."""

from datetime import datetime
from typing import Any

import click

from limeade_app.cli.base import CommaList, cli
from limeade_app.cli.data import add, adding_options


@cli.group()
def fetch() -> None:
    """Bring papers from arXiv, or screening decisions from SYNERGY."""


@fetch.command()
@adding_options
@click.option("--category", "categories", multiple=True, type=CommaList(), help="Such as cs.CL,cs.IR.")
@click.option(
    "--query", default="", help="Words that must all occur, or arXiv's syntax, such as ti:fairness."
)
@click.option("--id", "ids", multiple=True, type=CommaList(), help="Such as 2503.11742.")
@click.option("--missing", is_flag=True, help="The arXiv papers that logs name and the store lacks.")
@click.option("--since", type=click.DateTime(["%Y-%m-%d"]), help="Everything submitted from this day on.")
@click.option("--limit", type=click.IntRange(1), help="Only this many of the newest.")
@click.option("--url", envvar="LIMEADE_ARXIV_URL", show_envvar=True, help="Another address of the query API.")
def arxiv(
    categories: tuple,
    query: str,
    ids: tuple,
    missing: bool,
    since: datetime | None,
    limit: int | None,
    url: str | None,
    **adding: Any,
) -> None:
    """Fetch papers by category, query or id.

    A search brings its newest 1,000 papers the first time, and after that whatever is new. A fetch that was
    stopped goes on when the same command is run again.
    """
    from limeade_core.ingest.arxiv import URL, fetch_arxiv

    wanted: dict[str, Any] = {"categories": sum(categories, ()), "query": query, "ids": sum(ids, ())}
    wanted |= {"missing": missing, "since": since and since.date(), "limit": limit, "url": url or URL}
    add(lambda library: [fetch_arxiv(library.store, progress=library.progress, **wanted)], **adding)


@fetch.command()
@click.argument("reviews", nargs=-1)
@adding_options
def synergy(reviews: tuple[str, ...], **adding: Any) -> None:
    """Fetch systematic REVIEWS, such as Oud_2018, each as a feed; six small ones if none is named."""
    from limeade_core.ingest.synergy import REVIEWS, fetch_synergy

    add(lambda library: fetch_synergy(library.store, reviews or REVIEWS, progress=library.progress), **adding)
