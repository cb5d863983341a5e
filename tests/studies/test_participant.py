import json
from datetime import timedelta

import numpy as np
import pytest

from limeade_app.study.booth import Booth
from limeade_core import LimeadeError
from limeade_core.store import events
from simulations.studies import Participant, Results, Study
from simulations.studies.design import load
from tests.studies.scripted import create, take_part


def test_only_a_whole_secret_opens_a_study(library):
    study = create(library, "feed")
    secret = study.links("").link[1].removeprefix("/?p=")
    assert len(secret) == 32
    assert Participant.invited_by(library, secret).name == "P002"
    for wrong in ("", secret[:-1], "P002", "pilot/P002", "%"):
        assert Participant.invited_by(library, wrong) is None


def test_the_first_answer_stands_and_no_step_can_be_skipped(library):
    study = create(library, "feed")
    person, other_tab = take_part(study, "P001", until="topic"), Participant(study, "P001")
    person.answer("comment", {"answers": ["early"]})
    person.answer("topic", {"answers": [" dro\x1bnes\ud800 "]})
    other_tab.answer("topic", {"answers": ["cats"]})
    assert other_tab.step.kind == "seeds"
    assert other_tab["topic"]["answers"] == ["drones"]
    assert "comment" not in other_tab.records


def test_bad_answers_are_refused(library, tagged):
    study = create(library, "feed")
    ids = np.array(library.index.paper_ids)
    (a, b, c, *_), held_out = ids[study.index.offered].tolist(), ids[~study.index.offered][0]
    item = {"answers": [1], "seconds": 3}
    cases = [
        (study, "topic", [{}, {"answers": [" "]}, {"answers": ["x" * 201]}, {"answers": [3]}]),
        (
            study,
            "seeds",
            [{}, *({"papers": each} for each in ([a, b], [a, a, b], [a, b, held_out], [a, b, c, c]))],
        ),
        (study, "survey", [{"answers": [each, 0, ""]} for each in (None, 5, -1, "1", True)]),
        (
            create(tagged, "facets", batches=1),
            "item",
            [item | {"seconds": each} for each in (None, -1, np.nan)],
        ),
    ]
    for own, kind, answers in cases:
        person = take_part(own, "P001", until=kind)
        for given in answers:
            with pytest.raises(LimeadeError):
                person.answer(person.step.key, given)
        assert person.step.kind == kind


def test_the_clock_runs_while_the_page_is_open_and_ends_the_feed(library, monkeypatch):
    person = take_part(create(library, "feed", minutes=1), "P001", until="curate")
    clock = [person.records["instructions-1"].time]
    monkeypatch.setattr(events, "now", lambda: clock[0])

    def wait(seconds):
        clock[0] += timedelta(seconds=seconds)
        person.tick()

    wait(10)
    assert person.seconds_left == 50
    wait(3600)
    assert person.seconds_left == 30
    wait(15)
    wait(16)
    assert person.step.key == "survey-1"
    assert person["curate-1"]["seconds"] == 60


def test_feeds_start_alike_and_are_judged_on_papers_that_they_never_touched(library):
    study = create(library, "feed")
    person = take_part(study, "P001", until="blind")
    index, (plain, advised) = study.index, (person.feed(part).now for part in (1, 2))
    assert np.array_equal(plain.scores, person.feed(2).at(advised.log[:-1]).scores)
    assert index.offered[advised.recommender.sources(advised.taught, "attention")[0]].all()
    assert not index.offered[library.index.holders("attention").rows].all()
    for now, listed in zip((plain, advised), person.blind["lists"], strict=True):
        held_out = np.flatnonzero(~index.offered)
        best = held_out[np.argsort(-now.scores[held_out], kind="stable")[:20]]
        assert listed == [index.paper_ids[row] for row in best]
    first, second = person.blind["lists"]
    assert first != second
    assert sorted(person.blind["together"]) == sorted({*first, *second})
    assert not {"baseline", "limeade", "rank", "lists"} & set(json.dumps(Booth(person).view()).split('"'))


def test_two_display_policies_can_be_the_conditions(library):
    toml = load("feed").replace('\ninterface = "ratings"', '\ninterface = "explanations"\npolicy = "greedy"')
    person = take_part(Study.create(library, "policies", toml), "P002", until="choices")
    assert [person.feed(part).now.settings.policy for part in (1, 2)] == ["greedy", "fresh"]


def test_study_feeds_stay_out_of_the_ordinary_log_unless_asked_for(library):
    before = set(library.states()), events.fingerprint(library.store)
    study = create(library, "feed")
    take_part(study, "P001")
    assert (set(library.states()), events.fingerprint(library.store)) == before
    assert set(library.feeds().feed_id) == before[0]
    assert (study.add_to_log(), study.add_to_log()) == (9, 0)
    assert set(library.states()) - before[0] == {"pilot/P001/baseline", "pilot/P001/limeade"}


def test_an_item_is_sent_with_its_conditions_aids_and_nothing_else(tagged):
    study = create(tagged, "facets", batches=1)
    for name in study.links("").participant:
        person = take_part(study, name, until="item")
        view, condition = Booth(person).view(), person.conditions[0]
        allowed = {"name", *["confidence"] * condition.confidence, *["levels"] * condition.highlights}
        assert all(set(value) == allowed for value in view["values"])
        for secret in ("hidden-", "Unseen", "is_true", person["invitation"]["code"]):
            assert secret not in json.dumps(view)


def test_a_design_with_no_questions_still_runs(library):
    toml = (
        load("feed")
        .partition("# Asked after")[0]
        .replace("\ncomment =", "\n#")
        .replace("\nlast_comment", "\n#")
    )
    study = Study.create(library, "bare", toml)
    assert not {"survey", "choices", "comment"} & {step.kind for step in take_part(study, "P001").steps}
    results = Results(study)
    assert results.table("comparisons").measure.tolist() == ["dcg", "average precision"]
    assert results.table("preferences").empty
    assert results.table("reliability").empty
    assert "No difference" in results.headline
