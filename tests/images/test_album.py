import json
import shutil
import sys

import numpy as np
import pytest
from PIL import ExifTags, Image

from limeade_core import LimeadeError
from limeade_core.images import album as albums
from limeade_core.images import backbones, generated, recipes
from limeade_core.images.photos import Photos
from tests.support import limeade


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "photos").mkdir()
    generated.draw(tmp_path / "photos", 6)
    return tmp_path / "photos"


def edit(folder, change):
    content = json.loads((folder / "instances.json").read_text())
    change(content)
    (folder / "instances.json").write_text(json.dumps(content))


def stored(album):
    (photo_id,) = album.catalogue.index
    with Image.open(album.picture(photo_id)) as picture:
        return np.asarray(picture, int)


def test_unreadable_photos_are_named_and_the_rest_imported(folder, tmp_path):
    (folder / "drawing-000.png").write_text("<html>Not found</html>")
    (folder / "drawing-001.png").write_bytes((folder / "drawing-001.png").read_bytes()[:300])
    (folder / "drawing-002.png").unlink()
    result = limeade("images", "import", folder, "--store", tmp_path / "store", "--backbone", "colours")
    assert result.exit_code == 0
    assert "Skipped drawing-000.png: not a readable photo" in result.stderr
    assert "Skipped drawing-001.png: image file is truncated" in result.stderr
    assert "Skipped drawing-002.png: not found" in result.stderr
    assert "3 added, 0 already there, 3 skipped" in result.stderr
    assert "Indexed 3 photos with colours" in result.stderr


def test_a_copy_is_not_a_second_photo_and_erases_no_annotation(empty, folder, tmp_path):
    assert empty.add(folder)[:2] == (6, 0)
    outlines = empty.catalogue.outlines
    assert empty.add(shutil.copy(folder / "drawing-003.png", tmp_path / "again.PNG"))[:2] == (0, 1)
    assert empty.catalogue.outlines.equals(outlines)


