"""Two ways from a picture to its superpixels and their vectors: the paper's, and one forward pass."""

from types import ModuleType
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps
from scipy.ndimage import find_objects

from limeade_core.errors import LimeadeError
from limeade_core.images.backbones import SIDE, Backbone

RECIPES = ("default", "paper")


class Described(NamedTuple):
    segments: np.ndarray
    """The superpixel of each pixel, from 0."""
    vector: np.ndarray
    regions: np.ndarray
    """A vector for each superpixel."""


def frame(picture: Image.Image, recipe: str) -> np.ndarray:
    """What the backbone sees: the paper's centre crop, or all of the picture, squeezed into the square."""
    size = (SIDE, SIDE)
    return np.asarray(ImageOps.fit(picture, size) if recipe == "paper" else picture.resize(size))


def scikit_image() -> ModuleType:
    try:
        import skimage
    except ImportError as error:
        raise LimeadeError("Superpixels need another package: pip install scikit-image") from error
    return skimage


def segment(pixels: np.ndarray, recipe: str) -> np.ndarray:
    methods = scikit_image().segmentation
    if recipe == "paper":
        return methods.quickshift(pixels, kernel_size=4, max_dist=200, ratio=0.2)
    # Superpixels are far coarser than pixels, so half the resolution finds them in a quarter of the time.
    half = np.asarray(Image.fromarray(pixels).reduce(2), np.float32)
    return methods.slic(half, n_segments=25, compactness=20, start_label=0).repeat(2, 0).repeat(2, 1)


def describe(picture: Image.Image, recipe: str, backbone: Backbone) -> Described:
    pixels = frame(picture, recipe)
    return (_embed_crops if recipe == "paper" else _pool_feature_map)(
        pixels, segment(pixels, recipe), backbone
    )


def grey_out(pixels: np.ndarray, segments: np.ndarray, keep: np.ndarray) -> np.ndarray:
    """For each row of `keep`, the picture with only those superpixels."""
    return np.where(keep[:, segments, None], pixels, np.uint8(128))


def embed(pictures: np.ndarray, backbone: Backbone) -> np.ndarray:
    batches = [backbone(pictures[start : start + 4]) for start in range(0, len(pictures), 4)]
    return np.concatenate([maps.mean((1, 2)) for maps in batches])


def _embed_crops(pixels: np.ndarray, segments: np.ndarray, backbone: Backbone) -> Described:
    crops = [Image.fromarray(pixels[box]).resize((SIDE, SIDE)) for box in find_objects(segments + 1)]
    vectors = embed(np.stack([pixels, *map(np.asarray, crops)]), backbone)
    return Described(segments, vectors[0], vectors[1:])


def _pool_feature_map(pixels: np.ndarray, segments: np.ndarray, backbone: Backbone) -> Described:
    """The photo's vector is the mean of its superpixels' vectors, weighted by their area."""
    (features,) = backbone(pixels[None])
    rows, columns, channels = features.shape
    cells = (np.arange(SIDE) * rows // SIDE)[:, None] * columns + np.arange(SIDE) * columns // SIDE
    overlap = np.zeros((segments.max() + 1, rows * columns), np.float32)
    np.add.at(overlap, (segments, cells), np.float32(1))
    sums = overlap @ features.reshape(-1, channels)
    return Described(segments, sums.sum(0) / SIDE**2, sums / overlap.sum(1, keepdims=True))
