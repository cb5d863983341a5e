"""A photo classifier that takes advice on superpixels: the paper's update, and the default."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.utils import gen_batches
from sklearn.utils.extmath import randomized_svd, row_norms

from limeade_core.advice import lime
from limeade_core.advice.algorithm import Advice, Instance, take_advice
from limeade_core.advice.pool import unit
from limeade_core.images import backbones, recipes
from limeade_core.images.photos import Photos
from limeade_core.seeds import generator


class Model(NamedTuple):
    weights: np.ndarray
    intercept: float

    def scores(self, features: np.ndarray) -> np.ndarray:
        """Log-odds of the class."""
        return features @ self.weights + self.intercept


class Region(NamedTuple):
    """Algorithm 1's feature j: some superpixels of a photo. With none named, it is the whole photo."""

    photo: int
    superpixels: tuple[int, ...] = ()


class Learner(ABC):
    """Logistic regression on the photos' vectors. Labels and advice are +1 or -1."""

    neighbours: int
    weight: float
    condense: Any = None
    C = 1.0

    def __init__(self, photos: Photos) -> None:
        self.photos = photos
        self.features = self.transform(photos.vectors)

    def transform(self, vectors: np.ndarray) -> np.ndarray:
        return vectors

    @abstractmethod
    def nearest(self, region: Region, a: int, pool: np.ndarray, k: int) -> np.ndarray:
        """The photos of the pool that advice on the region brings in, closest first."""

    def get_instance(self, region: Region, a: int, pool: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Neighbours weigh the same: weighting them by proximity was less accurate."""
        rows = self.nearest(region, a, pool, k)
        return self.features[rows], np.ones(len(rows))

    def fit(
        self,
        labels: Mapping[int, int],
        advice: Iterable[tuple[Region, int]] = (),
        *,
        pool: np.ndarray | None = None,
        neighbours: int | None = None,
        weight: float | None = None,
    ) -> Model:
        """`pool` marks the photos that advice may bring in: by default, all that have no label."""
        pool = self.unlabelled(labels) if pool is None else pool
        return take_advice(
            [Instance(self.features[row], label) for row, label in labels.items()],
            [Advice((region, a), a, weight or self.weight) for region, a in advice],
            get_instance=lambda j: self.get_instance(*j, pool, neighbours or self.neighbours),
            retrain=self.retrain,
            condense=self.condense,
        )

    def retrain(self, X_L: list[Instance]) -> Model:
        X, y, weight = map(np.array, zip(*X_L, strict=True))
        # With so few labels the heavier class would win every photo, so each gets half of the weight.
        for label in (1, -1):
            weight[y == label] *= sum(each.weight for each in X_L) / 2 / weight[y == label].sum()
        # The optimum lies in the span of the rows: a few dimensions give the same model as thousands.
        basis, coordinates = np.linalg.qr(X.T)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            fitted = LogisticRegression(C=self.C).fit(coordinates.T, y, weight)
        return Model(basis @ fitted.coef_[0], fitted.intercept_[0])

    def unlabelled(self, labels: Iterable[int]) -> np.ndarray:
        return ~np.isin(np.arange(len(self.photos)), list(labels))

    def explain(self, model: Model, row: int) -> np.ndarray:
        """What each superpixel does for the photo's score, by the recipe that indexed it."""
        return self.lime(model, row) if self.photos.recipe == "paper" else self.contributions(model, row)

    def contributions(self, model: Model, row: int) -> np.ndarray:
        """The fall in the score when a superpixel is left out of the pooling. It is not LIME."""
        areas, vector = self.photos.areas(row)[:, None], self.photos.vectors[row]
        if len(areas) == 1:
            return np.zeros(1)
        without = (vector - areas * self.photos.regions(row)) / (1 - areas)
        return model.scores(self.features[row]) - model.scores(self.transform(without))

    def lime(self, model: Model, row: int, samples: int = 500) -> np.ndarray:
        keep = lime.draw_masks(self.photos.counts[row], samples, generator("lime", self.photos.ids[row]))
        return lime.lime(lambda kept: self.scores_with_only(model, row, kept), keep)

    def scores_with_only(self, model: Model, row: int, keep: np.ndarray) -> np.ndarray:
        """The backbone sees the photo again for each row of `keep`, with the other superpixels grey."""
        pixels = recipes.frame(self.photos.picture(row), self.photos.recipe)
        pictures = recipes.grey_out(pixels, self.photos.segments(row), keep)
        vectors = recipes.embed(pictures, backbones.load(self.photos.backbone))
        return model.scores(self.transform(vectors))

    def vector(self, region: Region) -> np.ndarray:
        if not region.superpixels:
            return self.photos.vectors[region.photo]
        chosen = list(region.superpixels)
        areas = self.photos.areas(region.photo)[chosen].astype(np.float32)
        return areas @ self.photos.regions(region.photo)[chosen] / areas.sum()


class PaperLearner(Learner):
    """The photos of the nearest superpixels, by Euclidean distance, share the advice's weight equally."""

    neighbours, weight = 50, 0.25

    def __init__(self, photos: Photos, reference: np.ndarray | None = None) -> None:
        super().__init__(photos)
        self._owners = np.repeat(np.arange(len(photos)), photos.counts)
        self._regions = photos.regions(slice(None))
        self._norms = row_norms(self._regions, squared=True)
        self._order = lru_cache(256)(self._by_distance)

    def nearest(self, region: Region, a: int, pool: np.ndarray, k: int) -> np.ndarray:
        rows = self._order(region)
        return rows[pool[rows] & (rows != region.photo)][:k]

    def _by_distance(self, region: Region) -> np.ndarray:
        if not region.superpixels:
            return np.argsort(row_norms(self.photos.vectors - self.vector(region)))
        return self._owners[np.argsort(self._norms - 2 * (self._regions @ self.vector(region)))]


class DefaultLearner(Learner):
    """Advice is one centroid: of its superpixels alone, and of the photos with the most similar ones."""

    neighbours, weight, C = 50, 1.0, 10.0
    REACH_OF_A_THUMB_DOWN = 8
    """Times as many neighbours: what a class is not is far more varied than what it is."""
    OWN_SHARE = 0.15
    """Of the centroid, for the superpixels themselves."""
    THRESHOLD, SLACK = 0.7, 0.1
    """In standard deviations above the mean score. The slack is for each example of the smaller side."""
    DIMENSIONS, REFERENCE_PHOTOS = 256, 400

    def __init__(self, photos: Photos, reference: np.ndarray | None = None) -> None:
        """The centres and the projection are learnt, with no labels, from the `reference` photos."""
        rows = (np.arange(len(photos)) if reference is None else reference)[: self.REFERENCE_PHOTOS]
        self._centre = _root(photos.vectors[rows]).mean(0)
        super().__init__(photos)
        self._reference, sample = self.features[rows], photos.regions(rows)
        self._region_centre = sample.mean(0)
        _, spread, axes = randomized_svd(
            unit(sample - self._region_centre), self.DIMENSIONS, n_iter=1, random_state=0
        )
        self._projection = axes.T / (spread**2 + np.mean(spread**2) + 1e-9) ** 0.25  # half-way to white
        keys = [self._key(photos.regions(batch)) for batch in gen_batches(len(photos), 128)]
        self._starts = np.cumsum(photos.counts) - photos.counts
        self._region_keys, self._photo_keys = np.concatenate(keys), self._key(photos.vectors)
        self._similarity = lru_cache(256)(self._best_match)

    def transform(self, vectors: np.ndarray) -> np.ndarray:
        return unit(_root(vectors) - self._centre)

    def nearest(self, region: Region, a: int, pool: np.ndarray, k: int) -> np.ndarray:
        similarity = self._similarity(region)
        rows = np.flatnonzero(pool & (similarity > 0))
        rows = rows[rows != region.photo]
        k = min(k if a > 0 else k * self.REACH_OF_A_THUMB_DOWN, max(pool.sum() // 4, 1))
        return rows[np.argsort(-similarity[rows], kind="stable")[:k]]

    def get_instance(self, region: Region, a: int, pool: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        found, pi = super().get_instance(region, a, pool, k)
        shares = np.array([self.OWN_SHARE, *pi / pi.sum() * (1 - self.OWN_SHARE)], np.float32)
        return np.vstack([self.transform(self.vector(region)), found]), shares

    def retrain(self, X_L: list[Instance]) -> Model:
        """A few examples rank well but place the threshold badly: one thumb could let every photo in."""
        weights, intercept = super().retrain(X_L)
        slack = self.SLACK * min(Counter(each.y for each in X_L).values())
        spread = (self._reference @ weights).std()  # the features are centred, so the mean is about 0
        return Model(weights, -np.clip(-intercept, *(self.THRESHOLD + np.array([-slack, slack])) * spread))

    def match(self, region: Region, row: int) -> int:
        """The photo's superpixel that is most like the region."""
        return int((self._key(self.photos.regions(row)) @ self._key(self.vector(region))).argmax())

    @staticmethod
    def condense(found: np.ndarray, pi: np.ndarray) -> np.ndarray:
        return pi @ found

    def _key(self, vectors: np.ndarray) -> np.ndarray:
        return unit((vectors - self._region_centre) @ self._projection)

    def _best_match(self, region: Region) -> np.ndarray:
        """For each photo, the cosine of its superpixel that is most like the region."""
        query = self._key(self.vector(region))
        if not region.superpixels:
            return self._photo_keys @ query
        return np.maximum.reduceat(self._region_keys @ query, self._starts)


LEARNERS: dict[str, type[DefaultLearner | PaperLearner]] = {"default": DefaultLearner, "paper": PaperLearner}


def balanced_accuracy(has: np.ndarray, lacks: np.ndarray) -> float:
    """From the scores of photos with and without the class: what as many on each side would give."""
    return float((has > 0).mean() + (lacks <= 0).mean()) / 2


def _root(vectors: np.ndarray) -> np.ndarray:
    """A few channels fire far harder than the rest, and would otherwise decide alone."""
    return np.sign(vectors) * np.sqrt(np.abs(vectors))
