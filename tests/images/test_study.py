import io

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel

from limeade_core.images import generated
from limeade_core.images.photos import Photos
from simulations import images as study
from tests.support import limeade


@pytest.fixture(scope="module")
def photos(drawings):
    return Photos(drawings)


@pytest.fixture(scope="module")
def result(photos):
    return study.evaluate(photos, study.ImageSettings(runs=8))


def test_no_test_or_validation_photo_is_labelled_shown_or_a_neighbour(photos):
    held = study.validation_photos(photos, 0)
    for run in range(20):
        own = study.draw(photos, "ball", 10, run, 0, held)
        learnt_from = {*own.labels, *own.shown, *np.flatnonzero(own.pool)}
        test, validation = set(np.concatenate(own.test)), set(np.concatenate(own.validation))
        assert not learnt_from & (test | validation)
        assert not test & validation
        assert sorted(own.labels.values()) == [-1] * 5 + [1] * 5
        assert all(photos.classes["ball"][row] == (a > 0) for row, a in (own.labels | own.shown).items())


def test_advice_on_the_object_helps_more_than_advice_on_the_whole_image(result):
    means = result[result.shots == 2].groupby("arm").accuracy.mean()
    assert means["limeade"] > max(means["initial"], means["whole image"]) + 0.03


def test_a_class_has_the_same_result_whatever_else_is_run(photos, result):
    alone = study.evaluate(photos, study.ImageSettings(classes=("kite",), shots=(10,), runs=3))
    among = result.query("`class` == 'kite' and shots == 10 and run < 3")
    assert alone.accuracy.tolist() == among.accuracy.tolist()


def test_the_summary_has_paired_tests_with_holms_correction(result):
    rows = study.summarise(result).query("shots == 2 and arm == 'limeade'").set_index("class")
    runs = result[result.shots == 2].pivot_table("accuracy", ["class", "run"], "arm")
    for name, own in [*runs.groupby("class"), (study.OVERALL, runs.groupby("class").mean())]:
        assert rows.p[name] == pytest.approx(ttest_rel(own.limeade, own.baseline).pvalue)
        assert rows.change_se[name] == pytest.approx((own.limeade - own.initial).sem())
    classes = rows.drop(study.OVERALL)
    assert classes.p_holm.min() == pytest.approx(min(classes.p.min() * len(classes), 1))


def test_the_grid_reads_no_test_photo(photos, monkeypatch):
    settings = study.ImageSettings(classes=("ball",), shots=(2,), runs=1)
    table = study.grid(photos, settings)
    assert len(table) == 30
    assert table.accuracy.is_monotonic_decreasing
    assert table.accuracy.nunique() > 1
    monkeypatch.setattr(study.Draw, "test", property(pytest.fail, lambda *_: None), raising=False)
    assert study.grid(photos, settings).equals(table)


@pytest.mark.parametrize("update", ["default", "paper"])
def test_table_1_from_the_command_line(drawings, update):
    command = ["images", "evaluate", "--store", drawings.store.path, "--runs", 3, "--update", update]
    table = pd.read_csv(io.StringIO(limeade(*command, "--format", "csv").stdout))
    assert list(table)[:4] == ["class", "shots", "arm", "accuracy"]
    assert set(table["class"]) == {*generated.TOYS, study.OVERALL}
    assert set(table.arm) == {"initial", "baseline", "limeade", "whole image"}
    assert set(table.shots) == {2, 10}
    printed = limeade(*command, "--runs", 1)
    assert "Δ whole image" in printed.stdout
    assert "simulated" in printed.stderr


def test_the_papers_recipe_runs_from_import_to_table(tmp_path):
    generated.draw(tmp_path, 14)
    options = ["--store", tmp_path / "store", "--recipe", "paper"]
    assert "Indexed 14" in limeade("images", "import", tmp_path, *options, "--backbone", "colours").stderr
    small = ["--classes", "ball", "--shots", 2, "--runs", 1, "--format", "csv"]
    table = pd.read_csv(io.StringIO(limeade("images", "evaluate", *options, *small).stdout))
    assert len(table) == 8
    assert table.accuracy.between(0, 1).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--shots", "3"], "even numbers"),
        (["--shots", "200"], "too few photos"),
        (["--classes", "ball,yeti"], "No photo is annotated with yeti"),
        (["--weight", "nan"], "positive numbers"),
        (["--runs", "0"], "from 1 to"),
        (["--recipe", "paper"], "No photo is indexed by the paper recipe"),
    ],
)
def test_bad_settings_get_one_plain_message(drawings, options, message):
    result = limeade("images", "evaluate", "--store", drawings.store.path, *options)
    assert result.exit_code == 1
    assert message in result.stderr
