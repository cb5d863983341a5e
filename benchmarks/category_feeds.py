"""Simulated feeds over real papers: a reader likes one venue or category, and gives good, weak or noisy advice."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from limeade_core.advice.algorithm import Advice
from limeade_core.seeds import digest, generator
from limeade_core.text.index import Index
from limeade_core.text.recommender import Taught
from limeade_core.text.search import categories, matching
from simulations.draws import Judged, sampled
from simulations.replay import Trial

QUALITIES = ("good", "weak", "noisy")


class CategoryFeed(NamedTuple):
    category: str
    dislikes: str
    """`near`: the papers most like the category that are not in it. `far`: any others."""
    quality: str
    taught: Taught


def category_feeds(index: Index, *, held_out: bool) -> Iterator[CategoryFeed]:
    """Half of the categories serve to choose settings, and the held-out half to report on them."""
    embeddings = index.pool.embeddings
    for category, count in sorted(categories(index).items()):
        if not 30 <= count <= len(index) / 12 or digest(category) % 2 != held_out:
            continue
        member = matching(index, categories=[category])
        others = np.flatnonzero(~member)
        nearness = embeddings[others] @ (embeddings[member].mean(axis=0) - index.pool.mean_embedding)
        for dislikes, source in (("near", others[np.argsort(-nearness)[:1_000]]), ("far", others)):
            rng = generator(category, dislikes)
            liked = rng.permutation(np.flatnonzero(member))[:60]
            # Feeds range from mostly disliked, as in screening, to evenly split.
            disliked = rng.permutation(source)[: rng.choice([60, 120, 180])]
            # A third of the papers give the reader its advice, and are then left out of the log.
            known, known_dislikes = liked[: len(liked) // 3], disliked[: len(disliked) // 3]
            ratings = dict.fromkeys(liked[len(known) :].tolist(), 1)
            ratings |= dict.fromkeys(disliked[len(known_dislikes) :].tolist(), -1)
            good = _advice(index, known, known_dislikes)
            weak = _advice(index, known[:2], known_dislikes[:2])
            flipped, replaced = rng.permutation(len(good))[:2]
            noisy = list(good)
            noisy[flipped] = good[flipped]._replace(a=-good[flipped].a)
            stray = rng.choice(index.tfidf[[rng.choice(known_dislikes)]].indices)
            noisy[replaced] = good[replaced]._replace(j=str(index.vocabulary.terms[stray]))
            for quality, advice in zip(QUALITIES, (good, weak, noisy), strict=True):
                yield CategoryFeed(category, dislikes, quality, Taught(ratings, advice))


def paired_trials(judged: Judged, taught: Taught, name: str) -> Iterator[list[Trial]]:
    """Ten draws for each of 2, 5 and 10 labels, without and with the advice."""
    for size in (2, 5, 10):
        yield [
            Trial(
                {
                    "baseline": Taught(ratings := judged.ratings(training)),
                    "limeade": Taught(ratings, taught.advice),
                },
                np.setdiff1d(np.arange(len(judged.rows)), training),
            )
            for training in sampled(judged, size, 10, generator(name, size))
        ]


def _advice(index: Index, liked: np.ndarray, disliked: np.ndarray) -> list[Advice[str]]:
    """Up on the three terms most typical of the liked papers, and down on the one most typical of the rest."""
    roots = index.pool.roots
    order = np.argsort(roots[disliked].mean(axis=0) - roots[liked].mean(axis=0), kind="stable")
    terms = index.vocabulary.terms
    return [*(Advice(str(terms[column]), 1) for column in order[:3]), Advice(str(terms[order[-1]]), -1)]
