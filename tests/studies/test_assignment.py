from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from threading import Barrier

import numpy as np
import pytest

from limeade_core import Library, LimeadeError
from simulations.studies import Participant, Study
from simulations.studies.assignment import draw_sequence, latin_row
from tests.studies.scripted import create


def consent(study, name):
    person = Participant(study, name)
    person.answer("consent", {})
    return person


@pytest.mark.parametrize("size", range(2, 9))
def test_each_condition_takes_each_position_once(size):
    square = [latin_row(slot, size) for slot in range(size)]
    assert all(sorted(line) == list(range(size)) for line in (*square, *zip(*square, strict=True)))
    if size % 2 == 0:
        assert len({pair for row in square for pair in pairwise(row)}) == size * (size - 1)


def test_simultaneous_participants_get_balanced_assignments(tagged):
    names = create(tagged, "facets", participants=20, batches=3).links("").participant.tolist()
    arriving = names[:12] + names[:2]  # two of them in two tabs
    start = Barrier(len(arriving))

    def arrive(name):
        person = Participant(Study(Library.open(tagged.store.path), "pilot"), name)
        start.wait()
        person.answer("consent", {})
        return name, person.batch, tuple(condition.name for condition in person.conditions)

    with ThreadPoolExecutor(len(arriving)) as pool:
        assigned = set(pool.map(arrive, arriving))
    assert len(assigned) == len({(batch, order) for _, batch, order in assigned}) == 12
    assert list(Counter(order for *_, order in assigned).values()) == [3] * 4


def test_a_deleted_participants_slot_goes_to_the_next_and_their_name_does_not(library):
    study = create(library, "feed", participants=3)
    people = [consent(study, name) for name in ("P003", "P001")]
    secret = people[0]["invitation"]["secret"]
    study.delete(["P003"])
    assert Participant.invited_by(library, secret) is None
    assert secret.encode() not in library.store.file.read_bytes()
    people[0].answer("introduction", {})
    assert not people[0].records
    assert study.invite(1) == ["P004"]
    assert [consent(study, name)["consent"]["slot"] for name in ("P004", "P002")] == [0, 2]


def test_sequences_are_half_true_cover_the_values_and_share_no_item(tagged):
    study = create(tagged, "facets", batches=3)
    categories = dict(zip(tagged.index.paper_ids, tagged.index.papers["categories"].to_pylist(), strict=True))
    sequences = [sequence for number in range(3) for sequence in study.batch(number)["sequences"]]
    assert len({item["id"] for sequence in sequences for item in sequence}) == 120
    patterns = set()
    for sequence in sequences:
        selected = [{value["name"] for value in item["values"]} for item in sequence]
        truth = [own <= set(categories[item["id"]]) for own, item in zip(selected, sequence, strict=True)]
        assert truth == [all(value["is_true"] for value in item["values"]) for item in sequence]
        assert sum(truth) == 5
        assert {len(own) for own in selected} <= {2, 3}
        assert set().union(*selected) == set(tagged.facets.now)
        patterns.add(tuple(truth))
    assert len(patterns) > 6


def test_a_value_that_the_data_lacks_does_not_stop_the_others_being_covered():
    holds = np.array([[1, 0, 0, 0]] * 6 + [[0, 1, 0, 0], [0, 0, 1, 0]], bool)
    picked = draw_sequence(holds, np.arange(8) % 2 == 0, np.ones(8, bool), 2, 2)
    assert holds[picked].any(axis=0).tolist() == [True, True, True, False]


def test_a_collection_that_is_too_small_is_refused_and_nothing_is_made(library):
    with pytest.raises(LimeadeError, match="needs 20 true and 20 false positives"):
        create(library, "facets")
    with pytest.raises(LimeadeError, match="needs 20 held-out papers"):
        create(library, "feed", held_out=0.01)
    with pytest.raises(LimeadeError, match="has no study"):
        Study.open(library)
