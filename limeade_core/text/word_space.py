"""Words as the interpretable features of any text, for `Advisable`."""

import re
from collections.abc import Hashable
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from limeade_core.advice.spaces import Batch, Vocabulary


class Words(Vocabulary):
    """Lower-case words, by their TF-IDF in the pool."""

    def __init__(self, *, stop_words: str | list[str] | None = "english") -> None:
        self.stop_words = stop_words

    def fit(self, pool: Batch) -> Self:
        self.tfidf_ = TfidfVectorizer(stop_words=self.stop_words, sublinear_tf=True).fit(pool)
        self.names_ = pd.Index(self.tfidf_.get_feature_names_out())
        self.pool_ = self.transform(pool)
        return self

    def transform(self, X: Batch) -> sparse.csr_array:
        return sparse.csr_array(self.tfidf_.transform(X)).sorted_indices()

    def key(self, j: Any, x: Batch | None) -> Hashable:
        return super().key(str(j).lower(), x)

    def affinity(self, j: Any, x: Batch | None) -> np.ndarray:
        return super().affinity(self.key(j, x), x)

    def mask(self, x: Batch, keep: np.ndarray) -> Batch:
        parts, pieces = np.array(self.parts(x)), re.split(r"(\w+)", x[0])
        hidden = [set(parts[~kept]) for kept in keep]
        return ["".join(piece for piece in pieces if piece.lower() not in words) for words in hidden]

    def generate(self, j: Any, x: Batch | None, k: int, rng: np.random.Generator) -> tuple[Batch, np.ndarray]:
        """A document of only the term."""
        return [j], np.ones(1)
