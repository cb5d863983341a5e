"""An album's indexed photos, read once. Each is known by its row."""

import json
from functools import cached_property
from io import BytesIO

import numpy as np
import pandas as pd
import pyarrow as pa
from PIL import Image, ImageDraw

from limeade_core.errors import LimeadeError
from limeade_core.images import recipes
from limeade_core.images.album import Album, read
from limeade_core.images.sources import Outlines


class Photos:
    def __init__(self, album: Album, recipe: str = "default") -> None:
        shards = [read(shard) for shard in album.shards(recipe)]
        if not shards:
            raise LimeadeError(
                f"No photo is indexed by the {recipe} recipe. "
                f"Run `limeade images import PATH --recipe {recipe}`."
            )
        self.album, self.recipe, self.backbone = album, recipe, album.backbone
        self._table = pa.concat_tables(shards)
        # By id, so that no result depends on the order of import.
        ids, self._places = np.unique(self._table["photo_id"].to_pylist(), return_index=True)
        self.ids = pd.Index(ids)
        self.vectors = np.stack(self._table["vector"].to_numpy()[self._places])
        self._regions = self._table["regions"].to_numpy()[self._places]
        self.counts = np.array([len(flat) for flat in self._regions]) // self.vectors.shape[1]
        catalogue = album.catalogue.loc[self.ids]
        self.names = catalogue["name"].tolist()
        self.annotated = catalogue["outlines"].notna().to_numpy()
        self._outlines = catalogue["outlines"].fillna("{}").tolist()

    def __len__(self) -> int:
        return len(self.ids)

    def row(self, photo_id: str) -> int:
        if photo_id not in self.ids:
            raise LimeadeError(f"No indexed photo has the id {photo_id}.")
        return self.ids.get_loc(photo_id)

    def picture(self, row: int) -> Image.Image:
        return Image.open(BytesIO(self.album.picture(self.ids[row]).read_bytes()))

    def segments(self, row: int) -> np.ndarray:
        return np.asarray(Image.open(BytesIO(self._table["segments"][self._places[row]].as_py())))

    def areas(self, row: int) -> np.ndarray:
        """Each superpixel's share of the photo."""
        segments = self.segments(row)
        return np.bincount(segments.ravel()) / segments.size

    def regions(self, rows: int | slice | np.ndarray) -> np.ndarray:
        """The vectors of these photos' superpixels, photo after photo."""
        flat = np.concatenate(
            list(self._regions[np.atleast_1d(np.arange(len(self))[rows])]), dtype=np.float32
        )
        return flat.reshape(-1, self.vectors.shape[1])

    def outlines(self, row: int) -> Outlines:
        return json.loads(self._outlines[row])

    @cached_property
    def classes(self) -> pd.DataFrame:
        """Whether each photo is annotated with each class."""
        present = [dict.fromkeys(self.outlines(row), True) for row in range(len(self))]
        return pd.DataFrame(present).notna().sort_index(axis=1)

    def showing(self, row: int, name: str) -> np.ndarray:
        """The superpixels that the class's outlines touch."""
        size = self.picture(row).size
        mask = Image.new("L", size)
        for polygon in self.outlines(row)[name]:
            ImageDraw.Draw(mask).polygon((np.reshape(polygon, (-1, 2)) * size).ravel().tolist(), fill=255)
        return np.unique(self.segments(row)[recipes.frame(mask, self.recipe) > 63])
