"""Finding photos, and what COCO-format files say of them."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from limeade_core.errors import LimeadeError

SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".avif", ".heic"}

Outlines = dict[str, list[list[float]]]
"""Polygons by class, each as x, y, x, y..."""


@dataclass
class Source:
    path: Path
    outlines: Outlines | None = None
    """In pixels. None where nobody has said what the photo shows."""
    size: tuple[int, int] | None = None


@dataclass
class Found:
    sources: list[Source] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """A file's name and what is wrong with it."""


def find(path: Path, *, outside: Path) -> Found:
    """Every photo in a folder, with what COCO files there say of it; or those that one COCO file lists."""
    path = path.expanduser().resolve()
    if not path.exists():
        raise LimeadeError(f"There is no file or folder {path}.")
    if path.is_file() and path.suffix.lower() in SUFFIXES:
        return Found([Source(path)])
    root = path if path.is_dir() else path.parents[path.parent.name == "annotations"]
    files = sorted(file for file in root.rglob("[!.]*") if not file.is_relative_to(outside))
    photos = [file for file in files if file.suffix.lower() in SUFFIXES]
    found, listed = Found(), False
    for file in [path] if path.is_file() else [file for file in files if file.suffix.lower() == ".json"]:
        try:
            content = json.loads(file.read_bytes())
            if isinstance(content, dict) and "images" in content and "categories" in content:
                _add_coco(content, file.parent, photos, found)
                listed = True
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            found.skipped.append((file.name, f"not valid COCO JSON ({type(error).__name__}: {error})"))
    if not listed and path.is_file():
        reason = found.skipped[0][1] if found.skipped else "not a photo or a COCO file"
        raise LimeadeError(f"{path.name} is {reason}.")
    if path.is_dir():
        described = {source.path for source in found.sources}
        found.sources += [Source(photo) for photo in photos if photo not in described]
    return found


def _add_coco(content: dict[str, Any], folder: Path, photos: list[Path], found: Found) -> None:
    classes = {category["id"]: str(category["name"]).strip() for category in content["categories"]}
    outlines: dict[Any, Outlines] = defaultdict(dict)
    for annotation in content.get("annotations", []):
        own = outlines[annotation["image_id"]]
        own.setdefault(classes[annotation["category_id"]], []).extend(_polygons(annotation))
    by_name = defaultdict(list)
    for photo in photos:
        by_name[normalize("NFC", photo.name)].append(photo)  # macOS spells accents otherwise
    for image in content["images"]:
        name = Path(image["file_name"].replace("\\", "/"))
        namesakes = by_name[normalize("NFC", name.name)]
        matches = [photo for photo in namesakes if photo in (folder / name, folder / "images" / name)]
        matches = matches or [photo for photo in namesakes if photo.parts[-len(name.parts) :] == name.parts]
        matches = matches or namesakes
        if len(matches) != 1:
            reason = "its annotations fit several files of this name" if matches else "not found"
            found.skipped.append((str(name), reason))
            continue
        size = (int(image["width"]), int(image["height"])) if image.get("width") else None
        shown = outlines[image["id"]] if "annotations" in content else None
        found.sources.append(Source(matches[0], shown, size))


def _polygons(annotation: dict[str, Any]) -> list[list[float]]:
    """An object with a run-length mask, or with none, is taken as its box."""
    polygons = annotation.get("segmentation")
    if not (isinstance(polygons, list) and polygons):
        x, y, width, height = map(float, annotation["bbox"])
        polygons = [[x, y, x + width, y, x + width, y + height, x, y + height]]
    points = [np.asarray_chkfinite(polygon, float).reshape(-1, 2) for polygon in polygons]
    return [own.ravel().tolist() for own in points if len(own) > 1]
