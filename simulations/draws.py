"""Splitting a feed's ratings into what a model is told and what it is tested on."""

from dataclasses import dataclass

import numpy as np

from limeade_core.seeds import generator
from limeade_core.store.history import State, fold
from limeade_core.text.index import Index
from limeade_core.text.recommender import Taught

STAND_INS = 100  # unrated papers that serve as the dislikes of a log that has none


@dataclass(frozen=True)
class Judged:
    """A feed's papers in order of id, so that draws do not depend on the order of import."""

    rows: np.ndarray
    liked: np.ndarray
    rated: np.ndarray
    """False for stand-ins, which a model is tested on and never told of."""

    @classmethod
    def of(cls, index: Index, taught: Taught, stand_in_seed: object | None = None) -> "Judged":
        rows = sorted(taught.ratings, key=index.paper_ids.__getitem__)
        if stand_in_seed is not None:
            drawn = generator(stand_in_seed).choice(
                len(index), min(len(index), STAND_INS + len(rows)), replace=False
            )
            rows += [row for row in drawn.tolist() if row not in taught.ratings][:STAND_INS]
        labels = np.array([taught.ratings.get(row, 0) for row in rows], int)
        return cls(np.array(rows, int), labels > 0, labels != 0)

    def ratings(self, positions: np.ndarray) -> dict[int, int]:
        return dict(
            zip(self.rows[positions].tolist(), np.where(self.liked[positions], 1, -1).tolist(), strict=True)
        )


def sampled(judged: Judged, size: int, samples: int, rng: np.random.Generator) -> np.ndarray:
    """Up to `samples` distinct training sets, one a row. Each has a like, and leaves a like and a dislike to test."""
    likes, dislikes = np.flatnonzero(judged.liked), np.flatnonzero(judged.rated & ~judged.liked)
    spare_dislikes = len(dislikes) - int(judged.rated.all())
    counts = np.arange(max(1, size - spare_dislikes), min(size, len(likes) - 1) + 1)
    if not len(counts) or spare_dislikes < 0:
        return np.empty((0, size), int)
    # The hypergeometric law of the number of likes, cut to the allowed counts: as if redrawn until valid.
    more = counts[:-1].astype(float)
    ratios = (len(likes) - more) * (size - more) / ((more + 1) * (len(dislikes) - size + more + 1))
    log_odds = np.r_[0, np.cumsum(np.log(ratios))]
    odds = np.exp(log_odds - log_odds.max())
    found: dict[tuple[int, ...], None] = {}
    for count in rng.choice(counts, 5 * samples, p=odds / odds.sum()):
        found[
            tuple(sorted([*rng.permutation(likes)[:count], *rng.permutation(dislikes)[: size - count]]))
        ] = None
        if len(found) == samples:
            break
    return np.array(list(found))


def thirds(judged: Judged, rng: np.random.Generator) -> list[Judged]:
    """In random order, each with a third of the likes and of the dislikes."""
    order = rng.permutation(len(judged.rows))
    order = order[np.argsort(~judged.liked[order], kind="stable")]
    parts = (rng.permutation(order[start::3]) for start in range(3))
    return [Judged(judged.rows[part], judged.liked[part], judged.rated[part]) for part in parts]


def further(judged: Judged, training: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Up to `count` more rated papers, which still leave a like and a dislike to test."""
    rest = rng.permutation(np.setdiff1d(np.arange(len(judged.rows)), training))
    spared = [rest[judged.liked[rest] == liked][-1] for liked in (True, False)]
    return rest[judged.rated[rest] & ~np.isin(rest, spared)][:count]


def before_rating(state: State, index: Index, number: int) -> tuple[Taught, set[int]]:
    """What a feed had been told before it rated its paper `number` + 1, and every row that it had rated by then."""
    actions = state.actions
    if all(action.time for action in actions):
        actions = sorted(actions, key=lambda action: action.time or 0)
    seen: set[int] = set()
    for position, action in enumerate(actions):
        if action.kind == "rating" and (row := index.row_of.get(str(action.paper_id))) is not None:
            if len(seen) == number and row not in seen:
                actions = actions[:position]
                break
            seen.add(row)
    return Taught.of(fold(actions, term_key=index.vocabulary.key), index), seen
