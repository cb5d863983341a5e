"""The papers' statistics, from tidy tables. The participant is the unit throughout."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from simulations.statistics import ALPHA, FEWEST, UNSURE, estimate, holm
from simulations.studies.design import BEHAVIOUR, PERFORMANCE

UNIT = ["participant", "condition", "position"]
DECISION = ["participant", "position", "trial"]


def facet_measures(decisions: pd.DataFrame) -> pd.DataFrame:
    """One score for each participant, condition and measure."""
    each = decisions.assign(
        precision=decisions.true_positive.where(decisions.agreed == 1),
        recall=decisions.agreed.where(decisions.true_positive == 1),
    )
    means = each.groupby([*UNIT, "batch"]).mean(numeric_only=True)
    peers = means.correct.groupby(["batch", "position"])
    low, high = peers.transform("min"), peers.transform("max")
    # Min-max scaling among those who judged the same sequence. If they tie, each is in the middle.
    normalized = ((means.correct - low) / (high - low)).fillna(0.5).where(peers.transform("size") > 1)
    columns = (
        *(means.correct, normalized, means.precision, means.recall, means.agreed),
        *(means.seconds, means.pointer_on_text, means.highlighting, means.highlighting_entropy),
    )
    wide = pd.DataFrame(dict(zip((*PERFORMANCE, *BEHAVIOUR), columns, strict=True))).reset_index(UNIT)
    return wide.melt(UNIT, var_name="measure", value_name="score").dropna()


def means(measures: pd.DataFrame, names: Sequence[str], conditions: Sequence[str]) -> pd.DataFrame:
    """With standard deviations and 95% intervals."""
    rows = [
        (name, condition, scores.count(), scores.mean(), scores.std(), *estimate(scores)[1:3])
        for name in names
        for condition, scores in _wide(measures, name, conditions).items()
    ]
    return pd.DataFrame(rows, columns=["measure", "condition", "n", "mean", "sd", "low", "high"])


def paired_tests(measures: pd.DataFrame, names: Sequence[str], conditions: Sequence[str]) -> pd.DataFrame:
    """A two-sided t-test for each measure and pair of conditions. The difference is second minus first."""
    rows = []
    for name in names:
        wide = _wide(measures, name, conditions)
        for first, second in combinations(wide, 2):
            both = wide[[first, second]].dropna()
            rows.append(
                (name, first, second, len(both), *both.mean(), *estimate(both[second] - both[first])[:4])
            )
    columns = [
        "measure",
        "first",
        "second",
        "n",
        "first_mean",
        "second_mean",
        "difference",
        "low",
        "high",
        "p",
    ]
    return pd.DataFrame(rows, columns=columns)


def binomial_tests(choices: pd.DataFrame, conditions: Sequence[str]) -> pd.DataFrame:
    """A two-sided test against no preference, among those who chose either of each pair."""
    rows = []
    for question, own in choices.groupby("question", sort=False):
        for first, second in combinations(conditions, 2):
            a, b = (int((own.condition == each).sum()) for each in (first, second))
            rows.append((question, first, second, a, b, binomtest(a, a + b).pvalue if a + b else np.nan))
    return pd.DataFrame(rows, columns=["question", "first", "second", "chose_first", "chose_second", "p"])


def with_holm(preferences: pd.DataFrame, comparisons: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """All the tests are one family, as in the first paper."""
    chosen, compared = np.split(holm([*preferences.p, *comparisons.p]), [len(preferences)])
    return (
        _judged(preferences, chosen, preferences.chose_second - preferences.chose_first, "preferred"),
        _judged(comparisons, compared, comparisons.difference, "higher"),
    )


def with_bonferroni(comparisons: pd.DataFrame) -> pd.DataFrame:
    """Each measure's pairs are one family, as in the second paper."""
    corrected = comparisons.p * comparisons.groupby("measure").p.transform("size")
    return _judged(comparisons, corrected.clip(upper=1).to_numpy(float), comparisons.difference, "higher")


def anovas(measures: pd.DataFrame, names: Sequence[str], conditions: Sequence[str]) -> pd.DataFrame:
    """One-way repeated measures, over the participants who have the measure in every condition that has it."""
    from statsmodels.stats.anova import AnovaRM

    rows = []
    for name in names:
        wide = _wide(measures, name, conditions).dropna()
        (people, levels), f, p = wide.shape, np.nan, np.nan
        if levels < 2:
            continue
        if people >= FEWEST and np.allclose(wide.sub(wide.mean(axis=1), axis=0), 0):
            f, p = 0.0, 1.0  # F would be one rounding error over another
        elif people >= FEWEST:
            long = wide.melt(value_name="score", ignore_index=False).reset_index()
            with np.errstate(divide="ignore"):
                table = AnovaRM(long, "score", "participant", ["condition"]).fit().anova_table
            f, p = table["F Value"].iloc[0], table["Pr > F"].iloc[0]
        rows.append((name, people, f, levels - 1, (levels - 1) * max(people - 1, 0), p))
    found = pd.DataFrame(rows, columns=["measure", "n", "f", "df", "df_error", "p"])
    # The paper stops at p. With this many measures, one would then pass by chance in most studies.
    return found.assign(p_corrected=holm(found.p))


def reliability(responses: pd.DataFrame) -> pd.DataFrame:
    """Cronbach's alpha of each scale that has several items, over every survey filled in."""
    rows = []
    for scale, own in responses.groupby("scale", sort=False):
        wide = own.pivot(index=UNIT, columns="item", values="score")
        (surveys, items), total = wide.shape, wide.sum(axis=1).var()
        if items > 1:
            alpha = items / (items - 1) * (1 - wide.var().sum() / total) if total > 0 else np.nan
            rows.append((scale, items, surveys, alpha))
    return pd.DataFrame(rows, columns=["scale", "items", "surveys", "alpha"])


def accuracy_by_value(decisions: pd.DataFrame, values: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """Accuracy on the items whose selected values include each value, and on the others."""
    groups, totals = ["value", *by], {"decisions": "size", "right": "sum"}
    including = (
        values.merge(decisions[[*DECISION, "correct"]]).groupby(groups).correct.agg(**totals).reset_index()
    )
    overall = decisions.assign(every=0).groupby(["every", *by]).correct.agg(**totals).reset_index()
    both = including.assign(every=0).merge(overall, on=["every", *by], suffixes=("", "_all"))
    included = both.right / both.decisions
    excluded = (both.right_all - both.right) / (both.decisions_all - both.decisions)
    table = both[[*groups, "decisions"]].assign(
        included=included, excluded=excluded, change=included / excluded.where(excluded > 0) - 1
    )
    return table.sort_values(groups if by else "included", ascending=bool(by), ignore_index=True)


def _wide(measures: pd.DataFrame, name: str, conditions: Sequence[str]) -> pd.DataFrame:
    """Participants by the conditions in which the measure was taken."""
    wide = measures[measures.measure == name].pivot(index="participant", columns="condition", values="score")
    return wide[[condition for condition in conditions if condition in wide]].astype(float)


def _judged(tests: pd.DataFrame, corrected: np.ndarray, difference: pd.Series, column: str) -> pd.DataFrame:
    ahead = tests["second"].where(difference > 0, tests["first"])
    return tests.assign(p_corrected=corrected, **{column: ahead.where(corrected < ALPHA, UNSURE)})
