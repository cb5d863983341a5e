"""Superpixels as the interpretable features of any pictures, for `Advisable`."""

from collections.abc import Hashable
from typing import Any, Self

import joblib
import numpy as np
from PIL import Image
from sklearn.metrics.pairwise import cosine_similarity

from limeade_core.advice.spaces import Batch, Space
from limeade_core.errors import LimeadeError
from limeade_core.images import backbones, recipes


class Superpixels(Space):
    """For RGB arrays of bytes. A feature is the number of one of a picture's `segments`.

    `backbone` decides which superpixels of the pool look like a given one.
    """

    def __init__(self, *, backbone: str = backbones.RESNET) -> None:
        self.backbone = backbone

    def fit(self, pool: Batch) -> Self:
        self.pool_ = pool
        self.regions_: list[np.ndarray] = []  # filled on first need: generating instances needs no backbone
        return self

    def segments(self, picture: np.ndarray) -> np.ndarray:
        """The superpixel of each pixel."""
        image = _image(picture)
        found = recipes.segment(recipes.frame(image, "default"), "default")
        return np.asarray(
            Image.fromarray(found.astype(np.uint8)).resize(image.size, Image.Resampling.NEAREST)
        )

    def one(self, instance: Any) -> Batch:
        return np.asarray(instance)[None]

    def parts(self, x: Batch) -> list[Any]:
        return list(range(self.segments(x[0]).max() + 1))

    def mask(self, x: Batch, keep: np.ndarray) -> Batch:
        return recipes.grey_out(x[0], self.segments(x[0]), keep)

    def key(self, j: Any, x: Batch | None) -> Hashable:
        if x is None or j not in self.parts(x):
            raise LimeadeError(f"Pass on= the picture that has the superpixel {j!r}.")
        return joblib.hash(x), int(j)

    def affinity(self, j: Any, x: Batch | None) -> np.ndarray:
        assert x is not None
        self.regions_ = self.regions_ or [self._regions(picture) for picture in self.pool_]
        centre = np.concatenate(self.regions_).mean(0)
        query = self._regions(x[0])[[j]] - centre
        return np.array([cosine_similarity(own - centre, query).max() for own in self.regions_]).clip(0) ** 2

    def _regions(self, picture: np.ndarray) -> np.ndarray:
        return recipes.describe(_image(picture), "default", backbones.load(self.backbone)).regions


def _image(picture: np.ndarray) -> Image.Image:
    if picture.dtype != np.uint8 or picture.shape[2:] != (3,):
        raise LimeadeError("A picture is an array of bytes, of shape (height, width, 3).")
    return Image.fromarray(picture)
