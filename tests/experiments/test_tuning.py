from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from limeade_core import FeedSettings, LimeadeError
from limeade_core.seeds import generator
from limeade_core.text.recommender import Taught
from simulations import draws, sweep_summary, worth
from simulations.closed_loop import Session, cell_columns, curate, notes
from simulations.readers import Reader, ReaderSettings
from simulations.sweep import SweepSettings, sweep
from tests.support import TERMS, make_library, make_log, make_papers

SMALL = {"policies": ("fresh",), "strengths": (1.0,), "steps": 5, "repeats": 2}


@pytest.fixture(scope="module")
def thirds(shared_library):
    index = shared_library.index
    judged = draws.Judged.of(index, Taught.of(shared_library.states()["fairness-fan-0"], index))
    return draws.thirds(judged, generator())


def reader_of(library, thirds, kind, **settings):
    return Reader.of(kind, ReaderSettings(**settings), library.index, *thirds[:2], generator())


def test_the_thirds_share_no_paper_and_each_has_both_labels(thirds):
    assert len({row for third in thirds for row in third.rows}) == 45
    assert [(third.liked.sum(), len(third.rows)) for third in thirds] == [(5, 15)] * 3


@pytest.mark.parametrize("kind", ["words", "embeddings"])
def test_a_reader_prefers_its_topic(shared_library, thirds, kind):
    opinion, column = (
        reader_of(shared_library, thirds, kind, noise=0).opinion,
        shared_library.index.vocabulary.column,
    )
    means = {topic: np.mean([opinion[column(term)] for term in terms]) for topic, terms in TERMS.items()}
    assert max(means, key=means.get) == "fairness"


def test_what_a_reader_does_ignores_the_test_labels(shared_library, thirds):
    reader, test = reader_of(shared_library, thirds, "words"), thirds[2]
    real, flipped = (
        pd.DataFrame(curate(shared_library.index, [Session(reader, FeedSettings(), each, {})], 6))
        for each in (test, replace(test, liked=~test.liked))
    )
    assert real.thumbs.max() > 0
    assert flipped.auc.tolist() == pytest.approx((1 - real.auc).tolist())


def test_a_reader_thumbs_only_what_is_shown(shared_library, thirds):
    reader = reader_of(shared_library, thirds, "words")
    blank = FeedSettings(policy=lambda page: [[] for _ in page])
    assert not any(
        row["thumbs"] for row in curate(shared_library.index, [Session(reader, blank, thirds[2], {})], 4)
    )


@pytest.mark.parametrize(
    ("noise", "verdicts"), [(0, ["better"]), (0.5, ["cannot tell yet", "worse"]), (1, ["worse"])]
)
def test_the_verdict_follows_the_advice(shared_library, noise, verdicts):
    result = sweep(shared_library, SweepSettings(**SMALL, noise=noise))
    assert sweep_summary.cells(result).query("strength == 1").verdict.item() in verdicts
    assert "Simulated" in notes(result)[0]


def test_a_log_of_likes_alone_can_be_tuned_on(tmp_path):
    log = make_log(make_papers(), 1).query("paper_id.notna() and label > 0")
    result = sweep(make_library(tmp_path / "store", log=log), SweepSettings(**SMALL))
    assert result.thumbs.max() > 0
    assert "only likes" in notes(result)[-1]


def test_a_log_too_small_to_split_says_what_it_needs(tmp_path):
    with pytest.raises(LimeadeError, match="3 likes"):
        sweep(make_library(tmp_path / "store", log=make_log(make_papers()).head(4)))


def planted(gain, faithfulness=1.0):
    """A sweep of 20 feeds, in which greedy at strength 3 has `gain(feed's number)` over the default."""
    cells = [FeedSettings(strength=0), FeedSettings(), FeedSettings(policy="greedy", strength=3)]
    return pd.DataFrame(
        cell_columns(cell)
        | dict.fromkeys(["auc", "chance", "ratings", "thumbs", "unique_terms", "unrated_terms", "step"], 1)
        | {"feed_id": f"feed {feed}", "ndcg": 0.7 + feed / 100 + gain(feed) * (cell.strength == 3)}
        | {"faithfulness": faithfulness if cell.strength == 3 else 0.9}
        for feed in range(20)
        for cell in cells
    )


def test_a_setting_that_is_better_on_both_halves_is_recommended(library):
    result = planted(lambda feed: 0.05 + feed / 1000)
    assert sweep_summary.headline(result).startswith("Use “hybrid, greedy, strength 3”")
    library.set_defaults(**sweep_summary.changes(result, sweep_summary.recommend(result).setting))
    assert library.feed("new").now.settings == FeedSettings(policy="greedy", strength=3)
    assert library.feed("vision-fan-0").now.settings == FeedSettings()


def test_a_setting_that_wins_only_where_it_was_chosen_is_not():
    choosing = sorted((f"feed {feed}" for feed in range(20)), key=sweep_summary.digest)[::2]
    result = planted(lambda feed: 0.1 if f"feed {feed}" in choosing else 0)
    assert "cannot tell" in sweep_summary.headline(result)


def test_an_unfaithful_setting_is_not():
    assert sweep_summary.recommend(planted(lambda feed: 0.1, 0.5)).setting == sweep_summary.DEFAULT


@pytest.mark.parametrize("rate", [0, 0.5, 2])
def test_worth_recovers_a_planted_rate(rate):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        {"feed_id": feed, "repeat": 0, "reader": "words", "strength": strength, "step": step}
        | {"ratings": 2 + step, "thumbs": step * strength}
        for feed in range(30)
        for strength, steps in ((1, 5), (0, 25))
        for step in range(steps + 1)
    )
    result = rows.assign(
        ndcg=np.log(rows.ratings + rate * rows.thumbs) / 10 + rng.normal(0, 0.005, len(rows))
    )
    found = worth.by_reader(result).iloc[0]
    assert found.worth == pytest.approx(rate, abs=0.11)
    assert found.low <= found.worth <= found.high < rate + 0.3
    assert found.against_a_rating == ("better" if rate > 1 else "worse")
