"""A collection with noisy categories, small designs, and scripted participants."""

import json
import re

import numpy as np
import pandas as pd

from limeade_core.store import events, studies
from limeade_core.store.events import Event
from simulations.studies import Participant, Study
from simulations.studies.design import load
from tests.support import TERMS, make_library


def make_tagged_library(path):
    """Each text is on two topics. Its categories miss one of them a third of the time."""
    rng, rows = np.random.default_rng(0), []
    for number in range(700):
        topics = rng.choice(list(TERMS), 2, replace=False).tolist()
        sentences = [
            f"We study {a} with {b}." for topic in topics * 2 for a, b in [rng.choice(TERMS[topic], 2)]
        ]
        categories = topics[: 1 if rng.random() < 0.35 else 2]
        rows.append((f"hidden-{number}", f"Unseen title {number}", " ".join(sentences), categories))
    papers = pd.DataFrame(rows, columns=["paper_id", "title", "abstract", "categories"])
    library = make_library(path, papers, pd.DataFrame())
    library.facets.learn()
    return library


def edited(preset, **changes):
    toml = load(preset)
    for key, value in changes.items():
        toml, found = re.subn(rf"(?m)^{key} = .*$", f"{key} = {value}", toml, count=1)
        assert found
    return toml


def create(library, preset, participants=4, name="pilot", **changes):
    return Study.create(library, name, edited(preset, **changes), participants=participants)


def scripted_answer(person, rng, effect=0.0, seconds=30.0):
    """Noise, plus `effect` in favour of the design's last condition."""
    step, best = person.step, person.design.conditions[-1]
    lift = effect if step.part and person.conditions[step.part - 1] == best else 0

    def pick(question, mean):
        return int(rng.binomial(len(question.options) - 1, mean)) if question.options else "drone"

    given = {"answers": [pick(question, 0.5 + lift) for question in person.questions]}
    if step.kind == "seeds":
        index = person.study.index
        given["papers"] = [
            index.paper_ids[row] for row in rng.choice(np.flatnonzero(index.offered), 3, False)
        ]
    elif step.kind == "choices":
        place = person.conditions.index(best)
        given["answers"] = [place if rng.random() < 0.5 + effect else 1 - place for _ in person.questions]
    elif step.kind == "blind":
        favoured = person.blind["lists"][person.conditions.index(best)]
        given["answers"] = [
            int(rng.random() < 0.5 + (effect if each in favoured else -effect))
            for each in person.blind["together"]
        ]
    elif step.kind == "item":
        values = person.item(step)["values"]
        is_true = all(value["is_true"] for value in values)
        given |= {
            "answers": [int(is_true == (rng.random() < 0.55 + lift))],
            "seconds": seconds * rng.uniform(0.8, 1.2),
            "pointer": seconds * rng.uniform(0, 0.8),
            "highlighted": (seconds * rng.uniform(0, 0.25, len(values))).tolist(),
        }
    return given


class Hurried(Participant):
    """Answers wait in memory and are stored in one write, since a write for each takes seconds a person."""

    def _save(self, key, values):
        self.records[key] = Event("setting", detail=json.dumps(values), event_id=key)

    def refresh(self):
        pass


def take_part(study, name, *, until="end", seed=0, **how):
    studies.enrol(study.store, study.name, name)
    person, rng = Hurried(study, name), np.random.default_rng([seed, int(name[1:])])
    while person.step.kind != until:
        if person.step.kind == "curate" and person.conditions[person.step.part - 1].interface == "limeade":
            person.feed(person.step.part).advise("attention", 1, strength=8)
        person.answer(person.step.key, scripted_answer(person, rng, **how))
    events.append(study.store, person.owner, list(person.records.values()), scope="study")
    return Participant(study, name)


def everyone_takes_part(study, **how):
    return [take_part(study, name, **how) for name in study.links("").participant]
