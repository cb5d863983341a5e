"""One linear classifier for each value and fold, and their file."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from uuid import uuid4
from zipfile import BadZipFile
from zlib import crc32

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from limeade_core.facets.labels import UNLABELLED, FacetSettings
from limeade_core.text import tfidf
from limeade_core.text.index import Index

_ARRAYS = ("weights", "bias", "threshold", "fold", "usable")


def counts_of(index: Index) -> sparse.csr_array:
    """The index keeps TF-IDF at unit length; this undoes both."""
    weights = index.tfidf
    lengths = np.repeat(index.arrays["lengths"], np.diff(weights.indptr))
    return tfidf.with_data(weights, np.rint(weights.data * lengths / index.arrays["idf"][weights.indices]))


def features(recipe: str, counts: sparse.csr_array, index: Index) -> sparse.csr_array:
    if recipe == "paper":
        return counts
    return tfidf.weigh(tfidf.with_data(counts, 1 + np.log(counts.data)), index.arrays["idf"])[0]


def data_key(index: Index, items: int) -> int:
    """The same for as long as the index's columns mean the same, and its first items keep their categories."""
    categories = "\n".join(pc.binary_join(index.papers["categories"][:items], "\t").to_pylist())
    return crc32(index.arrays["terms"].tobytes() + index.arrays["idf"].tobytes() + categories.encode())


@dataclass(frozen=True, eq=False)
class Classifiers:
    """Model k never saw fold k, and judges its items. The last model is their mean, and judges all others."""

    settings: FacetSettings
    values: list[str]
    left_out: dict[str, str]
    key: int
    weights: np.ndarray
    """Models by terms by values."""
    bias: np.ndarray
    threshold: np.ndarray
    """The logit above which a value is predicted, by model and value."""
    fold: np.ndarray
    """Of the items that there were when these were learnt."""
    usable: np.ndarray
    """A mask of the terms that the recipe reads."""

    def models(self, items: int) -> np.ndarray:
        """Which model judges each item."""
        return np.pad(self.fold, (0, items - len(self.fold)), constant_values=UNLABELLED)

    def logits(self, features: sparse.csr_array, models: np.ndarray) -> np.ndarray:
        """Items by values."""
        logits = np.empty((len(models), len(self.values)), np.float32, order="F")
        for model in np.unique(models):
            logits[models == model] = features[models == model] @ self.weights[model] + self.bias[model]
        return logits

    def save(self, file: Path) -> None:
        about = json.dumps([asdict(self.settings), self.values, self.left_out, self.key])
        draft = file.with_name(f"{uuid4().hex}.npz")
        try:
            np.savez(draft, about=about, **{name: getattr(self, name) for name in _ARRAYS})
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)

    @classmethod
    def load(cls, file: Path, index: Index) -> "Classifiers | None":
        """None if the file is missing or damaged, or was learnt on other terms or categories."""
        try:
            with np.load(file) as saved:
                settings, values, left_out, key = json.loads(saved["about"].item())
                found = cls(
                    FacetSettings(**settings), values, left_out, key, *map(saved.__getitem__, _ARRAYS)
                )
        except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile):
            return None
        return found if key == data_key(index, len(found.fold)) and len(found.fold) <= len(index) else None
