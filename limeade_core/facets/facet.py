"""One value's predictions at one moment of its log."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from limeade_core.advice.algorithm import Advice, Instance, take_advice
from limeade_core.errors import LimeadeError
from limeade_core.facets import highlights
from limeade_core.facets.classifiers import Classifiers, counts_of, features
from limeade_core.facets.highlights import METHODS, Sentences
from limeade_core.store.events import Event
from limeade_core.store.history import State, fold
from limeade_core.text.index import Index
from limeade_core.text.recommender import Taught

MARGIN = 0.5  # in logits: how far past its threshold, or past no evidence, a correction asks to go
INERTIA = 3.0  # the ridge that holds the classifier to what it learnt, in ratings
TERM_WEIGHT = 300.0  # of a term's pseudo-instance, in ratings: enough for the advice to be met


@dataclass(frozen=True, eq=False)
class Learnt:
    """Classifiers applied to an index, which may hold items that came after them."""

    index: Index
    classifiers: Classifiers

    @cached_property
    def features(self) -> sparse.csr_array:
        return self.features_of(counts_of(self.index))

    @cached_property
    def models(self) -> np.ndarray:
        return self.classifiers.models(len(self.index))

    @cached_property
    def logits(self) -> np.ndarray:
        return self.classifiers.logits(self.features, self.models)

    def features_of(self, counts: sparse.csr_array) -> sparse.csr_array:
        return features(self.classifiers.settings.recipe, counts, self.index)


class Shortfall(NamedTuple):
    """An instance of length 1, and how far its logit has to move towards its label."""

    vector: sparse.csr_array
    gap: float


class Change(NamedTuple):
    joined: np.ndarray
    left: np.ndarray
    terms: list[tuple[str, float, float]]
    """The terms whose weight moved most, each with its weight before and after."""


@dataclass(frozen=True, eq=False)
class Facet:
    learnt: Learnt
    value: str
    log: Sequence[Event] = ()

    @cached_property
    def column(self) -> int:
        return self.learnt.classifiers.values.index(self.value)

    @cached_property
    def state(self) -> State:
        return fold(self.log, term_key=self.learnt.index.vocabulary.key)

    @cached_property
    def taught(self) -> Taught:
        return Taught.of(self.state, self.learnt.index)

    @cached_property
    def correction(self) -> np.ndarray:
        """What Algorithm 1 adds to the weights of every fold's model."""
        against = {term: label for term, label, _ in self.taught.advice}
        return take_advice(
            [Instance(self._rated(row, label), label) for row, label in self.taught.ratings.items()],
            [Advice(term, label, TERM_WEIGHT * strength) for term, label, strength in self.taught.advice],
            get_instance=lambda term: self._term_alone(term, against[term]),
            retrain=self._retrain,
        )

    @cached_property
    def logits(self) -> np.ndarray:
        learnt = self.learnt.logits[:, self.column]
        return learnt + self.learnt.features @ self.correction if self.state.actions else learnt

    @cached_property
    def confidence(self) -> np.ndarray:
        return expit(self.logits)

    @cached_property
    def thresholds(self) -> np.ndarray:
        """For each item, as a logit."""
        return self.learnt.classifiers.threshold[self.learnt.models, self.column]

    @cached_property
    def predicted(self) -> np.ndarray:
        """A mask of the items. Where a person has agreed or disagreed, their word stands."""
        predicted = self.logits > self.thresholds
        predicted[list(self.taught.ratings)] = np.greater(list(self.taught.ratings.values()), 0)
        return predicted

    def model(self, row: int) -> tuple[np.ndarray, float]:
        """The weights and bias that judge this item."""
        classifiers, model = self.learnt.classifiers, self.learnt.models[row]
        weights = classifiers.weights[model, :, self.column] + self.correction
        return weights, float(classifiers.bias[model, self.column])

    def term_shares(self, row: int, sentences: Sentences) -> sparse.csr_array:
        return sentences.term_shares(self.learnt.features[[row]], self.model(row)[0])

    def shares(self, row: int, sentences: Sentences) -> np.ndarray:
        """With the bias, they add up to the item's logit."""
        return self.term_shares(row, sentences).sum(axis=1)

    def evidence(self, row: int, sentences: Sentences, most: int) -> list[list[tuple[str, float]]]:
        """For each sentence, the terms with the largest shares in favour of the value."""
        shares, terms = self.term_shares(row, sentences), self.learnt.index.vocabulary.terms
        return [
            [(str(terms[shares.indices[at]]), float(shares.data[at])) for at in top if shares.data[at] > 0]
            for start, end in pairwise(shares.indptr)
            for top in [start + np.argsort(-shares.data[start:end])[:most]]
        ]

    def raw(self, row: int, sentences: Sentences) -> np.ndarray:
        """The confidence in each sentence, judged as if it were a whole item."""
        weights, bias = self.model(row)
        return expit(self.learnt.features_of(sentences.counts) @ weights + bias)

    def levels(
        self, row: int, sentences: Sentences, method: str = "shares", *, title: bool = True
    ) -> np.ndarray:
        if method not in METHODS:
            raise LimeadeError(f"Highlighting is by {' or '.join(METHODS)}; got {method!r}.")
        shown = slice(0 if title else 1, None)
        if method == "equation-1":
            return highlights.levels(highlights.equation_1(self.raw(row, sentences)[shown]))
        # A common value can be predicted by its bias alone. That head start is spread over the sentences.
        head_start = max(self.model(row)[1] - self.thresholds[row], 0) / len(sentences.texts)
        return highlights.levels(highlights.relative(self.shares(row, sentences)[shown] + head_start))

    def typical_amount(self, term: str) -> float:
        """The term's mean feature value in the items that hold it; 0 if the classifier does not read it."""
        index = self.learnt.index
        column = index.vocabulary.column(term)
        if column is None or not self.learnt.classifiers.usable[column] or not len(index.holders(term).rows):
            return 0.0
        rows = index.holders(term).rows
        return float(self.learnt.features[rows[:: len(rows) // 500 + 1]][:, [column]].mean())

    @cached_property
    def last_change(self) -> Change:
        before = replace(self, log=self.log[:-1])
        weights = self.learnt.classifiers.weights[-1, :, self.column]
        old, new = weights + before.correction, weights + self.correction
        moved = np.abs(self.correction - before.correction)
        terms = self.learnt.index.vocabulary.terms
        return Change(
            np.flatnonzero(self.predicted & ~before.predicted),
            np.flatnonzero(before.predicted & ~self.predicted),
            [
                (str(terms[at]), float(old[at]), float(new[at]))
                for at in np.argsort(-moved)[:4]
                if moved[at] > max(moved.max() / 10, 0.005)
            ],
        )

    def _rated(self, row: int, label: int) -> Shortfall:
        vector = sparse.csr_array(self.learnt.features[[row]] * self.learnt.classifiers.usable)
        length = float(np.linalg.norm(vector.data)) or 1.0
        past = label * (self.learnt.logits[row, self.column] - self.thresholds[row])
        return Shortfall(vector / length, max(MARGIN - past, 0) / length)

    def _term_alone(self, term: str, label: int) -> tuple[list[Shortfall], np.ndarray]:
        """GETINSTANCE: a text of the term alone, so that the words that come with it keep their weight."""
        if not (amount := self.typical_amount(term)):
            return [], np.empty(0)
        column, weights = self.learnt.index.vocabulary.column(term), self.learnt.classifiers.weights
        vector = sparse.csr_array(([1.0], ([0], [column])), (1, weights.shape[1]))
        opposed = max((-label * weights[:, column, self.column]).max(), 0)
        return [Shortfall(vector, opposed + MARGIN / amount)], np.ones(1)

    def _retrain(self, instances: list[Instance[Shortfall]]) -> np.ndarray:
        """RETRAIN: weighted ridge regression about the learnt weights, which stand for the labelled items."""
        if not instances:
            return np.zeros(len(self.learnt.classifiers.usable), np.float32)
        x = sparse.vstack([instance.x.vector for instance in instances], format="csr")
        kernel = (x @ x.T).toarray() + np.diag([INERTIA / instance.weight for instance in instances])
        dual = np.linalg.solve(kernel, [instance.y * instance.x.gap for instance in instances])
        return (x.T @ dual).astype(np.float32)
