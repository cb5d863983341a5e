"""Work that is killed, or runs out of room, and what must hold after it. Benchmarks use these too."""

import multiprocessing
import time
from itertools import count

import pandas as pd

from limeade_core import Library
from limeade_core.ingest import export
from limeade_core.store import events
from limeade_core.store.events import Event

PAPERS, EVENTS = 5, 3000


def importing(library, name):
    folder = library.store.path.parent
    ids = [f"{name}/{number}" for number in range(PAPERS)]
    pd.DataFrame({"id": ids, "title": [f"Drone {each}" for each in ids]}).to_csv(folder / "p.csv")
    pd.DataFrame({"feed": name, "paper": ids * (EVENTS // PAPERS), "label": 1}).to_csv(folder / "l.csv")
    library.import_files([folder / "p.csv", folder / "l.csv"], index=False)


def indexing(library, name):
    library.update_index(relearn=True)


def clicking(library, name):
    library.feed("clicks").record([Event("rating", "fairness-0", label=1, event_id=name)])


def deleting(library, name):
    clicking(library, name)
    library.feed("doomed").record([Event("rating", "fairness-0", label=1)])
    library.delete_feed("doomed")


def _repeat(work, path, prefix, acknowledge):
    library = Library.open(path)
    for number in count():
        started = time.monotonic()
        work(library, f"{prefix}-{number}")
        acknowledge.send((f"{prefix}-{number}", time.monotonic() - started))


def kill_during(work, path, prefix, share):
    """Repeat `work` in a process, killed `share` of the way through a repeat. Gives the acknowledged names."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "limeade_core.library", "sklearn.utils.extmath"])
    heard, acknowledge = context.Pipe(duplex=False)
    process = context.Process(target=_repeat, args=(work, path, prefix, acknowledge))
    process.start()
    acknowledge.close()
    try:
        done = [heard.recv(), heard.recv()]  # the first pays for imports
        time.sleep(share * done[1][1])
    finally:
        process.kill()
        process.join()
    assert process.exitcode == -9, "the work failed by itself"
    try:
        while True:
            done.append(heard.recv())
    except EOFError:
        return [name for name, _ in done]


def check(path, before, work, acknowledged):
    """The store opens and ranks, and holds its earlier events and the acknowledged ones. Gives its events."""
    library = Library.open(path)
    log = export.log(library.store).to_pandas().query("feed_id != 'doomed'")
    held = set(zip(log.feed_id, log.event_id, strict=True))
    assert len(held) == len(log), "an event was stored twice"
    assert before <= held, "an earlier event was lost"
    if work is importing:
        imported = log.feed_id[log.source == "l.csv"].value_counts()
        papers = export.papers(library.store)["paper_id"].to_pandas()
        added = papers[papers.str.contains("/")].str.partition("/").get(0, papers[:0]).value_counts()
        assert set(acknowledged) <= set(imported.index), "an acknowledged import was lost"
        assert set(imported) <= {EVENTS}, "a log is partly imported"
        assert added.to_dict() == dict.fromkeys(imported.index, PAPERS), "papers and their log came apart"
    elif work is not indexing:
        clicks = {event.event_id for event in events.of_feed(library.store, "clicks")}
        assert set(acknowledged) <= clicks, "an acknowledged click was lost"
    assert library.feed("fairness-fan-0").page(), "the feed does not rank"
    return held
