"""The terms that feeds on a few subjects show, for a reader to judge whether they are topics."""

from pathlib import Path

import click

from benchmarks import stores
from limeade_core.snapshot import Snapshot
from limeade_core.store.events import Event
from limeade_core.text.search import search

SUBJECTS = ("object tracking", "sentiment analysis", "game theory", "face recognition", "reward models")


@click.command()
@stores.data_option
@stores.work_option
@click.argument("subjects", nargs=-1)
def main(data: Path, work: Path, subjects: tuple[str, ...]) -> None:
    """Each feed likes its subject's first three search results, then thumbs up the first term shown."""
    index = stores.sample(data, work, "arxiv").index
    for subject in subjects or SUBJECTS:
        log = [Event("rating", index.paper_ids[row], label=1) for row in search(index, subject)[:3]]
        seeded = Snapshot(index, log)
        thumb = Event("advice", term=seeded.explain(seeded.rows())[0].terms[0].text, label=1)
        advised = Snapshot(index, [*log, thumb])
        terms = [term.text for item in advised.explain(advised.rows()) for term in item.terms]
        click.echo(f"{subject} ({len(terms)} terms): {'; '.join(terms)}")


if __name__ == "__main__":
    main()
