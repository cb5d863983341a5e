import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, dcg_score

from simulations.statistics import UNSURE
from simulations.studies import Results, analysis
from tests.studies.scripted import create, everyone_takes_part, take_part

PAIR = ["baseline", "limeade"]


def long(scores, conditions):
    wide = pd.DataFrame(scores, columns=conditions).rename_axis("participant").reset_index()
    return wide.melt("participant", var_name="condition", value_name="score").assign(measure="m")


def test_the_counts_of_table_2_give_its_p_values():
    baseline = {"trust": 4, "control": 0, "transparent": 3, "intuitive": 12, "not missing": 3}
    rows = [(question, PAIR[person >= votes]) for question, votes in baseline.items() for person in range(21)]
    tests = analysis.binomial_tests(pd.DataFrame(rows, columns=["question", "condition"]), PAIR)
    assert tests.chose_second.tolist() == [17, 21, 18, 9, 18]
    assert tests.p.tolist() == pytest.approx([0.007197, 9.537e-7, 0.001490, 0.6636, 0.001490], rel=1e-3)

    # The paper's family also holds four t-tests. These raw values give the corrected ones that it prints.
    others = pd.DataFrame({"first": "a", "second": "b", "difference": 1, "p": [0.0086, 0.0857, 0.0545, 0.1]})
    corrected, _ = analysis.with_holm(tests, others)
    assert corrected.p_corrected.round(3).tolist() == [0.043, 0, 0.012, 0.664, 0.012]
    assert corrected.preferred.tolist() == ["limeade"] * 3 + [UNSURE, "limeade"]


def test_anova_and_pairs_agree_with_the_textbook():
    rng, conditions = np.random.default_rng(0), list("abcd")
    scores = rng.normal(size=(15, 4)) + rng.normal(size=(15, 1)) * 3 + [0, 0, 0.3, 1]
    residual = scores - scores.mean(0) - scores.mean(1, keepdims=True) + scores.mean()
    f = 15 * scores.mean(0).var(ddof=1) / ((residual**2).sum() / 42)
    (found,) = analysis.anovas(long(scores, conditions), ["m"], conditions).itertuples()
    assert (found.f, found.df, found.df_error, found.p) == pytest.approx((f, 3, 42, stats.f.sf(f, 3, 42)))
    pairs = analysis.with_bonferroni(analysis.paired_tests(long(scores, conditions), ["m"], conditions))
    assert pairs.p_corrected[2] == pytest.approx(6 * stats.ttest_rel(scores[:, 0], scores[:, 3]).pvalue)


def test_identical_answers_show_no_effect():
    scores = long(np.repeat([[0.1], [0.7], [0.3], [0.9]], 2, axis=1), PAIR)
    assert analysis.anovas(scores, ["m"], PAIR).p.tolist() == [1]
    assert analysis.paired_tests(scores, ["m"], PAIR).p.tolist() == [1]


def test_cronbachs_alpha():
    answers = np.array([[1, 2, 1], [3, 3, 4], [5, 4, 4], [2, 4, 3]])
    rows = [(person, "c", 1, "s", item, score) for (person, item), score in np.ndenumerate(answers)]
    found = analysis.reliability(pd.DataFrame(rows, columns=[*analysis.UNIT, "scale", "item", "score"]))
    covariance = np.cov(answers.T)
    assert found.alpha[0] == pytest.approx(1.5 * (1 - covariance.trace() / covariance.sum()))


