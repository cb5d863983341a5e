"""One contract for every ranker, and the closed form against scikit-learn."""

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from limeade_core import FeedSettings
from limeade_core.advice import hybrid, kernel
from limeade_core.advice.algorithm import Advice, Instance, take_advice
from limeade_core.text.recommender import Recommender, Taught
from tests.support import TERMS

RANKERS = ["hybrid", "paper", LogisticRegression(), SVC()]


@pytest.fixture(scope="module")
def index(shared_library):
    return shared_library.index


@pytest.fixture(scope="module")
def ratings(index):
    likes = {index.row_of[f"fairness-{number}"]: 1 for number in range(4)}
    return likes | {index.row_of[f"vision-{number}"]: -1 for number in range(3)}


@pytest.fixture(params=RANKERS, ids=str)
def recommender(request, index):
    return Recommender(index, FeedSettings(ranker=request.param))


def scores(recommender, ratings, *advice):
    return recommender.fit([Taught(ratings, advice)])[0].scores()


def lead(scores, rows):
    """How far these rows stand above the rest."""
    return scores[rows].mean() - np.delete(scores, rows).mean()


def test_the_liked_topic_comes_first(recommender, index, ratings):
    topic = [row for paper_id, row in index.row_of.items() if paper_id.startswith("fairness")]
    assert lead(scores(recommender, ratings), topic) > 0


@pytest.mark.parametrize("label", [1, -1])
def test_a_thumb_moves_its_papers_and_strength_moves_them_further(recommender, index, ratings, label):
    term = "malware" if label > 0 else "hiring"
    rows = index.holders(term).rows
    leads = [lead(scores(recommender, ratings, Advice(term, label, s)), rows) for s in (0, 1, 30)]
    assert label * leads[0] < label * leads[1] <= label * leads[2]


def test_advice_of_no_strength_or_on_no_paper_changes_nothing(recommender, ratings):
    before = scores(recommender, ratings)
    assert scores(recommender, ratings, Advice("malware", 1, 0)) == pytest.approx(before, abs=1e-6)
    assert scores(recommender, ratings, Advice("zebrafish", 1)) == pytest.approx(before, abs=1e-6)


def test_advice_on_no_paper_does_not_disturb_other_advice(recommender, ratings):
    real = Advice("malware", -1)
    both = scores(recommender, ratings, Advice("zebrafish", 1), real)
    assert both == pytest.approx(scores(recommender, ratings, real), abs=1e-6)


def test_a_batch_gives_what_single_fits_give(recommender, index, ratings):
    lessons = [
        Taught(ratings),
        Taught(ratings, [Advice("malware", 1), Advice("drone", -1, 2)]),
        Taught({}, [Advice("malware", 1)]),
        Taught({}),
    ]
    rows = np.arange(0, len(index), 7)
    single = [recommender.fit([lesson])[0].scores(rows) for lesson in lessons]
    assert recommender.score(lessons, rows) == pytest.approx(np.array(single), abs=1e-5)


@pytest.mark.parametrize("direct", [kernel.DIRECT, 0], ids=["direct", "iterative"])
def test_the_closed_form_is_kernel_ridge(index, ratings, monkeypatch, direct):
    monkeypatch.setattr(kernel, "DIRECT", direct)
    pool, advice = index.pool, [Advice("malware", 1, 2.0), Advice("hiring", -1, 0.5)]
    recommender, taught = Recommender(index, FeedSettings()), Taught(ratings, advice)
    marks = np.zeros((len(index), len(advice)))
    for column, (term, label, _) in enumerate(advice):
        marks[index.holders(term).rows, column] = np.sqrt(hybrid.MARK[label])
    features = np.hstack(
        [
            np.sqrt(1 - kernel.TERMS) * (pool.embeddings - pool.mean_embedding) @ pool.whitening,
            np.sqrt(kernel.TERMS) * (pool.roots.toarray() - pool.mean_root),
            marks,
        ]
    )
    rated = features[list(ratings)]
    rated[:, -len(advice) :] = 0
    pseudo = [shares @ features[rows] for rows, shares in (recommender.sources(taught, a.j) for a in advice)]
    labels = np.array([*ratings.values(), 1, -1])
    weights = [1 if label > 0 else hybrid.DISLIKE_WEIGHT for label in ratings.values()] + [2.0, 0.5]
    oracle = KernelRidge().fit(
        np.vstack([rated, *pseudo]), np.where(labels > 0, 1, hybrid.DISLIKE_TARGET), weights
    )
    assert scores(recommender, ratings, *advice) == pytest.approx(oracle.predict(features), abs=1e-5)


def test_many_thumbs_share_the_weight_of_a_few(index, ratings, monkeypatch):
    recommender, terms = Recommender(index, FeedSettings()), TERMS["security"][:5]
    shared = scores(recommender, ratings, *(Advice(term, 1) for term in terms))
    monkeypatch.setattr(hybrid, "FULL_THUMBS", 5)
    assert shared == pytest.approx(
        scores(recommender, ratings, *(Advice(term, 1, 0.8) for term in terms)), abs=1e-6
    )


def test_the_surrogate_follows_the_model(recommender, index, ratings):
    model = recommender.fit([Taught(ratings, [Advice("malware", 1)])])[0]
    assert np.corrcoef(index.tfidf @ recommender.term_weights(model), model.scores())[0, 1] > 0.6


def test_pseudo_instances_share_the_strength_by_proximity():
    taught = take_advice(
        [Instance("rated", 1)],
        [Advice("j", -1, 2.0)],
        get_instance=lambda j: (["near", "far"], np.array([3.0, 1.0])),
        retrain=list,
    )
    assert taught == [("rated", 1, 1), ("near", -1, 1.5), ("far", -1, 0.5)]
