"""A simulated reader curates a feed under many settings at once, and is scored on papers it never sees."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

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
from simulations.replay import Log, logged_states
from simulations.tradeoff import display_columns
from simulations.workers import Workers

CELL = ["preset", "pseudo_size", "policy", "gamma", "strength"]
MEASURES = ["ndcg", "auc", "chance", "ratings", "thumbs", *Variety._fields]
FEWEST = 3  # likes, and dislikes: one of each for every third

Plan = Mapping[int, Sequence[FeedSettings]]
"""The settings to try, by their number of steps. Under strength 0 the reader only rates."""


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
    states = logged_states(library)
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
    rows = []
    for repeat in range(settings.repeats):
        rng = generator(settings.seed, feed_id, repeat)
        taste, browse, test = draws.thirds(judged, rng)
        for kind in settings.readers:
            slips = generator(settings.seed, feed_id, repeat, kind)
            reader = Reader.of(kind, settings, index, taste, browse, slips)
            for steps, cells in plan.items():
                for batch in _batches(cells):
                    about = {"repeat": repeat, "reader": kind}
                    rows += [about | row for row in curate(index, reader, batch, steps, test)]
    return pd.DataFrame(rows).assign(stand_ins=not log.has_dislikes)


def _batches(cells: Sequence[FeedSettings]) -> Iterator[Sequence[FeedSettings]]:
    by_ranker = defaultdict(list)
    for cell in cells:
        by_ranker[name_of(cell.ranker), cell.pseudo_size].append(cell)
    for group in by_ranker.values():
        yield from (group[start : start + BATCH] for start in range(0, len(group), BATCH))


def curate(
    index: Index, reader: Reader, cells: Sequence[FeedSettings], steps: int, test: Judged
) -> Iterator[dict[str, Any]]:
    """The cells share a ranker, so each step fits all their models in one call."""
    recommender = Recommender(index, replace(cells[0], strength=1))
    displays = [Recommender(index, cell) for cell in cells]
    columns = [cell_columns(cell) for cell in cells]
    browse = reader.browse
    lessons = [Taught(reader.seeds)] * len(cells)
    unrated = np.tile(~np.isin(browse.rows, list(reader.seeds)), (len(cells), 1))
    for step in range(steps + 1):
        models = recommender.fit(lessons)
        scores = models.scores(np.r_[browse.rows, test.rows]).T
        quality = measure(scores[:, len(browse.rows) :], np.tile(test.liked, (len(cells), 1)))
        for number, (cell, taught) in enumerate(zip(cells, lessons, strict=True)):
            first = best(scores[number, : len(browse.rows)], PAGE, unrated[number])
            page = recommender.candidates(models[number], taught, browse.rows[first])
            picks = displays[number].display(page)
            yield (
                columns[number]
                | {"step": step, "ratings": len(taught.ratings), "thumbs": len(taught.advice)}
                | {name: quality[name][number] for name in ("ndcg", "auc", "chance")}
                | variety(page, picks)._asdict()
            )
            thumbs = [
                each._replace(strength=cell.strength) for each in reader.thumb(page, picks) if cell.strength
            ]
            unrated[number, first[:1]] = False
            lessons[number] = Taught(
                {**taught.ratings, **browse.ratings(first[:1])}, [*taught.advice, *thumbs]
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
