"""A feed study's papers: those on offer while curating, and those kept for the blind ratings."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from limeade_core.advice.pool import Holders
from limeade_core.seeds import digest
from limeade_core.text.index import Index


@dataclass(frozen=True, eq=False)
class Split(Index):
    """An index in which no held-out paper holds a term. Otherwise advice would train on the test papers."""

    offered: np.ndarray = field(kw_only=True, repr=False)

    def holders(self, term: str) -> Holders:
        rows, amounts = super().holders(term)
        return Holders(rows[self.offered[rows]], amounts[self.offered[rows]])


@lru_cache(maxsize=4)
def split(index: Index, held_out: float, seed: int) -> Split:
    """By each paper's id, so that it stays on its side as the collection grows."""
    lots = np.array([digest("held out", seed, paper_id) / 2**64 for paper_id in index.paper_ids])
    return Split(index.about, index.papers, index.arrays, offered=lots >= held_out)
