"""A feed at one moment: a pure function of its events, the index and its settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from limeade_core.advice.rankers import Model
from limeade_core.settings import SETTINGS, FeedSettings, check_number
from limeade_core.store.events import Event
from limeade_core.store.history import State, fold
from limeade_core.text.index import Index
from limeade_core.text.recommender import PAGE, Recommender, Taught, best


class Weighted(NamedTuple):
    text: str
    weight: float


class Profile(NamedTuple):
    """The surrogate's strongest terms, which explain the feed as a whole, and the standing advice."""

    drawn: list[Weighted]
    avoided: list[Weighted]
    advice: list[Event]


@dataclass(frozen=True)
class Term:
    text: str
    contribution: float


@dataclass(frozen=True)
class Item:
    paper_id: str
    title: str
    score: float
    terms: list[Term]


@dataclass(frozen=True)
class Snapshot:
    """A feed at one moment of its log."""

    index: Index
    log: Sequence[Event]

    @cached_property
    def state(self) -> State:
        return fold(self.log, term_key=self.index.vocabulary.key)

    @cached_property
    def settings(self) -> FeedSettings:
        return FeedSettings(
            **{name: value for name, value in self.state.settings.items() if name in SETTINGS}
        )

    @cached_property
    def taught(self) -> Taught:
        return Taught.of(self.state, self.index)

    @property
    def is_taught(self) -> bool:
        return bool(self.taught.ratings or self.taught.advice)

    @property
    def undoable(self) -> list[Event]:
        """The actions, without the settings that the feed was born with."""
        return [action for action in self.state.actions if action.event_id != "defaults"]

    @cached_property
    def recommender(self) -> Recommender:
        return Recommender(self.index, self.settings)

    @cached_property
    def model(self) -> Model:
        return self.recommender.fit([self.taught])[0]

    @cached_property
    def scores(self) -> np.ndarray:
        return self.model.scores()

    def rows(self, number: int = 0, *, size: int = PAGE, among: np.ndarray | None = None) -> np.ndarray:
        """A page of unrated papers, from page 0. `among` is a mask of the papers allowed."""
        check_number("The page number", number, 0, whole=True)
        check_number("The page size", size, 1, whole=True)
        return best(self.scores, (number + 1) * size, self.unrated(among))[number * size :]

    def unrated(self, among: np.ndarray | None = None) -> np.ndarray:
        allowed = np.ones(len(self.index), bool) if among is None else among.copy()
        allowed[list(self.taught.ratings)] = False
        return allowed

    def explain(self, rows: np.ndarray) -> list[Item]:
        page = self.recommender.candidates(self.model, self.taught, rows)
        terms, titles = self.index.vocabulary.terms, self.index.papers["title"]
        return [
            Item(
                self.index.paper_ids[row],
                titles[row].as_py(),
                float(self.scores[row]),
                [Term(str(terms[paper.columns[at]]), float(paper.contribution[at])) for at in picked],
            )
            for row, paper, picked in zip(rows.tolist(), page, self.recommender.display(page), strict=True)
        ]

    def profile(self, size: int = 10) -> Profile:
        weights = self.recommender.term_weights(self.model)
        drawn, avoided = (
            [
                Weighted(str(self.index.vocabulary.terms[column]), float(weights[column]))
                for column in best(signed, size, signed > 0)
            ]
            for signed in (weights, -weights)
        )
        return Profile(drawn, avoided, list(self.state.advice.values()))
