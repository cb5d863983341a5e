import io

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from limeade_core.text.recommender import Recommender
from simulations import replay as replaying
from simulations import replay_summary as summary
from simulations.replay import ReplaySettings, replay
from simulations.tradeoff import TradeoffSettings, by_actions, slopes, tradeoff
from simulations.workers import Workers
from tests.support import EVERY_TERM, limeade, make_library, make_log, make_papers

QUICK = {"presets": ("hybrid",), "samples": 4}
PAPERS = make_papers()
LOG = make_log(PAPERS)


def verdict(library, **settings):
    table = summary.overall(replay(library, ReplaySettings(**QUICK | settings)))
    return table.set_index("arm").verdict


@pytest.mark.parametrize("order", ["sampled", "time"])
def test_no_test_paper_reaches_training(tmp_path, monkeypatch, order):
    library = make_library(tmp_path / "store", log=LOG.sample(frac=1, random_state=0))
    evaluate, fit, trained, checked = replaying.evaluate, Recommender.fit, [], []

    def watched_fit(self, lessons):
        trained.extend(lessons)
        return fit(self, lessons)

    def watched_evaluate(recommender, judged, groups, k):
        trained.clear()
        measures = evaluate(recommender, judged, groups, k)
        trials = [trial for group in groups for trial in group * len(group[0].arms)]
        for lesson, trial in zip(trained, trials, strict=True):
            checked.append(set(lesson.ratings) & set(judged.rows[trial.test]))
        return measures

    monkeypatch.setattr(Recommender, "fit", watched_fit)
    monkeypatch.setattr(replaying, "evaluate", watched_evaluate)
    replay(library, ReplaySettings(**QUICK, controls=True, order=order), Workers(jobs=1))
    assert len(checked) > 100
    assert not any(checked)


def test_labels_that_mean_nothing_score_chance(tmp_path):
    shuffled = LOG.assign(label=LOG.label.sample(frac=1, random_state=0).to_numpy())
    table = summary.overall(replay(make_library(tmp_path / "store", log=shuffled), ReplaySettings(**QUICK)))
    assert table.auc.tolist() == pytest.approx([0.5, 0.5], abs=0.06)


def test_good_advice_is_better_and_random_terms_are_not(shared_library):
    found = verdict(shared_library, controls=True)
    assert found["limeade"] == "better"
    assert found["random terms"] != "better"


def test_useless_advice_is_not_called_better(tmp_path):
    terms = np.random.default_rng(0).choice(EVERY_TERM, len(LOG))
    library = make_library(tmp_path / "store", log=LOG.assign(term=LOG.term.where(LOG.term.isna(), terms)))
    assert verdict(library)["limeade"] in ("cannot tell yet", "worse")


def test_in_time_order_later_advice_is_unknown(shared_library):
    table = summary.overall(replay(shared_library, ReplaySettings(**QUICK, order="time")))
    assert table.set_index("arm").gain["limeade"] == 0


def test_neither_row_order_nor_workers_change_a_result(shared_library, tmp_path):
    backwards = make_library(
        tmp_path / "store", log=LOG.sort_values("feed_id", ascending=False, kind="stable")
    )
    settings = ReplaySettings(samples=2)
    serial, parallel = (
        replay(shared_library, settings, Workers(jobs=1)),
        replay(backwards, settings, Workers(jobs=2)),
    )
    assert_frame_equal(*(each.drop(columns="feed_digest") for each in (serial, parallel)))


def test_feeds_left_out_are_counted_with_the_reason(tmp_path):
    more = [("glum", "vision-1", None, -1), ("glum", None, "camera", 1), ("short", None, "camera", 1)]
    more += [("short", "vision-1", None, 1), ("short", "vision-2", None, -1)]
    log = pd.concat([LOG, pd.DataFrame(more, columns=LOG.columns)])
    result = replay(make_library(tmp_path / "store", log=log), ReplaySettings(**QUICK, sizes=(2,)))
    assert summary.left_out(result).to_numpy().tolist() == [
        [2, "no like", 1],
        [2, "too few ratings to train and test", 1],
    ]


def test_a_log_of_likes_alone_still_gets_an_answer(tmp_path):
    result = replay(make_library(tmp_path / "store", log=LOG[LOG.paper_id.notna() & (LOG.label > 0)]))
    assert "no advice" in summary.headline(result)
    assert {"unrated papers", "limeade worth"} == {
        phrase for phrase in ("unrated papers", "limeade worth") if phrase in " ".join(summary.notes(result))
    }
    assert summary.overall(result).auc.min() > 0.7


def test_greedy_runs_out_of_terms_and_fresh_does_not(shared_library):
    result = tradeoff(shared_library, TradeoffSettings(simulate=6, from_likes=3))
    last = by_actions(result).query("actions == 6").set_index("policy")
    assert last.unrated_terms["fresh"] > last.unrated_terms["greedy"] + 2
    assert last.faithfulness["greedy"] == pytest.approx(1)
    assert last.faithfulness["fresh"] >= 0.85
    assert slopes(result, "unrated_terms").query("policy == 'greedy' and simulated").slope.item() < 0


@pytest.mark.parametrize(
    ("command", "columns"),
    [
        ("replay --preset hybrid --samples 2", "preset,labels,arm,ndcg"),
        ("tradeoff --simulate 1", "policy,gamma,actions,unique_terms,unrated_terms,faithfulness"),
        ("sweep --steps 2 --strengths 1 --gammas 4 --feeds 3", "policy,gamma,strength,ndcg"),
        ("worth --steps 2 --repeats 1 --feeds 3", "reader,worth,low,high"),
    ],
)
def test_commands_print_only_their_table_on_stdout(library, command, columns):
    result = limeade(*command.split(), "--store", library.store.path, "--format", "csv")
    assert result.stdout.startswith(columns)
    assert len(pd.read_csv(io.StringIO(result.stdout))) > 1


@pytest.mark.parametrize(
    "command",
    [
        "replay --sizes 0",
        "replay --sizes two",
        "replay --preset best",
        "replay --strength nan",
        "tradeoff --gammas -1",
        "sweep --noise 2",
        "sweep --readers psychic",
        "sweep --strengths ,",
        "worth --strength 0",
    ],
)
def test_bad_settings_get_one_plain_message(shared_library, command):
    result = limeade(*command.split(), "--store", shared_library.store.path)
    assert result.exit_code
    assert result.stderr.splitlines()[-1].startswith("Error: ")
    assert not result.stdout
