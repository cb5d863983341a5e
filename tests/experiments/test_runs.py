import os
import shlex
import subprocess
import sys

import pytest
from distributed import Client
from pandas.testing import assert_frame_equal
from sklearn.linear_model import LogisticRegression

from limeade_core import LimeadeError, shelf
from limeade_core.store.aggregates import contents
from simulations import runs
from simulations.comparison import SUMMARIES, differences, paired
from simulations.replay import ReplaySettings, replay
from simulations.replay_summary import by_size, notes
from simulations.sweep import SweepSettings, sweep
from simulations.tradeoff import TradeoffSettings
from simulations.workers import Workers
from simulations.worth import WorthSettings
from tests.support import free_port, limeade

REPLAY = ReplaySettings(presets=("hybrid",), samples=2, controls=True)
SWEEP = SweepSettings(gammas=(1.5, float("inf")), strengths=(0.5,), steps=3, readers=("words",))
EACH_KIND = [REPLAY, TradeoffSettings(simulate=1), SWEEP, WorthSettings(steps=2, repeats=1, feeds=4)]


@pytest.mark.parametrize("settings", EACH_KIND, ids=runs.kind_of)
def test_a_runs_command_makes_the_very_same_run(library, settings):
    words = shlex.split(runs.command(settings))
    assert limeade(*words[1:], "--store", library.store.path).exit_code == 0
    saved = runs.latest(library, settings)
    assert_frame_equal(saved.result, runs.EXPERIMENTS[saved.kind][1](library, settings), check_dtype=False)
    assert runs.run(library, settings).run_id == saved.run_id
    assert runs.catalogue(library).run_id.tolist() == [saved.run_id]
    assert (paired(saved, saved).change == 0).all()


def test_every_experiment_has_a_summary():
    assert SUMMARIES.keys() == runs.EXPERIMENTS.keys()


def test_a_run_goes_stale_and_the_next_equals_one_from_scratch(library):
    first = runs.run(library, REPLAY)
    library.feed("vision-fan-0").advise("malware", 1)
    assert runs.load(library, first.run_id).stale
    second = runs.run(library, REPLAY)
    assert_frame_equal(second.result, replay(library, REPLAY), check_dtype=False)
    assert differences(first, second).setting.tolist() == ["data"]
    assert paired(first, second).query("arm == 'limeade'").change.max() < 0


def test_a_sweep_that_was_cut_off_resumes(library):
    done = []

    def stop_midway(task, count, total):
        if count == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        runs.run(library, SWEEP, workers=Workers(stop_midway, jobs=1))
    resumed = runs.run(library, SWEEP, workers=Workers(lambda task, count, total: done.append(count), jobs=1))
    assert done[0] == 5
    assert_frame_equal(resumed.result, sweep(library, SWEEP))


def test_a_run_with_your_own_estimator_is_not_saved(library):
    with pytest.raises(LimeadeError, match="cannot be saved"):
        runs.run(library, ReplaySettings(presets=(LogisticRegression(),)))


def test_dask_with_a_worker_killed_midway_equals_the_serial_run(shared_library, tmp_path):
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, *quiet, "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *words], env=os.environ, stderr=subprocess.DEVNULL)
        for words in (["scheduler", "--port", str(port), *quiet], worker, worker)
    ]

    def kill_one(task, done, total):
        if done == 2:
            processes[1].kill()

    try:
        with Client(address, timeout=90) as client:
            client.wait_for_workers(2, timeout=90)
        settings = SweepSettings(steps=3, readers=("words",))
        result = sweep(shared_library, settings, Workers(kill_one, scheduler=address))
        assert processes[1].wait(10) != 0
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert_frame_equal(result, sweep(shared_library, settings, Workers(jobs=1)), check_exact=True)


def test_duplicates_of_a_feed_are_no_further_evidence(library):
    before, counts = replay(library, REPLAY), contents(library.store).sources
    shelf.duplicate(library, shelf.duplicate(library, library.feed("fairness-fan-0")))
    after = replay(library, REPLAY)
    assert_frame_equal(by_size(after), by_size(before))
    assert "2 feeds with mostly the actions of another feed" in notes(after)[0]
    assert_frame_equal(contents(library.store).sources, counts)


def test_a_run_outlives_other_deletions_but_not_one_of_its_feeds(library):
    saved = runs.run(library, REPLAY)
    library.delete_feed(library.feed("hybrid").feed_id)
    assert runs.load(library, saved.run_id)

    def delete(task, done, total):
        if done == total:
            library.delete_feed("fairness-fan-0")

    with pytest.raises(LimeadeError, match="deleted while this ran"):
        runs.run(library, TradeoffSettings(), progress=delete)
    assert runs.listing(library).empty


def test_a_run_of_another_version_is_stale(library, monkeypatch):
    runs.run(library, REPLAY)
    monkeypatch.setattr(runs, "VERSION", "99")
    assert runs.latest(library, REPLAY).stale