def test_performance_by_hand():
    said = {"a": [1, 1, 0, 0], "b": [1, 1, 1, 0], "c": [0, 0, 0, 0], "alone": [1, 1, 1, 1]}
    rows = [
        (person, "c", 1, int(person == "alone"), trial, int(trial < 2), agreed, int(agreed == (trial < 2)))
        for person, answers in said.items()
        for trial, agreed in enumerate(answers)
    ]
    decisions = pd.DataFrame(
        rows, columns=[*analysis.UNIT, "batch", "trial", "true_positive", "agreed", "correct"]
    )
    decisions[["seconds", "pointer_on_text", "highlighting", "highlighting_entropy"]] = np.nan
    found = analysis.facet_measures(decisions).pivot(index="measure", columns="participant", values="score")
    expected = {
        "accuracy": [1, 0.75, 0.5, 0.5],
        "normalized accuracy": [1, 0.5, 0, np.nan],
        "precision": [1, 2 / 3, np.nan, 0.5],
        "recall": [1, 1, 0, 1],
        "yes rate": [0.5, 0.75, 0, 1],
    }
    np.testing.assert_allclose(found.loc[list(expected), list(said)], list(expected.values()))

    values = decisions[decisions.trial == 2].assign(value="war").drop(columns="correct")
    (war,) = analysis.accuracy_by_value(decisions, values).itertuples()
    assert (war.decisions, war.included, war.excluded, war.change) == pytest.approx((4, 0.5, 0.75, -1 / 3))


@pytest.mark.parametrize("effect", [0.5, 0])
def test_the_feed_analysis_finds_an_effect_only_if_one_was_planted(library, effect):
    study = create(library, "feed", participants=10)
    everyone_takes_part(study, effect=effect)
    results = Results(study)
    verdict = "limeade" if effect else UNSURE
    assert results.table("preferences").preferred.tolist() == [verdict] * 5
    assert results.table("comparisons").higher.tolist() == [verdict] * 4
    assert ("No difference" in results.headline) == (not effect)

    scores = results.table("measures").set_index(["participant", "condition", "measure"]).score
    for (person, condition), own in results.table("blind-ratings").groupby(["participant", "condition"]):
        assert scores[person, condition, "dcg"] == pytest.approx(dcg_score([own.liked], [-own["rank"]]))
        assert scores[person, condition, "average precision"] == pytest.approx(
            average_precision_score(own.liked, -own["rank"])
        )
        assert scores[person, condition, "term thumbs"] == (condition == "limeade")
        assert scores[person, condition, "paper ratings"] == 0


@pytest.mark.parametrize("effect", [0.35, 0])
def test_the_facet_analysis_finds_an_effect_only_if_one_was_planted(tagged, effect):
    study = create(tagged, "facets", participants=16, batches=4)
    everyone_takes_part(study, effect=effect)
    results = Results(study)
    anova = results.table("anova").set_index("measure")
    found = set(anova.index[anova.p_corrected < 0.05])
    pairs = results.table("comparisons").query("measure == 'accuracy'")
    assert len(anova) == 17
    assert (anova.df["highlighting"], anova.df_error["accuracy"]) == (1, 45)
    if effect:
        assert {"accuracy", "normalized accuracy", "precision", "recall", "understandability"} <= found
        # Agreeing with every item cancels out on a scale that is half reversed.
        assert not {"seconds per item", "pointer on text", "yes rate", "usability"} & found
        assert pairs.higher.tolist() == [each if each == "Conf+Sent" else UNSURE for each in pairs["second"]]
    else:
        assert not found
        assert set(pairs.higher) == {UNSURE}
        assert "No difference" in results.headline


def test_the_too_fast_are_flagged_and_the_unfinished_are_not_analysed(tagged):
    study = create(tagged, "facets", batches=1)
    take_part(study, "P001", seconds=5)
    take_part(study, "P002")
    take_part(study, "P003", until="survey")
    results = Results(study)
    assert results.progress.status.tolist() == ["finished", "finished", "started", "invited"]
    assert results.progress.too_fast.tolist() == [True, False, False, False]
    assert results.progress.code.notna().tolist() == [True, True, False, False]
    assert set(results.table("measures").participant) == {"P001", "P002"}
    assert set(Results(study, drop_fast=True).table("measures").participant) == {"P002"}
    assert results.table("decisions").groupby("finished").size().to_dict() == {False: 10, True: 80}

    values = results.table("values").query("participant == 'P002' and condition == 'Sent' and trial == 1")
    (decision,) = results.table("decisions").merge(values[analysis.DECISION].head(1)).itertuples()
    shares = values.highlighted_seconds / values.highlighted_seconds.sum()
    assert decision.highlighting_entropy == pytest.approx(-(shares * np.log2(shares)).sum())
    assert decision.highlighting == pytest.approx(values.highlighted_seconds.sum() / decision.seconds)
