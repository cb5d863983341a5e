"""From ratings and advice to an explained page. The live feed, the replay and simulated readers all use this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from limeade_core.advice.algorithm import Advice
from limeade_core.advice.hybrid import HybridRanker
from limeade_core.advice.rankers import Linear, Model, Models, PaperRanker, Ranker, Training
from limeade_core.seeds import digest
from limeade_core.settings import FeedSettings
from limeade_core.store.history import State
from limeade_core.text import display, surrogate
from limeade_core.text.index import Index, spread

PAGE = 8
BATCH = 64


@dataclass(frozen=True)
class Taught:
    """What a feed has been told."""

    ratings: Mapping[int, int]
    """Label by row of the index."""
    advice: Sequence[Advice[str]] = ()

    @classmethod
    def of(cls, state: State, index: Index) -> "Taught":
        """A rating of a paper that the index lacks waits until the paper is imported."""
        rows = index.row_of
        return cls(
            {rows[paper_id]: label for paper_id, label in state.ratings.items() if paper_id in rows},
            [
                Advice(str(event.term), event.label, 1.0 if event.strength is None else event.strength)
                for event in state.advice.values()
            ],
        )


@dataclass(frozen=True)
class Recommender:
    index: Index
    settings: FeedSettings

    @cached_property
    def ranker(self) -> Ranker:
        size = {} if self.settings.pseudo_size is None else {"size": self.settings.pseudo_size}
        if self.settings.ranker == "hybrid":
            return HybridRanker(**size)
        return PaperRanker(None if self.settings.ranker == "paper" else self.settings.ranker, **size)

    def fit(self, lessons: Sequence[Taught]) -> Models:
        return self.ranker.fit(self.index.pool, [self._training(taught) for taught in lessons])

    def score(self, lessons: Sequence[Taught], rows: np.ndarray) -> np.ndarray:
        """A row of scores for each lesson's model."""
        batches = (lessons[start : start + BATCH] for start in range(0, len(lessons), BATCH))
        return np.vstack([self.fit(batch).scores(rows).T for batch in batches])

    def sources(self, taught: Taught, term: str) -> tuple[np.ndarray, np.ndarray]:
        """The rows that the term's pseudo-instance is made from, and their shares, largest first."""
        rows, pi = self.ranker.sampler(self.index.pool, [self._training(taught)])(0, self.index.holders(term))
        order = np.argsort(-pi, kind="stable")
        return rows[order], pi[order] / pi.sum()

    def term_weights(self, model: Model, columns: np.ndarray | slice = slice(None)) -> np.ndarray:
        """EXPLAIN: the surrogate's weights, for these columns of the vocabulary."""
        index, is_topic = self.index, self.index.vocabulary.is_topic
        if not isinstance(model, Linear):
            rows = spread(len(index), 1_000)
            return surrogate.ridge(index.tfidf[rows], is_topic, model.scores(rows))[columns]
        weights = index.arrays["surrogate"][columns] @ model.embedding_weights
        return weights if model.root_weights is None else weights + (model.root_weights * is_topic)[columns]

    def candidates(self, model: Model, taught: Taught, rows: np.ndarray) -> list[display.Candidates]:
        """Each paper's topics that raise its score, by TF-IDF times weight."""
        if not len(rows):
            return []
        tfidf, vocabulary = self.index.tfidf, self.index.vocabulary
        places = [np.arange(tfidf.indptr[row], tfidf.indptr[row + 1]) for row in rows]
        places = [own[vocabulary.is_topic[tfidf.indices[own]]] for own in places]
        weights = self.term_weights(model, tfidf.indices[np.concatenate(places)])
        rated = np.zeros(len(vocabulary.terms), bool)
        rated[[column for term, *_ in taught.advice if (column := vocabulary.column(term)) is not None]] = (
            True
        )
        seed = digest(
            self._seed(taught), sorted((vocabulary.key(term), int(a)) for term, a, _ in taught.advice)
        )
        page = []
        for row, own, weight in zip(
            rows, places, np.split(weights, np.cumsum(list(map(len, places)))), strict=False
        ):
            contribution = tfidf.data[own] * weight.astype(float)
            order = np.argsort(-contribution, kind="stable")[: (contribution > 0).sum()]
            columns = tfidf.indices[own[order]]
            page.append(
                display.Candidates(
                    columns, contribution[order], rated[columns], vocabulary.stems, seed + int(row)
                )
            )
        return page

    def display(self, page: Sequence[display.Candidates]) -> display.Picks:
        """Under this recommender's policy; each paper's largest contribution comes first."""
        policy = self.settings.policy
        if policy == "gamma":
            picks = display.sample(page, self.settings.gamma)
        else:
            picks = (
                policy if callable(policy) else {"greedy": display.greedy, "fresh": display.fresh}[policy]
            )(page)
        return [sorted(picked) for picked in picks]

    def _training(self, taught: Taught) -> Training:
        strength = self.settings.strength
        advice = [Advice(self.index.holders(term), a, own * strength) for term, a, own in taught.advice]
        return Training(dict(taught.ratings), advice, self._seed(taught))

    def _seed(self, taught: Taught) -> int:
        # From the ratings alone, so that advice does not redraw the paper ranker's random negatives.
        return digest(sorted((int(row), int(label)) for row, label in taught.ratings.items()))


def best(scores: np.ndarray, count: int, allowed: np.ndarray) -> np.ndarray:
    """The allowed positions with the highest scores, in order. Ties go to the earlier."""
    scores = np.where(allowed, scores, -np.inf)
    count = min(count, int(allowed.sum()))
    if not count:
        return np.empty(0, int)
    contenders = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return contenders[np.argsort(-scores[contenders], kind="stable")[:count]]
