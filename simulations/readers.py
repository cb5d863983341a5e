"""Simulated readers. One knows a third of a feed's ratings as taste, and can browse and rate another third."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from limeade_core.advice.algorithm import Advice
from limeade_core.errors import LimeadeError
from limeade_core.settings import check_number
from limeade_core.text.display import Candidates, Picks
from limeade_core.text.index import Index
from limeade_core.text.recommender import PAGE
from simulations.draws import Judged
from simulations.naming import require

SEEDS = 2  # likes that a feed starts from


def _by_words(index: Index, taste: Judged) -> np.ndarray:
    """A two-proportion z statistic, in units of 1.5, for the terms that at least two of the papers hold."""
    held = index.tfidf[taste.rows] > 0
    likes, dislikes = held[taste.liked], held[~taste.liked]
    holders = held.sum(axis=0)
    share = holders / len(taste.rows)
    error = np.sqrt(share * (1 - share) * (1 / likes.shape[0] + 1 / dislikes.shape[0]))
    return (likes.mean(axis=0) - dislikes.mean(axis=0)) / error.clip(1e-9) * (holders > 1) / 1.5


def _by_embeddings(index: Index, taste: Judged) -> np.ndarray:
    """How far a term's papers lie from the dislikes towards the likes, in halves of the taste's spread."""
    pool = index.pool
    own = pool.embeddings[taste.rows]
    direction = own[taste.liked].mean(axis=0) - own[~taste.liked].mean(axis=0)
    scores = pool.embeddings @ direction - pool.mean_embedding @ direction
    means = (scores @ index.tfidf) / (np.ones_like(scores) @ index.tfidf).clip(1e-9)
    return means / max(scores[taste.rows].std(), 1e-9) / 0.5


OPINIONS = {"words": _by_words, "embeddings": _by_embeddings}
"""Each gives a number for every term. A reader acts on those beyond +1 and -1."""


@dataclass(frozen=True, kw_only=True)
class ReaderSettings:
    readers: tuple[str, ...] = tuple(OPINIONS)
    steps: int = 15
    """Pages seen. On each, the reader rates the first paper and thumbs at most one term."""
    patience: int = 4
    """How many papers' terms it reads on a page."""
    noise: float = 0.1
    """The chance that a thumb goes the wrong way. At 0.5 its direction says nothing."""
    repeats: int = 1
    """Splits of each feed."""
    feeds: int = 100
    """The most feeds to use. A larger log is sampled."""
    seed: int = 0

    def __post_init__(self) -> None:
        require(self, "readers")
        if unknown := set(self.readers) - set(OPINIONS):
            raise LimeadeError(f"A reader is {' or '.join(OPINIONS)}; got {min(unknown)!r}.")
        check_number("Steps", self.steps, 1, 100, whole=True)
        check_number("Patience", self.patience, 1, PAGE, whole=True)
        check_number("Noise", self.noise, 0, 1)
        check_number("Repeats", self.repeats, 1, 100, whole=True)
        check_number("Feeds", self.feeds, 1, whole=True)


@dataclass(frozen=True)
class Reader:
    browse: Judged
    terms: np.ndarray
    opinion: np.ndarray
    """By column. A slip is drawn once for each term, so that all settings meet the same reader."""
    patience: int

    @classmethod
    def of(
        cls,
        kind: str,
        settings: ReaderSettings,
        index: Index,
        taste: Judged,
        browse: Judged,
        rng: np.random.Generator,
    ) -> "Reader":
        opinion = OPINIONS[kind](index, taste)
        slips = np.where(rng.random(len(opinion)) < settings.noise, -1, 1)
        return cls(browse, index.vocabulary.terms, opinion * slips, settings.patience)

    @property
    def seeds(self) -> dict[int, int]:
        return self.browse.ratings(np.flatnonzero(self.browse.liked)[:SEEDS])

    def thumb(self, page: Sequence[Candidates], picks: Picks) -> list[Advice[str]]:
        """The unrated term on show that it feels most strongly about, if it cares for any."""
        read = list(zip(page, picks, strict=True))[: self.patience]
        new = [paper.column_list[at] for paper, picked in read for at in picked if not paper.rated[at]]
        column = max(new, key=lambda column: abs(self.opinion[column]), default=None)
        if column is None or abs(self.opinion[column]) < 1:
            return []
        return [Advice(str(self.terms[column]), 1 if self.opinion[column] > 0 else -1)]
