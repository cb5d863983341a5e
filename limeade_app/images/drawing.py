"""Photos and their superpixels, in forms that a browser draws."""

from base64 import b64encode
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from scipy.ndimage import distance_transform_edt

from limeade_core.images.album import encoded
from limeade_core.images.recipes import scikit_image

THUMBNAIL = 176


@lru_cache(512)
def inline(file: Path, longest: int) -> dict[str, Any]:
    """As a data address, so that a photo has no URL which someone else could fetch."""
    with Image.open(file) as picture:
        picture.thumbnail((longest, longest))
        content = b64encode(encoded(picture, "jpeg", quality=82)).decode()
        return {"src": f"data:image/jpeg;base64,{content}", "width": picture.width, "height": picture.height}


def trace(mask: np.ndarray) -> dict[str, Any]:
    """An SVG path around a superpixel and its innermost point, in hundredths of the width and height."""
    measure, padded, scale = scikit_image().measure, np.pad(mask, 1), 100 / np.array(mask.shape)
    rings = [measure.approximate_polygon(ring, 1.5) for ring in measure.find_contours(padded)]
    points = [" ".join(f"{x:.1f},{y:.1f}" for y, x in (ring - 0.5) * scale) for ring in rings]
    y, x = (np.array(np.unravel_index(distance_transform_edt(padded).argmax(), padded.shape)) - 0.5) * scale
    return {"path": "".join(f"M{ring}Z" for ring in points), "x": x, "y": y}
