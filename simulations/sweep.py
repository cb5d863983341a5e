"""Which policy and which strength make the best feeds for simulated readers."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from limeade_core.errors import LimeadeError
from limeade_core.library import Library
from limeade_core.settings import FeedSettings
from simulations.closed_loop import simulate
from simulations.naming import require
from simulations.readers import ReaderSettings
from simulations.tradeoff import displays
from simulations.workers import Workers

MOST_CELLS = 2_000


@dataclass(frozen=True, kw_only=True)
class SweepSettings(ReaderSettings):
    policies: tuple[Any, ...] = ("gamma", "greedy", "fresh")
    gammas: tuple[float, ...] = (0.0, 1.0, 2.0, 4.0)
    strengths: tuple[float, ...] = (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
    presets: tuple[Any, ...] = ("hybrid",)
    pseudo_sizes: tuple[int, ...] = ()
    """None listed leaves it to each ranker."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self, "policies", "gammas", "strengths", "presets")
        rankers = len(self.presets) * max(len(self.pseudo_sizes), 1)
        policies = len(self.policies) + (len(self.gammas) - 1) * ("gamma" in self.policies)
        if (size := rankers * policies * len(self.strengths)) > MOST_CELLS:
            raise LimeadeError(f"A sweep has at most {MOST_CELLS:,} settings; this one has {size:,}.")
        self.cells()

    def cells(self) -> list[FeedSettings]:
        """The grid, and what it is judged against: the built-in default, and each ranker on ratings alone."""
        grid = [
            cell
            for preset in self.presets
            for size in self.pseudo_sizes or [None]
            for strength in self.strengths
            for cell in displays(
                FeedSettings(ranker=preset, pseudo_size=size, strength=strength), self.policies, self.gammas
            )
            if strength
        ] + [FeedSettings()]
        alone = [replace(FeedSettings(), ranker=cell.ranker, strength=0) for cell in grid]
        return list(dict.fromkeys(grid + alone))


def sweep(
    library: Library, settings: SweepSettings | None = None, workers: Workers | None = None
) -> pd.DataFrame:
    """A row for each feed, repeat, reader, setting and step. Strength 0 is ratings alone."""
    settings = settings or SweepSettings()
    return simulate(
        library, settings, [(settings.steps, cell) for cell in settings.cells()], workers or Workers()
    )
