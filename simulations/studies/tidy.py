"""What participants did, as tidy tables: one row for each observation."""

from collections.abc import Iterator
from statistics import median
from typing import Any

import numpy as np
from scipy.stats import entropy

from limeade_core.store.history import fold
from simulations.metrics import measure
from simulations.studies.design import EFFORT, QUALITY, FacetDesign, FeedDesign
from simulations.studies.participant import Participant
from simulations.studies.steps import Step

Rows = Iterator[dict[str, Any]]


def progress(person: Participant) -> Rows:
    step, design = person.step, person.design
    row: dict[str, Any] = {
        "participant": person.name,
        "status": {"consent": "invited", "end": "finished"}.get(step.kind, "started"),
        "done": person.steps.index(step) / (len(person.steps) - 1),
        "order": None,
        "last_active": None,
        "code": person["invitation"]["code"] if step.kind == "end" else None,
    }
    if step.kind != "consent":
        row["order"] = ", ".join(condition.name for condition in person.conditions)
        row["last_active"] = max(event.time for event in person.records.values() if event.time)
    if isinstance(design, FacetDesign):
        seconds = [person[step]["seconds"] for step in _done(person, "item")]
        row["median_seconds"] = median(seconds) if seconds else np.nan
        row["too_fast"] = bool(row["median_seconds"] <= design.too_fast_seconds)
    else:
        row["topic"] = person["topic"]["answers"][0] if "topic" in person.records else None
    yield row


def responses(person: Participant) -> Rows:
    """`answer` is the point chosen, from 1. `score` is the same, or its mirror for a reversed item."""
    for step in _done(person, "survey"):
        answers = iter(person[step]["answers"])
        for scale in person.design.scales:
            for name, item in zip(scale.item_names, scale.items, strict=True):
                answer = next(answers) + 1
                yield _where(person, step.part) | {
                    "scale": scale.name,
                    "item": name,
                    "measure": scale.name if scale.average else name,
                    "answer": answer,
                    "score": scale.points + 1 - answer if item.reverse else answer,
                }


def comments(person: Participant) -> Rows:
    for step in (*_done(person, "survey"), *_done(person, "comment")):
        if isinstance(text := person[step]["answers"][-1], str) and text:
            yield _where(person, step.part) | {"comment": text}


def choices(person: Participant) -> Rows:
    assert isinstance(person.design, FeedDesign)
    for step in _done(person, "choices"):
        for choice, answer in zip(person.design.choices, person[step]["answers"], strict=True):
            yield _where(person, answer + 1) | {"question": choice.name}


def blind_ratings(person: Participant) -> Rows:
    for part, ranked in _rated_lists(person):
        for rank, (paper_id, liked) in enumerate(ranked.items(), 1):
            yield _where(person, part) | {"rank": rank, "paper_id": paper_id, "liked": liked}


def feed_measures(person: Participant, everything: dict[str, Any]) -> Rows:
    """`everything` is the study's records, which hold the feeds."""
    for part, ranked in _rated_lists(person):
        liked = np.array([list(ranked.values())], bool)
        with np.errstate(invalid="ignore", divide="ignore"):
            found = measure(-np.arange(liked.size)[None], liked)
        state = fold(
            everything[person.feed(part).feed_id].values(), term_key=person.study.index.vocabulary.key
        )
        scores = (
            found["dcg"][0],
            found["average_precision"][0] if liked.any() else 0.0,
            person[Step("curate", part)]["seconds"] / 60,
            len(state.ratings.items() - {(seed, 1) for seed in person["seeds"]["papers"]}),
            len(state.advice),
        )
        for name, score in zip((*QUALITY, *EFFORT), scores, strict=True):
            yield _where(person, part) | {"measure": name, "score": score}


def decisions(person: Participant) -> Rows:
    for step in _done(person, "item"):
        item, given = person.item(step), person[step]
        is_true, seconds = all(value["is_true"] for value in item["values"]), given["seconds"]
        highlighted = sum(given["highlighted"])
        can_highlight = person.conditions[step.part - 1].highlights
        yield _which(person, step) | {
            "values": "; ".join(value["name"] for value in item["values"]),
            "true_positive": int(is_true),
            "agreed": given["answers"][0],
            "correct": int(given["answers"][0] == is_true),
            "seconds": seconds,
            "pointer_on_text": _share(given["pointer"], seconds),
            "highlighting": _share(highlighted, seconds) if can_highlight else np.nan,
            "highlighting_entropy": entropy(given["highlighted"], base=2) if highlighted else np.nan,
        }


def values(person: Participant) -> Rows:
    """One row for each selected value of each decision."""
    for step in _done(person, "item"):
        for value, seconds in zip(person.item(step)["values"], person[step]["highlighted"], strict=True):
            yield _which(person, step) | {
                "value": value["name"],
                "confidence": value["confidence"],
                "value_is_true": int(value["is_true"]),
                "highlighted_seconds": float(seconds),
            }


def _done(person: Participant, kind: str) -> list[Step]:
    return [step for step in person.steps if step.kind == kind and step.key in person.records]


def _rated_lists(person: Participant) -> Iterator[tuple[int, dict[str, int]]]:
    for step in _done(person, "blind"):
        liked = dict(zip(person.blind["together"], person[step]["answers"], strict=True))
        for part, own in enumerate(person.blind["lists"], 1):
            yield part, {paper_id: liked[paper_id] for paper_id in own}


def _where(person: Participant, part: int) -> dict[str, Any]:
    condition = person.conditions[part - 1].name if part else None
    return {"participant": person.name, "condition": condition, "position": part}


def _which(person: Participant, step: Step) -> dict[str, Any]:
    item = {"batch": person.batch, "trial": step.item, "item_id": person.item(step)["id"]}
    return _where(person, step.part) | item


def _share(part: float, whole: float) -> float:
    return min(part / whole, 1.0) if whole else 0.0