def test_a_folder_brings_all_its_photos_and_a_coco_file_those_it_lists(empty, folder):
    Image.new("RGB", (30, 20), "red").save(folder / "extra.jpg")
    assert empty.add(folder / "instances.json").added == 6
    assert empty.add(folder).added == 1
    assert empty.catalogue.name[empty.catalogue.outlines.isna()].tolist() == ["extra.jpg"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_layout_that_coco_is_published_in(empty, folder, encoding):
    text = (folder / "instances.json").read_text()
    root = folder.with_name("coco")
    (root / "annotations").mkdir(parents=True)
    (root / "annotations/instances_val.json").write_text(text, encoding)
    (folder.rename(root / "val2017") / "instances.json").unlink()
    assert empty.add(root / "annotations/instances_val.json") == (6, 0, [])
    assert empty.catalogue.outlines.notna().all()


def test_a_file_name_as_macos_spells_it(empty, folder):
    (folder / "drawing-000.png").rename(folder / "cafe\u0301.png")
    edit(folder, lambda content: content["images"][0].update(file_name="caf\u00e9.png"))
    assert empty.add(folder / "instances.json") == (6, 0, [])


def test_an_object_with_a_run_length_mask_is_its_box(empty, folder):
    crowd = {"image_id": 0, "category_id": "ball", "segmentation": {"counts": "x"}, "bbox": [0, 0, 24, 18]}
    edit(folder, lambda content: content.update(annotations=[crowd]))
    empty.add(folder)
    empty.index(backbone="colours")
    photos = Photos(empty)
    row = photos.names.index("drawing-000.png")
    assert np.flatnonzero(photos.classes["ball"]).tolist() == [row]
    assert photos.showing(row, "ball").tolist() == [photos.segments(row)[0, 0]]


def test_a_broken_coco_file_is_named(empty, folder):
    edit(folder, lambda content: content["annotations"][0].update(category_id="unknown"))
    with pytest.raises(LimeadeError, match=r"instances\.json is not valid COCO JSON"):
        empty.add(folder / "instances.json")
    assert [name for name, _ in empty.add(folder).skipped] == ["instances.json"]


def test_a_folder_with_no_photo_is_refused(empty, tmp_path):
    with pytest.raises(LimeadeError, match="no readable photo"):
        empty.add(tmp_path)


@pytest.mark.parametrize(
    ("mode", "colour", "suffix", "seen"),
    [
        ("L", 100, "jpg", 100),
        ("I;16", 100 * 256, "png", 100),
        ("CMYK", (0, 0, 0, 155), "jpg", 100),
        ("RGBA", (0, 0, 0, 0), "png", 255),
        ("RGB", (100, 100, 100), "gif", 100),
        ("RGB", (100, 100, 100), "webp", 100),
    ],
)
def test_a_photo_is_read_as_a_viewer_shows_it(empty, tmp_path, mode, colour, suffix, seen):
    Image.new(mode, (900, 300), colour).save(tmp_path / f"photo.{suffix}")
    empty.add(tmp_path)
    assert stored(empty).shape == (149, 448, 3)
    assert abs(stored(empty) - seen).max() <= 2


def test_a_photo_taken_sideways_is_turned_upright(empty, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.new("RGB", (40, 20)).save(tmp_path / "phone.jpg", exif=exif)
    empty.add(tmp_path)
    assert stored(empty).shape == (40, 20, 3)


def test_indexing_resumes_where_it_stopped(empty, folder, monkeypatch):
    def interrupt(task, done, total):
        if done == 5:
            raise KeyboardInterrupt

    monkeypatch.setattr(albums, "SHARD", 2)
    empty.add(folder)
    with pytest.raises(KeyboardInterrupt):
        empty.index(backbone="colours", progress=interrupt)
    assert len(Photos(empty)) == 4
    assert (empty.index(), empty.index()) == (2, 0)
    photos = Photos(empty)
    for row in range(6):
        described = recipes.describe(photos.picture(row), "default", backbones.colour_histograms)
        assert np.allclose(photos.vectors[row], described.vector)
        assert np.array_equal(photos.segments(row), described.segments)


def test_without_the_extra_it_says_what_to_install(empty, folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "skimage", None)
    result = limeade("images", "import", folder, "--store", empty.store.path)
    assert result.exit_code == 1
    assert "pip install scikit-image" in result.stderr


def test_the_papers_recipe_embeds_each_superpixels_box():
    pixels = np.zeros((224, 300, 3), np.uint8)
    pixels[:, :150], pixels[:, 150:], pixels[:, :30] = (250, 0, 0), (0, 0, 250), (0, 250, 0)
    described = recipes.describe(Image.fromarray(pixels), "paper", backbones.colour_histograms)
    red, green, blue = 48, 12, 3
    left, right = described.regions[described.segments[100, [5, -5]]]
    assert (left.argmax(), right.argmax()) == (red, blue)
    assert described.vector[green] == 0  # the centre crop leaves it out


def test_a_convolutional_model_from_a_folder(empty, folder, tmp_path):
    import torch
    from transformers import ResNetConfig, ResNetModel

    torch.manual_seed(0)
    model = ResNetModel(ResNetConfig(embedding_size=8, hidden_sizes=[8, 16], depths=[1, 1])).eval()
    model.save_pretrained(tmp_path / "tiny")
    empty.add(folder)
    assert empty.index(backbone=str(tmp_path / "tiny")) == 6

    photos = Photos(empty)
    pixels = (
        recipes.frame(photos.picture(0), "default") / 255 - backbones.IMAGENET_MEAN
    ) / backbones.IMAGENET_STD
    pooled = model(torch.tensor(pixels[None]).float().permute(0, 3, 1, 2)).pooler_output.detach().ravel()
    assert np.allclose(photos.vectors[0], pooled, atol=1e-4)
    assert np.allclose(photos.areas(0) @ photos.regions(0), pooled, rtol=1e-2, atol=1e-4)

    with pytest.raises(LimeadeError, match="Cannot use"):
        empty.index(backbone=str(folder))
    assert len(Photos(empty)) == 6
