"""Intervals and tests over independent units, such as feeds."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

ALPHA = 0.05
FEWEST = 3  # two units that happen to agree would look certain
BETTER, WORSE, UNSURE = "better", "worse", "cannot tell yet"


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float
    p: float
    """Two-sided, against a mean of 0. On paired differences this is the paired t-test."""
    wins: int
    losses: int


def estimate(values: ArrayLike) -> Estimate:
    """A mean with its 95% t interval. Missing values are left out."""
    sample = np.asarray(values, float)
    sample = sample[~np.isnan(sample)].round(12)
    counts = int((sample > 0).sum()), int((sample < 0).sum())
    mean = float(sample.mean()) if len(sample) else math.nan
    if len(sample) < FEWEST:
        return Estimate(mean, math.nan, math.nan, math.nan, *counts)
    error = max(float(sample.std(ddof=1)) / math.sqrt(len(sample)), 1e-300)
    margin = float(stdtrit(len(sample) - 1, 1 - ALPHA / 2)) * error
    return Estimate(
        mean, mean - margin, mean + margin, float(2 * stdtr(len(sample) - 1, -abs(mean) / error)), *counts
    )


def holm(p: ArrayLike) -> np.ndarray:
    """Holm's correction over one family of tests. Missing values stay missing, and do not count."""
    raw = np.asarray(p, float)
    order = np.argsort(raw)[: (~np.isnan(raw)).sum()]
    corrected = np.full(len(raw), math.nan)
    corrected[order] = np.maximum.accumulate(raw[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return corrected


def verdict(difference: float, p: float) -> str:
    return UNSURE if not p < ALPHA else BETTER if difference > 0 else WORSE


def summarise(frame: pd.DataFrame, by: list[str], column: str) -> pd.DataFrame:
    """An `Estimate` of the column for each group, whose rows are the units."""
    rows = [
        (*key, len(group), *estimate(group))
        for key, group in frame.groupby(by, sort=False, dropna=False)[column]
    ]
    return pd.DataFrame(rows, columns=[*by, "feeds", *Estimate._fields])
