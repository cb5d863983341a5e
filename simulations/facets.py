"""How good facet classifiers are, and how faithful their highlights."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from limeade_core.facets import Facet, FacetSettings
from limeade_core.facets.facet import Learnt
from limeade_core.facets.highlights import METHODS, Sentences
from limeade_core.facets.labels import RECIPES, UNLABELLED, truth_of
from limeade_core.library import Library
from limeade_core.progress import Progress, silent
from limeade_core.seeds import generator

BINS = 10


def learn_recipes(
    library: Library, settings: FacetSettings, recipes: Sequence[str] = RECIPES, progress: Progress = silent
) -> list[Learnt]:
    """On the same folds. The store's own facets stay as they are."""
    from limeade_core.facets.learning import learn

    index = library.index
    return [Learnt(index, learn(index, replace(settings, recipe=recipe), progress)) for recipe in recipes]


def reliability(learnt: Learnt) -> pd.DataFrame:
    """For each value and tenth of confidence: the labelled items, and how they were judged before any correction."""
    values, labelled = learnt.classifiers.values, learnt.models != UNLABELLED
    tables = []
    for value, truth in zip(values, truth_of(learnt.index, values)[labelled].T, strict=True):
        facet = Facet(learnt, value)
        confidence, predicted = facet.confidence[labelled], facet.predicted[labelled]
        bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
        sums = {
            "items": None,
            "expected": confidence,
            "examples": truth,
            "predicted": predicted,
            "hits": truth & predicted,
        }
        table = pd.DataFrame({name: np.bincount(bins, each, BINS) for name, each in sums.items()})
        tables.append(table.rename_axis("bin").reset_index().assign(value=value))
    return pd.concat(tables).assign(recipe=learnt.classifiers.settings.recipe).query("items > 0")


def quality(bins: pd.DataFrame) -> pd.DataFrame:
    """The calibration error is the mean gap, over items, between their bin's confidence and its share of examples."""
    sums = (
        bins.assign(gap=(bins.expected - bins.examples).abs()).groupby(["recipe", "value"], sort=False).sum()
    )
    return pd.DataFrame(
        {
            "f1": 2 * sums.hits / (sums.examples + sums.predicted),
            "calibration_error": sums.gap / sums["items"],
            "precision": sums.hits / sums.predicted,
            "recall": sums.hits / sums.examples,
            "examples": sums.examples.astype(int),
            "labelled": sums["items"],
        }
    ).reset_index()


def diagram(bins: pd.DataFrame) -> pd.DataFrame:
    """The points of a reliability diagram, with all values pooled."""
    sums = bins.groupby(["recipe", "bin"])[["items", "expected", "examples"]].sum()
    means = {"confidence": sums.expected / sums["items"], "observed": sums.examples / sums["items"]}
    return sums[["items"]].assign(**means).reset_index()


def headline(table: pd.DataFrame) -> str:
    return "\n".join(
        f"The {recipe} recipe: macro F1 {own.f1.mean():.3f}, calibration error {own.calibration_error.mean():.3f}, "
        f"over {len(own)} values and {own.labelled.max():,} cross-validated items."
        for recipe, own in table.groupby("recipe", sort=False)
    )


def deletions(learnt: Learnt, *, samples: int = 2_000) -> pd.DataFrame:
    """For sampled predictions: whether a method highlights nothing, and what deleting its top two costs."""
    facets = [Facet(learnt, value) for value in learnt.classifiers.values]
    rng = generator("deletions", 0)
    rows = []
    for column, row in rng.permutation(np.argwhere([facet.predicted for facet in facets]))[:samples]:
        facet, sentences = facets[column], Sentences.of(learnt.index, row)
        weights, bias = facet.model(row)
        orders = facet.shares(row, sentences), facet.raw(row, sentences), rng.random(len(sentences.texts))
        for method, order in zip((*METHODS, "random"), orders, strict=True):
            kept = sparse.csr_array(sentences.counts[np.argsort(-order)[2:]].sum(axis=0)[None])
            drop = facet.confidence[row] - expit(learnt.features_of(kept) @ weights + bias).item()
            blank = float(not facet.levels(row, sentences, method).any()) if method in METHODS else np.nan
            rows.append((learnt.index.paper_ids[row], facet.value, method, blank, drop))
    return pd.DataFrame(rows, columns=["paper_id", "value", "method", "blank", "drop"])


def highlighting(learnt: Learnt) -> pd.DataFrame:
    """`deletions` by method. `lead` is how much more the default's top two cost, with its 95% margin."""
    trials = deletions(learnt)
    default = trials[trials.method == METHODS[0]]["drop"].to_numpy()
    trials["lead"] = np.repeat(default, trials.method.nunique()) - trials["drop"]
    table = trials.groupby("method", sort=False).agg(
        predictions=("drop", "size"),
        blank=("blank", "mean"),
        confidence_drop=("drop", "mean"),
        lead=("lead", "mean"),
        margin=("lead", lambda lead: 1.96 * lead.sem()),
    )
    return pd.concat({learnt.classifiers.settings.recipe: table}, names=["recipe"]).reset_index()
