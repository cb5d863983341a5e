"""A store's photos: small copies of them, their annotations, and the shards of their index."""

import json
from dataclasses import dataclass
from hashlib import blake2b
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from filelock import FileLock
from PIL import Image, ImageOps
from threadpoolctl import threadpool_limits

from limeade_core.errors import LimeadeError
from limeade_core.images import backbones, recipes, sources
from limeade_core.progress import Progress, silent
from limeade_core.seeds import digest
from limeade_core.store import Store

LONGEST_SIDE = 448
SHARD = 64
"""Photos indexed between saves: the most that an interruption costs."""


class Imported(NamedTuple):
    added: int
    known: int
    skipped: list[tuple[str, str]]

    @property
    def summary(self) -> str:
        return f"Photos: {self.added:,} added, {self.known:,} already there, {len(self.skipped):,} skipped."


@dataclass(frozen=True)
class Album:
    store: Store

    @property
    def folder(self) -> Path:
        return self.store.path / "photos"

    @property
    def backbone(self) -> str:
        return self.store.get("photo_backbone", backbones.RESNET)

    @property
    def catalogue(self) -> pd.DataFrame:
        """By photo id: its name, and its outlines as JSON, in fractions of its width and height."""
        file = self.folder / "catalogue.parquet"
        return pd.read_parquet(file) if file.exists() else pd.DataFrame(columns=["name", "outlines"])

    def picture(self, photo_id: str) -> Path:
        return self.folder / "pictures" / f"{photo_id}.jpg"

    def shards(self, recipe: str = "default") -> list[Path]:
        return sorted(self._index_folder(recipe).glob("*.arrow"))

    def stamp(self, recipe: str = "default") -> str:
        """Differs whenever the index or the annotations do."""
        files = [*self.shards(recipe), *self.folder.glob("catalogue.parquet")]
        return str(digest(*[(file, file.stat().st_mtime_ns) for file in files]))

    def unindexed(self, recipe: str = "default") -> list[str]:
        done = [photo_id for shard in self.shards(recipe) for photo_id in read(shard)["photo_id"].to_pylist()]
        return list(self.catalogue.index.difference(done, sort=False))

    def add(self, path: str | Path, *, progress: Progress = silent) -> Imported:
        """A photo's id comes from its content, so that a copy of it is never a second photo."""
        found = sources.find(Path(path), outside=self.store.path)
        self.picture("").parent.mkdir(parents=True, exist_ok=True)
        rows: dict[str, dict[str, Any]] = {}
        for done, source in enumerate(found.sources, 1):
            try:
                photo_id, outlines = self._copy(source)
            except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
                unknown = isinstance(error, Image.UnidentifiedImageError)
                found.skipped.append((source.path.name, "not a readable photo" if unknown else str(error)))
            else:
                row = rows.setdefault(photo_id, {"name": source.path.name, "outlines": None})
                if outlines is not None:
                    row["outlines"] = json.dumps(json.loads(row["outlines"] or "{}") | outlines)
            progress("Reading photos", done, len(found.sources))
        if not rows:
            reasons = "".join(f" {name}: {reason}." for name, reason in found.skipped[:3])
            raise LimeadeError(f"Found no readable photo.{reasons}")
        with FileLock(self.folder / "catalogue.lock"):
            old = self.catalogue
            merged = pd.DataFrame.from_dict(rows, orient="index").combine_first(old).sort_index()
            _write(self.folder / "catalogue.parquet", merged.astype("str").to_parquet())
        return Imported(len(merged) - len(old), len(rows) + len(old) - len(merged), found.skipped)

    def index(
        self, recipe: str = "default", *, backbone: str | None = None, progress: Progress = silent
    ) -> int:
        """Index the photos that this recipe and backbone have not yet, and count them."""
        if recipe not in recipes.RECIPES:
            raise LimeadeError(f"The recipe is one of {', '.join(recipes.RECIPES)}, not {recipe}.")
        recipes.scikit_image()  # before a backbone is downloaded
        if backbone:
            backbone = str(Path(backbone).resolve()) if Path(backbone).is_dir() else backbone
            backbones.load(backbone)  # before it is recorded, so that a wrong name changes nothing
            self.store.set("photo_backbone", backbone)
        folder, name = self._index_folder(recipe), self.backbone
        folder.mkdir(parents=True, exist_ok=True)
        # NumPy's idle threads would spin, and halve the speed of torch's.
        with FileLock(folder / "lock"), threadpool_limits(1, "blas"):
            waiting, rows = self.unindexed(recipe), []
            for done, photo_id in enumerate(waiting, 1):
                with Image.open(self.picture(photo_id)) as picture:
                    rows.append(_row(photo_id, recipes.describe(picture, recipe, backbones.load(name))))
                if len(rows) == (SHARD if recipe == "default" else 4) or done == len(waiting):
                    table, sink = pa.Table.from_pylist(rows), BytesIO()
                    with pa.ipc.new_file(sink, table.schema) as writer:
                        writer.write(table)
                    _write(folder / f"{photo_id}.arrow", sink.getvalue())
                    rows = []
                progress("Indexing photos", done, len(waiting))
        return len(waiting)

    def _index_folder(self, recipe: str) -> Path:
        return self.folder / f"{recipe}-{digest(self.backbone):x}"

    def _copy(self, source: sources.Source) -> tuple[str, sources.Outlines | None]:
        content = source.path.read_bytes()
        photo_id = blake2b(content, digest_size=8).hexdigest()
        picture: Image.Image = Image.open(BytesIO(content))
        # Outlines drawn on the pixels as stored must not have the photo turned under them.
        if picture.size != source.size:
            picture = ImageOps.exif_transpose(picture)
        size = source.size or picture.size
        if not self.picture(photo_id).exists():
            picture = _as_rgb(picture)
            picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            _write(self.picture(photo_id), encoded(picture, "jpeg", quality=92))
        if source.outlines is None:
            return photo_id, None
        return photo_id, {
            name: [(np.reshape(polygon, (-1, 2)) / size).round(4).ravel().tolist() for polygon in polygons]
            for name, polygons in source.outlines.items()
        }


def read(shard: Path) -> pa.Table:
    return pa.ipc.open_file(pa.memory_map(str(shard))).read_all()


def _as_rgb(picture: Image.Image) -> Image.Image:
    """As a viewer shows it. Pillow alone would clip 16-bit greys, and reveal what is transparent."""
    if picture.mode.startswith("I;16"):
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert("RGB")


def _row(photo_id: str, described: recipes.Described) -> dict[str, Any]:
    return {
        "photo_id": photo_id,
        "segments": encoded(Image.fromarray(described.segments.astype(np.uint8)), "png"),
        "vector": described.vector,
        "regions": described.regions.astype(np.float16).ravel(),
    }


def encoded(picture: Image.Image, kind: str, **options: Any) -> bytes:
    buffer = BytesIO()
    picture.save(buffer, kind, **options)
    return buffer.getvalue()


def _write(file: Path, content: bytes) -> None:
    """A kill leaves the old file or the new, never a part."""
    draft = file.with_suffix(".new")
    draft.write_bytes(content)
    draft.replace(file)
