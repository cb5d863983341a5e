import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from statsmodels.stats.multitest import multipletests

from simulations.metrics import measure
from simulations.statistics import UNSURE, estimate, holm, verdict


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), max_size=30), st.integers(1, 12))
def test_measures_equal_scikit_learns_ties_included(rest, k):
    scores, liked = map(np.array, zip((2, True), (3, False), *rest, strict=True))
    assert {name: value[0] for name, value in measure(scores[None], liked[None], k).items()} == pytest.approx(
        {
            "ndcg": metrics.ndcg_score([liked], [scores]),
            "ndcg_at_k": metrics.ndcg_score([liked], [scores], k=k),
            "dcg": metrics.dcg_score([liked], [scores]),
            "average_precision": metrics.average_precision_score(liked, scores),
            "auc": metrics.roc_auc_score(liked, scores),
            "chance": metrics.ndcg_score([liked], [0 * scores]),
        }
    )


def test_the_estimate_is_a_paired_t_test():
    first, second = np.random.default_rng(0).normal(size=(2, 12))
    found, expected = estimate(first - second), stats.ttest_rel(first, second)
    assert (found.low, found.high, found.p) == pytest.approx(
        (*expected.confidence_interval(), expected.pvalue)
    )


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_holm_equals_statsmodels(p):
    assert holm([*p, np.nan])[:-1] == pytest.approx(multipletests(p, method="holm")[1])


@pytest.mark.parametrize("differences", [[], [0.1], [0.1, 0.1], [0, 0, 0, 0]])
def test_too_little_evidence_cannot_tell(differences):
    found = estimate(differences)
    assert verdict(found.mean, found.p) == UNSURE
