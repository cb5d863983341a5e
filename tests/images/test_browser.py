from playwright.sync_api import expect

from limeade_core.images import generated
from limeade_core.images.learners import DefaultLearner, Region
from limeade_core.images.lessons import Lesson
from limeade_core.images.photos import Photos


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.click()


def settled(page):
    expect(page.locator('[data-pending="0"] .easel')).to_be_visible()


def choose_class(page, name):
    page.get_by_role("combobox", name="Class").fill(name)
    page.keyboard.press("Enter")
    settled(page)


def expect_scores(page, lesson):
    best = sorted(lesson.scores, reverse=True)[:12]
    expect(page.locator(".gallery .size")).to_have_text([f"{score:.2f}" for score in best])


def test_label_click_a_superpixel_undo_and_reload(page, serve, empty):
    page.goto(f"{serve(empty.store.path).url}/images")
    page.get_by_role("button", name="Try the generated photos").click()
    expect(page.get_by_text(generated.LABEL)).to_be_visible()
    choose_class(page, "ball")

    learner = DefaultLearner(Photos(generated.beside(empty)))
    photos = learner.photos
    listed = sorted(range(len(photos)), key=photos.names.__getitem__)[:12]
    has, lacks = ([row for row in listed if photos.classes["ball"][row] == side] for side in (True, False))
    tile = {row: page.locator(f'.gallery [data-photo="{photos.ids[row]}"]') for row in listed}
    press(tile[has[1]], f"Open {photos.names[has[1]]}")
    press(tile[has[0]], "Shows ball")
    press(tile[lacks[0]], "Shows no ball")
    expect(page.get_by_text("are predicted to show ball")).to_be_visible()
    labelled = Lesson.open(learner, "ball")
    expect_scores(page, labelled)

    # By position, so that the outlines must lie over the right pixels.
    (outline,) = photos.outlines(has[1])["ball"]
    x, y = (sum(outline[start::2]) / len(outline[start::2]) for start in (0, 1))
    box = page.locator(".stage").bounding_box()
    page.mouse.click(box["x"] + x * box["width"], box["y"] + y * box["height"])
    expect(page.get_by_text("Advice for ball brought in")).to_be_visible()
    advised = Lesson.open(learner, "ball")
    (superpixel,) = advised.advice[0][0].superpixels
    assert advised.advice == [(Region(has[1], (superpixel,)), 1)]
    assert superpixel in photos.showing(has[1], "ball")
    expect_scores(page, advised)
    expect(page.locator(".neighbours .match")).to_have_count(6)
    expect(page.locator(".flow")).to_contain_text(f"{advised.change.joined} photo")

    page.reload()
    expect(page.locator('.superpixel[aria-pressed="true"]')).to_have_count(1)
    press(page, "Speaks against")
    page.locator(".superpixel").nth(superpixel).press("Enter")
    expect(page.get_by_text("Advice against ball brought in")).to_be_visible()
    press(page, "Undo")
    press(page, "Undo")
    expect(page.locator(".neighbours")).to_have_count(0)
    expect_scores(page, labelled)
    assert not empty.shards()


def test_upload_photos_and_name_a_class(page, serve, empty, tmp_path):
    empty.index(backbone="colours")
    generated.draw(tmp_path, 4)
    (tmp_path / "broken.png").write_text("no photo")
    page.goto(f"{serve(empty.store.path).url}/images")
    page.locator("input[type=file]").set_input_files(sorted(tmp_path.glob("*.png")))
    expect(page.get_by_role("button", name="Import")).to_be_enabled()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("not a readable photo")).to_be_visible()

    name = "<b>toy</b> *1*"
    choose_class(page, name)
    press(page, f"Shows {name}")
    expect(page.locator(".action")).to_have_text(f"drawing-000.png shows {name}")
    expect(page.locator(".gallery .tile")).to_have_count(4)
    expect(page.get_by_text(generated.LABEL)).to_have_count(0)
