"""What a feed's actions did to its ranking and to the variety of its explanations."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from limeade_core.snapshot import Snapshot
from limeade_core.text import display

GAMMAS = (0.5, 1.0, 2.0, 4.0)
POINTS = 12  # at most this many past pages are recomputed when a feed is opened


class Move(NamedTuple):
    row: int
    before: int
    after: int


def moves(
    before: Snapshot, after: Snapshot, rows: Iterable[int], among: np.ndarray | None = None
) -> list[Move]:
    """Places, from 1, among the papers still unrated: a paper does not rise just because another has left."""
    allowed = after.unrated(among)

    def place(scores: np.ndarray, row: int) -> int:
        ahead = scores > scores[row]
        ahead[:row] |= scores[:row] == scores[row]
        return int(np.count_nonzero(ahead & allowed)) + 1

    return [
        Move(int(row), place(before.scores, row), place(after.scores, row))
        for row in dict.fromkeys(rows)
        if allowed[row]
    ]


def varieties(
    snapshot: Snapshot, among: np.ndarray | None = None, gammas: Iterable[float] = ()
) -> list[dict]:
    """The first page under each policy, and then under more gammas."""
    page = snapshot.recommender.candidates(snapshot.model, snapshot.taught, snapshot.rows(among=among))
    own = snapshot.settings.gamma
    picks = [
        ("fresh", math.nan, display.fresh(page)),
        ("greedy", math.nan, display.greedy(page)),
        *(("gamma", gamma, display.sample(page, gamma)) for gamma in dict.fromkeys([own, *gammas])),
    ]
    return [
        {"policy": policy, "gamma": gamma, "is_own": policy != "gamma" or gamma == own}
        | display.variety(page, picked)._asdict()
        for policy, gamma, picked in picks
    ]


class Trajectory:
    """The variety of a feed's first page after each action. It remembers the pages it has worked out."""

    def __init__(self, among: np.ndarray | None = None) -> None:
        self.among = among
        self._known: dict[int, list[dict]] = {}

    def up_to(self, now: Snapshot) -> pd.DataFrame:
        """The last page has rows for other gammas too, and `in_use` marks the one that it shows."""
        actions = now.state.actions
        born_with = len(actions) - len(now.undoable)
        stride = 2 ** math.ceil(math.log2(max(len(actions) / POINTS, 1)))
        rows, key = [], hash(now.index.about)
        for done, action in enumerate(actions, 1):
            key = hash((key, action.event_id))
            is_last = done == len(actions)
            if is_last or (key not in self._known and done % stride == 0):
                then = now if is_last else Snapshot(now.index, actions[:done])
                self._known[key] = varieties(then, self.among, GAMMAS * is_last) if then.is_taught else []
            rows += [
                row
                | {"actions": done - born_with, "is_last": is_last}
                | {"in_use": is_last and row["is_own"] and row["policy"] == now.settings.policy}
                for row in self._known.get(key, [])
                if is_last or row["is_own"]
            ]
        return pd.DataFrame(rows)
