import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.linear_model import LogisticRegression

from limeade_app.images.easel import Easel
from limeade_core import LimeadeError
from limeade_core.images.learners import DefaultLearner, PaperLearner, Region
from limeade_core.images.lessons import Lesson, taught
from limeade_core.images.photos import Photos
from limeade_core.store import events
from tests.support import limeade


def sides(photos):
    return np.flatnonzero(photos.classes["ball"]), np.flatnonzero(~photos.classes["ball"])


def on_the_ball(photos, row):
    red = 48
    return int(photos.regions(row)[:, red].argmax())


@pytest.fixture
def lesson(learner):
    has, lacks = sides(learner.photos)
    return (
        Lesson.open(learner, "ball")
        .label(learner.photos.ids[has[0]], 1)
        .label(learner.photos.ids[lacks[0]], -1)
    )


@pytest.mark.parametrize("action", [1, -1])
def test_a_thumb_moves_the_photos_with_such_a_superpixel(lesson, action):
    photos = lesson.learner.photos
    has, lacks = sides(photos)
    advised = lesson.advise(photos.ids[has[1]], on_the_ball(photos, has[1]), action)
    moved = advised.scores - lesson.scores
    assert action * (moved[has].mean() - moved[lacks].mean()) > 0.02
    closest = advised.neighbours(*advised.advice[0])[:10]
    assert np.isin(closest, has[2:]).all()
    assert advised.learner.match(advised.advice[0][0], closest[0]) in photos.showing(closest[0], "ball")


@pytest.mark.parametrize("action", [1, -1])
def test_a_lone_thumb_lets_in_neither_every_photo_nor_none(lesson, action):
    for superpixel in range(0, 20, 4):
        scores = lesson.learner.fit(lesson.labels, [(Region(9, (superpixel,)), action)]).scores
        assert 0.1 < (scores(lesson.learner.features) > 0).mean() < 0.5


def test_enough_labels_teach_a_class_that_most_photos_show(learner):
    has = (learner.photos.classes["ball"] | learner.photos.classes["kite"]).to_numpy()
    model = learner.fit(dict(enumerate(np.where(has, 1, -1)[:100])))
    assert has.mean() > 0.55
    assert ((model.scores(learner.features) > 0) == has)[100:].mean() > 0.9


def test_advice_is_an_event_that_can_be_undone_redone_and_withdrawn(lesson):
    photos = lesson.learner.photos
    photo_id, store = photos.ids[sides(photos)[0][1]], photos.album.store
    lesson.advise(photo_id, 3, 1, event_id="click")
    advised = lesson.advise(photo_id, 3, 1, event_id="click")
    assert [event.kind for event in events.of_feed(store, "ball", scope="photo")] == [
        "rating",
        "rating",
        "advice",
    ]
    assert taught(store) == ["ball"]
    assert not events.by_feed(store)

    assert np.array_equal(Lesson.open(DefaultLearner(Photos(photos.album)), "ball").scores, advised.scores)
    undone = advised.undo()
    assert np.array_equal(undone.scores, lesson.scores)
    assert np.array_equal(undone.redo().scores, advised.scores)
    assert np.array_equal(advised.advise(photo_id, 3, 0).scores, lesson.scores)


def test_the_change_counts_only_photos_that_were_not_taught(lesson):
    photos = lesson.learner.photos
    has, lacks = sides(photos)
    advised = lesson.advise(photos.ids[has[1]], on_the_ball(photos, has[1]), 1)
    others = np.setdiff1d(np.arange(len(photos)), [*has[:2], lacks[0]])
    was, now, change = lesson.scores > 0.5, advised.scores > 0.5, advised.change
    assert lesson.change is None
    assert (change.joined, change.left) == ((now & ~was)[others].sum(), (was & ~now)[others].sum())
    assert change.accuracy[1] == pytest.approx((now[has[2:]].mean() + 1 - now[lacks[1:]].mean()) / 2)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda lesson, photo: lesson.label("nothing", 1), "No indexed photo"),
        (lambda lesson, photo: lesson.label(photo, 2), "A label is"),
        (lambda lesson, photo: lesson.advise(photo, 99, 1), "no superpixel 99"),
        (lambda lesson, photo: Lesson.open(lesson.learner, " "), "name"),
    ],
)
def test_a_bad_action_is_refused_and_not_stored(lesson, act, message):
    with pytest.raises(LimeadeError, match=message):
        act(lesson, lesson.learner.photos.ids[0])
    assert len(Lesson.open(lesson.learner, "ball").log) == 2


def test_both_explanations_point_at_the_object(learner):
    photos = learner.photos
    has, lacks = sides(photos)
    model = learner.fit(dict.fromkeys(has[:30], 1) | dict.fromkeys(lacks[:30], -1))
    for sizes in (learner.contributions(model, has[40]), learner.lime(model, has[40], samples=100)):
        assert sizes.argmax() in photos.showing(has[40], "ball")


def test_the_papers_update_is_logistic_regression_on_the_nearest_superpixels_photos(drawings):
    photos = Photos(drawings)
    owners, regions = np.repeat(np.arange(len(photos)), photos.counts), photos.regions(slice(None))
    advice, rows = [], [0, 1]
    for row, a in zip(sides(photos)[0][5:7], (1, -1), strict=True):
        advice.append((Region(row, (on_the_ball(photos, row),)), a))
        nearest = owners[
            np.linalg.norm(regions - photos.regions(row)[on_the_ball(photos, row)], axis=1).argsort()
        ]
        rows += nearest[~np.isin(nearest, [0, 1, row])][:5].tolist()
    oracle = LogisticRegression().fit(
        photos.vectors[rows], [1, -1, *[1] * 5, *[-1] * 5], [1, 1, *[0.05] * 10]
    )
    model = PaperLearner(photos).fit({0: 1, 1: -1}, advice, neighbours=5)
    assert np.allclose(model.scores(photos.vectors), oracle.decision_function(photos.vectors), atol=0.02)


def test_predictions_from_the_command_line(lesson):
    store = lesson.learner.photos.album.store.path
    result = limeade("images", "predict", "ball", "--store", store, "--format", "csv")
    table = pd.read_csv(io.StringIO(result.stdout))
    assert np.allclose(table.score, np.sort(lesson.scores)[::-1], atol=1e-4)
    assert "Generated photos" in result.stderr
    assert "Label a photo with kite" in limeade("images", "predict", "kite", "--store", store).stderr


@pytest.mark.parametrize("count", [1, 2])
def test_the_page_copes_with_very_few_plain_photos(empty, tmp_path, count):
    for colour in ["red", "blue"][:count]:
        Image.new("RGB", (3, 1), colour).save(tmp_path / f"{colour}.png")
    empty.add(tmp_path)
    empty.index(backbone="colours")
    lesson = Lesson.open(DefaultLearner(Photos(empty)), "red")
    ids = lesson.learner.photos.ids
    view = Easel().view(lesson.advise(ids[0], 0, 1).label(ids[-1], -1).advise(ids[0], 1, 1))
    assert [piece["count"] for piece in view["opened"]["neighbours"]] == [0]
    assert all(0 < photo["score"] < 1 for photo in view["gallery"])


def test_a_click_meant_for_another_class_teaches_nothing(lesson):
    easel = Easel()
    easel.act(lesson, [{"id": "late", "do": "undo", "name": "kite"}])
    assert "kite" in easel.error
    assert len(Lesson.open(lesson.learner, "ball").log) == 2
