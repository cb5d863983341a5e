"""Drawn pictures of toys on grass, sand and water, for a first look with no download."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageDraw

from limeade_core.images.album import Album
from limeade_core.images.backbones import COLOURS
from limeade_core.progress import Progress, silent
from limeade_core.store import Store

LABEL = "Generated photos: these are drawings, told apart by their colours alone."
FOLDER = "generated-photos"
WIDTH, HEIGHT = 240, 180
SKY = (150, 205, 240)
GROUNDS = [(85, 160, 85), (220, 200, 150), (45, 110, 170)]
TOYS = {
    "ball": ((220, 40, 45), [(np.cos(turn), np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, 24)]),
    "kite": ((245, 215, 40), [(0, -1.2), (0.9, -0.3), (0, 1.3), (-0.9, -0.3)]),
    "tent": ((150, 45, 165), [(0, -1), (1.3, 0.9), (-1.3, 0.9)]),
    "crate": ((150, 90, 35), [(-0.9, -0.8), (0.9, -0.8), (0.9, 0.8), (-0.9, 0.8)]),
}


def holds(album: Album) -> bool:
    return album.store.get("generated_photos", False)


def beside(own: Album) -> Album | None:
    """The drawings, once they are built."""
    album = Album(Store(own.store.path / FOLDER))
    return album if album.store.file.exists() and album.shards() and not album.unindexed() else None


def build(own: Album, *, count: int = 200, progress: Progress = silent) -> Album:
    """In a store of their own, so that neither the drawings nor advice on them mix with a user's."""
    album = Album(Store.open(own.store.path / FOLDER))
    album.store.set("generated_photos", True)
    with TemporaryDirectory() as folder:
        draw(Path(folder), count)
        album.add(folder)
    album.index(backbone=COLOURS, progress=progress)
    return album


def draw(folder: Path, count: int) -> None:
    """Write a COCO-format set."""
    rng, images, annotations = np.random.default_rng(0), [], []
    for number in range(count):
        picture = Image.new("RGB", (WIDTH, HEIGHT), SKY)
        pen = ImageDraw.Draw(picture)
        left, right = rng.uniform(110, 160, 2)
        pen.polygon([0, left, WIDTH, right, WIDTH, HEIGHT, 0, HEIGHT], tuple(rng.choice(GROUNDS)))
        for place, toy in enumerate(rng.permutation(list(TOYS))[: rng.integers(1, 3)]):
            colour, shape = TOYS[toy]
            centre = rng.uniform((55, 60), (65, 120)) + np.array([120 * ((place + number) % 2), 0])
            outline = (centre + np.array(shape) * rng.uniform(36, 50)).ravel().tolist()
            pen.polygon(outline, colour)
            annotations.append({"image_id": number, "category_id": toy, "segmentation": [outline]})
        images.append({"id": number, "file_name": f"drawing-{number:03}.png"})
        picture.save(folder / f"drawing-{number:03}.png")
    categories = [{"id": toy, "name": toy} for toy in TOYS]
    content = {"images": images, "annotations": annotations, "categories": categories}
    (folder / "instances.json").write_text(json.dumps(content))
