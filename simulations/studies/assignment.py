"""Which conditions come in which order, and which items a facet study shows."""

import math
from typing import Any

import numpy as np
import pyarrow.compute as pc

from limeade_core.errors import LimeadeError
from limeade_core.facets.facet import Facet, Learnt
from limeade_core.facets.highlights import Sentences
from limeade_core.facets.labels import labels, truth_of
from limeade_core.progress import Progress
from limeade_core.seeds import generator
from simulations.studies.design import FacetDesign


def latin_row(slot: int, size: int) -> list[int]:
    """Williams's square: at an even size, each condition also follows each other one exactly once."""
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(size)]
    return [(condition + slot) % size for condition in first]


def draw_batches(learnt: Learnt, design: FacetDesign, progress: Progress) -> list[dict[str, Any]]:
    """Items are copied with their predictions, so that nothing learnt later changes a running study."""
    index, values = learnt.index, learnt.classifiers.values
    facets = [Facet(learnt, value) for value in values]  # without corrections, which would leak the truth
    predicted, truth = np.column_stack([facet.predicted for facet in facets]), truth_of(index, values)
    how_many = predicted.sum(axis=1)
    eligible = (
        (labels(index, learnt.classifiers.settings).fold >= 0)
        & (pc.utf8_length(index.papers["abstract"]).to_numpy() > 0)
        & (design.fewest_values <= how_many)
        & (how_many <= design.most_values)
    )
    rng = generator("study items", design.seed)
    rows = rng.permutation(np.flatnonzero(eligible))
    is_true = (truth | ~predicted)[rows].all(axis=1)

    size, trues, falses = len(design.conditions), int(is_true.sum()), int((~is_true).sum())
    count = min(
        design.batches, trues // design.true_positives // size, falses // design.false_positives // size
    )
    if not count:
        raise LimeadeError(
            f"The study needs {design.true_positives * size} true and {design.false_positives * size} false "
            f"positives with {design.fewest_values} to {design.most_values} predicted values, and this "
            f"collection has {trues} and {falses}. Lower fewest_values, true_positives or false_positives in "
            "the design, or import more items."
        )

    def item(row: int) -> dict[str, Any]:
        sentences = Sentences.of(index, row)
        return {
            "id": index.paper_ids[row],
            "sentences": sentences.texts[1:],
            "values": [
                {
                    "name": facet.value,
                    "confidence": round(float(facet.confidence[row]), 4),
                    "levels": facet.levels(row, sentences, design.highlighting, title=False).tolist(),
                    "is_true": bool(truth[row, facet.column]),
                }
                for facet in facets
                if facet.predicted[row]
            ],
        }

    batches, holds, free = [], predicted[rows], np.ones(len(rows), bool)
    wanted = design.true_positives, design.false_positives
    for done in range(count):
        progress("Drawing items", done, count)
        drawn = [draw_sequence(holds, is_true, free, *wanted) for _ in range(size)]
        batches.append(
            {
                "sequences": [[item(row) for row in rng.permutation(rows[own]).tolist()] for own in drawn],
                "values": values,
            }
        )
    progress("Drawing items", count, count)
    return batches


def draw_sequence(
    holds: np.ndarray, is_true: np.ndarray, free: np.ndarray, trues: int, falses: int
) -> list[int]:
    """Takes items out of `free`, serving the rarest value still missing first. `holds` is items by values."""
    picked: list[int] = []
    room, supply = np.array([falses, trues]), holds[free].sum(axis=0)
    while room.any():
        allowed = free & (room[is_true.astype(int)] > 0)
        missing = np.flatnonzero(~holds[picked].any(axis=0) & holds[allowed].any(axis=0))
        if len(missing):
            allowed &= holds[:, missing[supply[missing].argmin()]]
        # Asking for no more new values than the pace needs keeps the draw close to a random one.
        pace = math.ceil(len(missing) / max(room.sum() - 1, 1))
        gain = np.minimum(holds[:, missing].sum(axis=1), pace)
        picked.append(int(np.where(allowed, gain, -1).argmax()))
        free[picked[-1]] = False
        room[int(is_true[picked[-1]])] -= 1
    return picked
