"""The contract that every wrapped estimator keeps, whatever the space and GETINSTANCE."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC, SVR

from limeade_core import LimeadeError
from limeade_core.advice.advisable import Advisable
from limeade_core.advice.fitting import fit_weighted
from limeade_core.images.superpixels import Superpixels
from limeade_core.text.word_space import Words

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

CLASSIFIERS = {
    "logistic regression": LogisticRegression(),
    "svm": SVC(),
    "boosted trees": GradientBoostingClassifier(n_estimators=15),
    "neural network": MLPClassifier((8,), solver="lbfgs", alpha=0.5, max_iter=80),
    "no sample weights": LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.3),
}
every_classifier = pytest.mark.parametrize("estimator", CLASSIFIERS.values(), ids=CLASSIFIERS)
every_way = pytest.mark.parametrize("way", ["sample", "centroid", "generate"])

# Column 0 decides the labels. Column 1 marks a group that the labels never show.
rng = np.random.default_rng(0)
POOL = np.column_stack([rng.normal(size=400), 3.0 * (rng.random(400) < 0.3), rng.normal(size=(400, 2))])
MARKED = POOL[:, 1] > 0
X = POOL[~MARKED][:45]
Y = (X[:, 0] > 0).astype(int)
EXAMPLE = np.array([0.0, 3.0, 0.0, 0.0])

NOISE = ["report", "week", "people", "town", "story", "news"]
TEXTS = {
    topic: [" ".join([*rng.permutation(words)[:2], *rng.permutation(NOISE)[:2]]) for _ in range(20)]
    for topic, words in {
        "sport": ["goal", "match", "team"],
        "money": ["bank", "price", "loan"],
        "chess": ["rook", "pawn", "gambit"],
    }.items()
}


def shift(before, after):
    """How much the marked group's scores rose against the others'."""
    change = after - before
    return change[MARKED].mean() - change[~MARKED].mean()


@every_classifier
@every_way
@pytest.mark.parametrize("action", [1, -1])
def test_advice_moves_the_instances_with_the_feature_and_withdrawal_restores_them(estimator, way, action):
    y = X[:, 0] > 0.75 * action  # so that most of the group starts on the other side
    model = Advisable(estimator, get_instance=way, strength=10).fit(X, y, pool=POOL)
    before = model.scores(POOL)
    moved = action * shift(before, model.advise("x1 high", action, on=EXAMPLE).scores(POOL))
    assert model.score(X, y) > 0.85
    assert np.array_equal(model.withdraw("x1 high").scores(POOL), before)
    if moved <= 0.05 and way == "centroid" and isinstance(estimator, GradientBoostingClassifier):
        pytest.xfail("A documented limit: a tree can set one row apart by any column")
    assert moved > 0.05


@every_classifier
@pytest.mark.parametrize("action", [1, -1])
def test_advice_for_or_against_one_of_three_classes(estimator, action):
    y = np.array(["low", "mid", "top"])[np.digitize(X[:, 0], [-0.4, 0.4])]
    model = Advisable(estimator, strength=20).fit(X, y, pool=POOL)
    before = model.scores(POOL, label="mid")
    model.advise("x1 high", action, label="mid")
    assert action * shift(before, model.scores(POOL, label="mid")) > 0.03
    assert np.array_equal(model.withdraw("x1 high", label="mid").scores(POOL, label="mid"), before)


@pytest.mark.parametrize("estimator", [Ridge(), SVR(), GradientBoostingRegressor(n_estimators=15)], ids=str)
@every_way
def test_advice_reorders_a_ranking(estimator, way):
    model = Advisable(estimator, get_instance=way).fit(X, np.tanh(X[:, 0]), pool=POOL)
    before = rankdata(model.scores(POOL))
    for action in (1, -1):
        after = rankdata(model.advise("x1 high", action, on=EXAMPLE).scores(POOL))
        assert action * shift(before, after) > 20
    assert np.array_equal(rankdata(model.withdraw("x1 high").scores(POOL)), before)


@every_classifier
@pytest.mark.parametrize("method", ["global", "local"])
def test_explanations_name_what_decides(estimator, method):
    model = Advisable(estimator).fit(X, Y, pool=POOL)
    assert model.explain([1.5, 0, 0.1, 0.1], method=method).index[0] == "x0 high"
    assert model.explain([-1.5, 0, 0.1, 0.1], method=method).index[-1] == "x0 low"


@every_classifier
def test_without_advice_it_is_the_estimator(estimator):
    alone = clone(estimator)
    if "random_state" in alone.get_params():
        alone.set_params(random_state=0)
    assert np.array_equal(Advisable(estimator).fit(X, Y).predict(POOL), alone.fit(X, Y).predict(POOL))


def test_later_advice_on_a_feature_replaces_the_earlier():
    once = Advisable(LogisticRegression()).fit(X, Y, pool=POOL).advise("x1 high", -1)
    twice = clone(once).fit(X, Y, pool=POOL).advise("x1 high", 1).advise("x1 high", -1)
    assert np.array_equal(once.scores(POOL), twice.scores(POOL))


def test_instances_near_the_explained_one_weigh_more():
    model = Advisable(LogisticRegression(), k=400).fit(X, Y, pool=POOL)
    (advice,) = model.advise("x1 high", 1, on=[2, 3, 2, 2]).advice_.values()
    alike = (advice.instances > 0.3).all(1)
    assert len(advice.instances) == MARKED.sum()
    assert advice.proximity[alike].min() > 2 * advice.proximity.min()


@every_way
def test_a_text_pipeline_learns_a_topic_from_one_word(way):
    texts = pd.Series(TEXTS["sport"][:6] + TEXTS["money"][:6] + TEXTS["chess"][:2], index=range(50, 64))
    model = Advisable(make_pipeline(TfidfVectorizer(), LogisticRegression()), Words(), get_instance=way)
    model.fit(texts, ["yes"] * 6 + ["no"] * 8, pool=[text for own in TEXTS.values() for text in own])
    assert model.explain("The Goal of the week").index[0] == "goal"
    assert model.explain("nothing known").empty
    assert model.predict(["rook gambit"]) == ["no"]
    assert list(model.advise("Rook", 1).predict(["rook gambit", "bank loan"])) == ["yes", "no"]
    assert model.withdraw("rook").predict(["rook gambit"]) == ["no"]


@every_way
def test_a_frame_with_categories(way):
    frame = pd.DataFrame({"income": POOL[:, 0], "city": np.where(MARKED, "Oslo", "Lima")})
    columns = make_column_transformer((OneHotEncoder(), ["city"]), remainder=StandardScaler())
    model = Advisable(make_pipeline(columns, LogisticRegression()), get_instance=way, strength=10)
    before = model.fit(frame[:40], frame.income[:40] > 0.5, pool=frame).scores(frame)
    example = frame[MARKED].iloc[0]
    assert set(model.explain(example).index) - {"income high", "income low"} == {"city = Oslo"}
    assert shift(before, model.advise("city = Oslo", 1, on=example).scores(frame)) > 0.05


@every_way
def test_pictures_take_advice_on_a_superpixel(way):
    def picture(colour, ground):
        pixels = np.full((48, 64, 3), (ground, 120, ground), np.uint8)
        pixels[12:36, 16:40] = colour
        return pixels

    red, blue, grey = (250, 0, 0), (0, 0, 250), (90, 90, 90)
    pool = np.stack([picture(colour, ground) for colour in (red, blue, grey) for ground in (20, 40)])
    colours = FunctionTransformer(lambda X: (np.asarray(X) > 200).mean((1, 2)) * 10)
    space = Superpixels(backbone="colours")
    model = Advisable(make_pipeline(colours, LogisticRegression()), space, get_instance=way, k=2)
    model.fit(pool[[0, 4]], [1, 0], pool=pool)
    assert (space.segments(pool[0]) == model.explain(pool[0]).index[0])[12:36, 16:40].any()
    square = space.segments(pool[2])[24, 28]
    assert list(model.advise(square, 1, on=pool[2], strength=2).predict(pool[[3, 1]])) == [1, 1]
    assert model.withdraw(square, on=pool[2]).predict(pool[[3]]) == [0]


def test_it_works_in_a_search():
    search = GridSearchCV(Advisable(LogisticRegression()), {"estimator__C": [1e-6, 1]}, cv=3).fit(X, Y)
    assert search.best_params_ == {"estimator__C": 1}
    assert not hasattr(Advisable(SVC()), "predict_proba")


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda model: model.advise("x1 hihg", 1), "Close to it: 'x1 high'"),
        (lambda model: model.advise("x1 high", 0), "action"),
        (lambda model: model.advise("x1 high", 1, strength=np.nan), "strength"),
        (lambda model: model.advise("x1 high", 1, label=7), "one of the classes"),
        (lambda model: model.withdraw("x1 high"), "no advice"),
        (lambda model: model.set_params(get_instance="generate").advise("x1 high", 1), "on="),
        (lambda model: model.explain(EXAMPLE, method="shap"), "method"),
    ],
)
def test_bad_advice_is_refused_and_changes_nothing(act, message):
    model = Advisable(LogisticRegression()).fit(X, Y, pool=POOL)
    before = model.scores(POOL)
    with pytest.raises(LimeadeError, match=message):
        act(model)
    assert np.array_equal(model.scores(POOL), before)
    assert not model.advice_


def test_it_says_what_is_missing():
    with pytest.raises(NotFittedError):
        Advisable(SVC()).advise("x0 high", 1)
    with pytest.raises(LimeadeError, match="Words"):
        Advisable(make_pipeline(TfidfVectorizer(), SVC())).fit(["a cat", "a dog"], [0, 1])


@given(st.lists(st.floats(1e-6, 100), min_size=2, max_size=30), st.integers(0, 99))
def test_resampling_keeps_every_class_and_stays_small(weights, seed):
    rows = np.arange(len(weights))
    model = fit_weighted(KNeighborsClassifier(1), rows[:, None], rows % 2, weights, seed=seed)
    assert list(model.classes_) == [0, 1]
    assert model.n_samples_fit_ <= 20 * len(rows) + 2


def test_resampling_follows_the_weights_through_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), LinearDiscriminantAnalysis())
    assert fit_weighted(pipeline, X, Y, np.where(Y, 3.0, 1.0))[-1].priors_[1] == pytest.approx(
        3 * Y.sum() / (3 * Y.sum() + (1 - Y).sum())
    )
