import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import f1_score

from limeade_core import Library, LimeadeError
from limeade_core.facets import Facet, FacetSettings, learning
from limeade_core.facets.facet import Learnt
from limeade_core.facets.labels import UNLABELLED, labels, truth_of
from simulations.facets import diagram, quality, reliability
from tests.support import TOPICS, limeade, make_library, make_log, make_papers


def library_of(path, papers):
    return make_library(path / "store", papers, make_log(make_papers())[:0])


@pytest.mark.parametrize("recipe", ["paper", "default"])
def test_nothing_that_judges_a_fold_has_seen_its_labels(shared_library, monkeypatch, recipe):
    index, settings = shared_library.index, FacetSettings(recipe=recipe, folds=3)
    honest, given = learning.learn(index, settings), labels(index, settings)
    flipped = given.truth ^ (given.fold == 0)[:, None]
    monkeypatch.setattr(learning, "labels", lambda *_: given._replace(truth=flipped))
    misled = learning.learn(index, settings)
    for part in ("weights", "bias", "threshold"):
        np.testing.assert_array_equal(getattr(honest, part)[0], getattr(misled, part)[0])
    assert not np.allclose(honest.weights[1], misled.weights[1])


def test_the_papers_recipe_is_logistic_regression_on_counts_of_single_words(shared_library):
    index = shared_library.index
    learnt = Learnt(index, learning.learn(index, FacetSettings(recipe="paper", values=["vision"], folds=3)))
    usable, held = learnt.classifiers.usable, learnt.models == 1
    assert [usable[index.vocabulary.column(term)] for term in ("pixel", "depth map", "and")] == [
        True,
        False,
        False,
    ]
    x, y = learnt.features[:, usable].toarray(), truth_of(index, ["vision"])[:, 0]
    assert x.max() > 1 and (x == x.round()).all()
    expected = LogisticRegression().fit(x[~held], y[~held]).predict_proba(x[held])[:, 1]
    facet = Facet(learnt, "vision")
    np.testing.assert_allclose(facet.confidence[held], expected, atol=0.02)
    np.testing.assert_array_equal(facet.predicted, facet.confidence > 0.5)


def test_ridge_agrees_with_scikit_learn(shared_facets):
    x, y = shared_facets.learnt.features, truth_of(shared_facets.index, list(TOPICS)).astype(np.float32)
    weights, bias = learning.ridge(x, y)
    np.testing.assert_allclose(
        x @ weights + bias, Ridge(learning.RIDGE).fit(x.toarray(), y).predict(x), atol=0.005
    )


def test_f1_and_the_reliability_diagram_agree_with_scikit_learn(shared_facets):
    facet, truth = shared_facets["vision"], truth_of(shared_facets.index, ["vision"])[:, 0]
    bins = reliability(shared_facets.learnt).query("value == 'vision'")
    (row,) = quality(bins).itertuples()
    observed, confidence = calibration_curve(truth, facet.confidence, n_bins=10)
    assert row.f1 == pytest.approx(f1_score(truth, facet.predicted)) and row.f1 > 0.7
    np.testing.assert_allclose(diagram(bins)[["observed", "confidence"]].T, [observed, confidence], atol=1e-5)
    assert row.calibration_error == pytest.approx(
        np.average(abs(observed - confidence), weights=bins["items"])
    )


def test_unlabelled_and_later_items_are_predicted_and_a_rare_value_is_named(tmp_path):
    papers = make_papers()
    papers["categories"] = [
        [] if row % 6 == 0 else own + ["rare"] * (row < 4) for row, own in papers.categories.items()
    ]
    library = library_of(tmp_path, papers)
    result = limeade("facets", "--store", library.store.path, "--format", "csv")
    assert set(pd.read_csv(io.StringIO(result.stdout)).value) == set(TOPICS)
    assert "rare (only 3 of the 20 examples needed)" in result.stderr
    assert (library.facets.learnt.models[::6] == UNLABELLED).all()
    assert (
        f1_score(papers.paper_id.str.startswith("security")[::6], library.facets.mask(["security"])[::6])
        > 0.6
    )

    late = pd.DataFrame(
        {"paper_id": ["late"], "title": "Malware", "abstract": "Phishing, fuzzing and a firewall."}
    )
    late.to_csv(tmp_path / "late.csv", index=False)
    library.import_files([tmp_path / "late.csv"])
    assert library.facets.is_stale  # so small a collection starts a new generation
    library.facets.learn()
    assert [value for value, facet in library.facets.now.items() if facet.predicted[-1]] == ["security"]


def test_a_damaged_file_is_learnt_again_and_corrections_survive_it(facets):
    facets.advise("robotics", "drone", -1)
    expected = facets.counts()
    (facets.store.path / "facets.npz").write_bytes(b"PK\x03\x04 cut short")
    reopened = Library.open(facets.store.path).facets
    assert reopened.is_stale and not reopened.now
    reopened.learn()
    assert reopened.counts() == expected == facets.counts()


def test_evaluate_compares_both_recipes_and_leaves_the_store_alone(shared_library):
    store, stamp = shared_library.store, shared_library.store.stamp
    options = ["--store", store.path, "--values", "Vision,security,opera", "--folds", 3, "--format", "json"]
    result = limeade("facets", "evaluate", *options)
    found = {(row["recipe"], row["value"]) for row in json.loads(result.stdout) if 0.5 < row["f1"] <= 1}
    assert found == {(recipe, value) for recipe in ("paper", "default") for value in ("vision", "security")}
    assert "opera (only 0 of" in result.stderr
    assert store.stamp == stamp and not shared_library.facets.learnt


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--values", "opera"], "No category can be learnt"),
        (["--folds", 1], "number of folds"),
        (["--min-examples", 0], "fewest examples"),
        (["--values", "vision", "--others", "unlabelled"], "too few counter-examples"),
        (["--values", ",".join(map(str, range(201)))], "at most 200"),
    ],
)
def test_bad_options_get_a_plain_message(shared_library, options, words):
    result = limeade("facets", "--store", shared_library.store.path, *options)
    assert result.exit_code == 1 and words in result.stderr


def test_a_collection_without_categories_is_refused(tmp_path):
    with pytest.raises(LimeadeError, match="no item here has any"):
        library_of(tmp_path, make_papers(5).drop(columns="categories")).facets.learn()


def test_corrected_categories_make_the_classifiers_stale(library, tmp_path):
    library.facets.learn()
    papers = make_papers()
    papers.assign(categories=papers.categories[::-1].tolist()).to_parquet(tmp_path / "again.parquet")
    library.import_files([tmp_path / "again.parquet"])
    assert library.facets.is_stale
