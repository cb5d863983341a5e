"""A simulated reader curates a feed under many settings at once, and is scored on papers it never sees."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from limeade_core.errors import LimeadeError
from limeade_core.library import Library
from limeade_core.seeds import digest, generator
from limeade_core.settings import FeedSettings
from limeade_core.store.history import State
from limeade_core.text.display import Variety, variety
from limeade_core.text.index import Index
from limeade_core.text.recommender import BATCH, PAGE, Recommender, Taught, best
from simulations import draws
from simulations.draws import Judged
from simulations.metrics import measure
from simulations.naming import name_of
from simulations.readers import Reader, ReaderSettings
from simulations.replay import Log, distinct_states
from simulations.tradeoff import display_columns
from simulations.workers import Workers

CELL = ["preset", "pseudo_size", "policy", "gamma", "strength"]
MEASURES = ["ndcg", "auc", "chance", "ratings", "thumbs", *Variety._fields]
FEWEST = 3  # likes, and dislikes: one of each for every third

Plan = Sequence[tuple[int, FeedSettings]]
"""The settings to try, each with its number of steps. Under strength 0 the reader only rates."""


class Session(NamedTuple):
    reader: Reader
    cell: FeedSettings
    test: Judged
    about: dict[str, Any]


def cell_columns(settings: FeedSettings) -> dict[str, Any]:
    """`pseudo_size` is 0 for the ranker's own choice."""
    return {
        "preset": name_of(settings.ranker),
        "pseudo_size": settings.pseudo_size or 0,
        **display_columns(settings),
        "strength": float(settings.strength),
    }


def simulate(library: Library, settings: ReaderSettings, plan: Plan, workers: Workers) -> pd.DataFrame:
    """A row for each feed, repeat, reader, setting and step."""
    states = distinct_states(library)
    log = Log.of(states)
    usable = [feed_id for feed_id, state in states.items() if _can_split(library.index, state, log)]
    if not usable:
        raise LimeadeError(
            f"A simulated reader needs a feed with {FEWEST} likes{f' and {FEWEST} dislikes' * log.has_dislikes}, "
            "and this store has none."
        )
    chosen = sorted(usable, key=partial(digest, settings.seed))[: settings.feeds]
    task = partial(_simulate_feed, settings, plan, log)
    result = workers.map("Simulating readers", task, library, {each: states[each] for each in chosen}, log)
    return result.assign(too_small=len(states) - len(usable), not_sampled=len(usable) - len(chosen))


def _can_split(index: Index, state: State, log: Log) -> bool:
    labels = list(Taught.of(state, index).ratings.values())
    dislikes = labels.count(-1) if log.has_dislikes else len(index) - len(labels)
    return min(labels.count(1), dislikes) >= FEWEST


def _simulate_feed(
    settings: ReaderSettings, plan: Plan, log: Log, index: Index, feed_id: str, state: State
) -> pd.DataFrame:
    judged = Judged.of(index, Taught.of(state, index), None if log.has_dislikes else (settings.seed, feed_id))
    # Sessions that share a ranker and a length are fitted together.
    groups = defaultdict(list)
    for repeat in range(settings.repeats):
        taste, browse, test = draws.thirds(judged, generator(settings.seed, feed_id, repeat))
        for kind in settings.readers:
            reader = Reader.of(
                kind, settings, index, taste, browse, generator(settings.seed, feed_id, repeat, kind)
            )
            for steps, cell in plan:
                about = {"repeat": repeat, "reader": kind} | cell_columns(cell)
                groups[steps, name_of(cell.ranker), cell.pseudo_size].append(
                    Session(reader, cell, test, about)
                )
    rows = [
        row
        for (steps, *_), sessions in groups.items()
        for start in range(0, len(sessions), BATCH)
        for row in curate(index, sessions[start : start + BATCH], steps)
    ]
    return pd.DataFrame(rows).assign(stand_ins=not log.has_dislikes)


def curate(index: Index, sessions: Sequence[Session], steps: int) -> Iterator[dict[str, Any]]:
    """At each step the reader rates the first paper on its page, and may thumb a term that is shown."""
    recommender = Recommender(index, replace(sessions[0].cell, strength=1))
    browsed = np.array([each.reader.browse.rows for each in sessions])
    tested, liked = (np.array([getattr(each.test, name) for each in sessions]) for name in ("rows", "liked"))
    rows = np.union1d(browsed, tested)
    lessons = [Taught(each.reader.seeds) for each in sessions]
    unrated = [~np.isin(own, list(taught.ratings)) for own, taught in zip(browsed, lessons, strict=True)]
    for step in range(steps + 1):
        models = recommender.fit(lessons)
        scores = models.scores(rows).T
        on_show, hidden = (np.take_along_axis(scores, rows.searchsorted(own), 1) for own in (browsed, tested))
        quality = measure(hidden, liked)
        for number, ((reader, cell, _, about), taught) in enumerate(zip(sessions, lessons, strict=True)):
            first, thumbs = best(on_show[number], PAGE, unrated[number]), []
            row = {"step": step, "ratings": len(taught.ratings), "thumbs": len(taught.advice)}
            if cell.strength:
                page = recommender.candidates(models[number], taught, browsed[number, first])
                picks = Recommender(index, cell).display(page)
                thumbs = [thumb._replace(strength=cell.strength) for thumb in reader.thumb(page, picks)]
                row |= variety(page, picks)._asdict()
            yield about | row | {name: quality[name][number] for name in ("ndcg", "auc", "chance")}
            unrated[number][first[:1]] = False
            lessons[number] = Taught(
                {**taught.ratings, **reader.browse.ratings(first[:1])}, [*taught.advice, *thumbs]
            )


def notes(result: pd.DataFrame) -> list[str]:
    """What a reader of the figures has to know."""
    first = result.iloc[0]
    said = [
        f"Simulated: readers made from the ratings of {result.feed_id.nunique():,} feeds chose every thumb. "
        "The log's own thumbs are not used."
    ]
    if first.too_small:
        said.append(
            f"Left out: {first.too_small:,} feeds with too few likes or dislikes to split three ways."
        )
    if first.not_sampled:
        said.append(
            f"{first.not_sampled:,} further feeds were not sampled; raise the number of feeds to use them."
        )
    if first.stand_ins:
        said.append("The log has only likes, so sampled unrated papers stand in for dislikes.")
    return said
