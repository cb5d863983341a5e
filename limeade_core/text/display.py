"""DISPLAY: which of the terms that raise a paper's score are shown beside it."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

SHOWN = 4
FAITHFULNESS = 0.87  # the least that `fresh` leaves a page


@dataclass(frozen=True)
class Candidates:
    """One paper's terms with a positive contribution, largest first. Policies pick positions in these arrays."""

    columns: np.ndarray
    contribution: np.ndarray
    rated: np.ndarray
    stems: Mapping[int, frozenset[str]]
    seed: int

    def top(self, priority: np.ndarray) -> list[int]:
        """The positions of highest priority, one to a stem."""
        picked: list[int] = []
        for position in np.argsort(-priority, kind="stable").tolist():
            if len(picked) < SHOWN and self.fits(position, picked):
                picked.append(position)
            elif len(picked) == SHOWN:
                break
        return picked

    def fits(self, position: int, picked: Sequence[int]) -> bool:
        own = self._stems_at(position)
        return all(own.isdisjoint(self._stems_at(other)) for other in picked)

    def _stems_at(self, position: int) -> frozenset[str]:
        return self.stems[self.column_list[position]]

    @cached_property
    def column_list(self) -> list[int]:
        return self.columns.tolist()

    @cached_property
    def greedy(self) -> list[int]:
        return self.top(self.contribution)

    @cached_property
    def share(self) -> list[float]:
        """Each contribution over that of the greedy terms together."""
        return (self.contribution / self.contribution[self.greedy].sum()).tolist()


Picks = list[list[int]]
Policy = Callable[[Sequence[Candidates]], Picks]
"""From a page's candidates to the positions shown for each paper."""


def greedy(page: Sequence[Candidates]) -> Picks:
    return [paper.greedy for paper in page]


def sample(page: Sequence[Candidates], gamma: float) -> Picks:
    """Draws without replacement in proportion to contribution ** gamma, by Gumbel top-k."""
    if math.isinf(gamma):
        return greedy(page)
    return [
        paper.top(
            gamma * np.log(paper.contribution)
            + np.random.default_rng(paper.seed).gumbel(size=len(paper.columns))
        )
        for paper in page
    ]


def fresh(page: Sequence[Candidates]) -> Picks:
    """From the greedy page, swap rated and repeated terms for new ones, cheapest first, while faithfulness allows."""
    picks = [list(paper.greedy) for paper in page]
    shown = Counter(paper.column_list[at] for paper in page for at in paper.greedy)
    budget = (1 - FAITHFULNESS) * sum(map(bool, picks))

    def cheapest_swap(number: int) -> tuple[float, int, int, int]:
        paper, picked = page[number], picks[number]
        stale = [at for at in picked if paper.rated[at] or shown[paper.column_list[at]] > 1]
        if stale:
            old = max(stale)
            kept = [at for at in picked if at != old]
            for new, column in enumerate(paper.column_list):
                if not shown.get(column) and not paper.rated[new] and paper.fits(new, kept):
                    return max(paper.share[old] - paper.share[new], 0), number, old, new
        return math.inf, number, 0, 0

    swaps = [cheapest_swap(number) for number in range(len(page))]
    while swaps and (swap := min(swaps))[0] <= budget:
        cost, number, old, new = swap
        if swap == cheapest_swap(number):  # else another paper's swap has overtaken it
            budget -= cost
            picks[number][picks[number].index(old)] = new
            shown.update({page[number].column_list[old]: -1, page[number].column_list[new]: 1})
        swaps[number] = cheapest_swap(number)
    return picks


class Variety(NamedTuple):
    unique_terms: int
    unrated_terms: int
    faithfulness: float
    """The shown terms' contribution over the greedy terms', averaged over the papers; NaN if none has terms."""


def variety(page: Sequence[Candidates], picks: Picks) -> Variety:
    explained = [(paper, picked) for paper, picked in zip(page, picks, strict=True) if len(paper.columns)]
    rated = {paper.column_list[at]: paper.rated[at] for paper, picked in explained for at in picked}
    shares = [min(sum(paper.share[at] for at in picked), 1.0) for paper, picked in explained]
    return Variety(
        len(rated), len(rated) - int(sum(rated.values())), sum(shares) / len(shares) if shares else math.nan
    )
