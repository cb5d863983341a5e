"""Networks that turn pictures into feature maps."""

import os
from collections.abc import Callable
from functools import cache

import numpy as np

from limeade_core.errors import LimeadeError

RESNET = "microsoft/resnet-50"
COLOURS = "colours"
SIDE = 224
IMAGENET_MEAN, IMAGENET_STD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)

Backbone = Callable[[np.ndarray], np.ndarray]
"""From bytes of shape (pictures, SIDE, SIDE, 3) to features of shape (pictures, rows, columns, channels)."""


@cache
def load(name: str) -> Backbone:
    """`colours`, which needs no download, or a convolutional model's name or folder for transformers."""
    if name == COLOURS:
        return colour_histograms
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # spinning is five times slower on a busy machine
    import torch
    from transformers import AutoModel, logging

    logging.set_verbosity_error()  # it would list the classifier's head, which we leave out
    logging.disable_progress_bar()
    device = "cuda" if torch.cuda.is_available() else "cpu"

    def feature_maps(pictures: np.ndarray) -> np.ndarray:
        pixels = (pictures / np.float32(255) - IMAGENET_MEAN) / IMAGENET_STD
        with torch.inference_mode():
            maps = model(torch.from_numpy(pixels).permute(0, 3, 1, 2).to(device)).last_hidden_state
        return maps.permute(0, 2, 3, 1).cpu().numpy()

    try:
        model = AutoModel.from_pretrained(name).eval().to(device, memory_format=torch.channels_last)
        feature_maps(np.zeros((1, SIDE, SIDE, 3), np.uint8))
    except (OSError, ValueError, RuntimeError) as error:
        raise LimeadeError(f"Cannot use {name} as a convolutional backbone: {error}") from error
    return feature_maps


def colour_histograms(pictures: np.ndarray) -> np.ndarray:
    """How much of each 16-pixel cell has each of 64 colours."""
    colours = (pictures >> 6) @ np.array([16, 4, 1])
    band = np.arange(SIDE) // 16
    cells = band[:, None] * (SIDE // 16) + band
    counts = [np.bincount((cells * 64 + own).ravel(), minlength=(cells.max() + 1) * 64) for own in colours]
    return np.array(counts, np.float32).reshape(len(pictures), SIDE // 16, SIDE // 16, 64) / 16
