"""Does a thumb visibly move the first page, and can a wrong one wreck a feed?"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from limeade_core.advice.algorithm import Advice
from limeade_core.seeds import generator
from limeade_core.text.recommender import PAGE, Recommender, Taught, best
from simulations import draws
from simulations.replay import Trial, evaluate

STRENGTHS = (0.3, 1.0, 3.0)


def page_changes(recommender: Recommender, taught: Taught, name: str) -> Iterator[dict[str, Any]]:
    """For a topic that 3 to 5 of the first 8 papers hold: how many hold it after a thumb."""
    index, rng = recommender.index, generator(name)
    judged = draws.Judged.of(index, taught)
    three_likes = rng.permutation(np.flatnonzero(judged.liked))[:3]
    for start in (three_likes, draws.sampled(judged, 10, 1, rng)[0]):
        ratings = judged.ratings(start)
        unrated = ~np.isin(np.arange(len(index)), list(ratings))
        page = best(recommender.fit([Taught(ratings)])[0].scores(), PAGE, unrated)
        holders = np.bincount(index.tfidf[page].indices, minlength=index.tfidf.shape[1])
        for column in rng.permutation(np.flatnonzero((abs(holders - 4) <= 1) & index.vocabulary.is_topic))[
            :2
        ]:
            term = str(index.vocabulary.terms[column])
            thumbs = [Advice(term, label, strength) for label in (1, -1) for strength in STRENGTHS]
            scores = recommender.fit([Taught(ratings, [thumb]) for thumb in thumbs]).scores()
            for thumb, own in zip(thumbs, scores.T, strict=True):
                change = np.isin(best(own, PAGE, unrated), index.holders(term).rows).sum() - holders[column]
                yield {
                    "thumb": thumb.a,
                    "strength": thumb.strength,
                    "change": change,
                    "obeyed": change * thumb.a > 0,
                }


def wrong_thumbs(recommender: Recommender, taught: Taught, name: str) -> dict[str, float]:
    """NDCG from ten ratings, and with the feed's best term thumbed down or its worst thumbed up."""
    judged = draws.Judged.of(recommender.index, taught)
    wrong = {
        arm: [advice._replace(a=-label) for advice in taught.advice if advice.a == label][:1]
        for arm, label in (("none", 0), ("wrong down", 1), ("wrong up", -1))
    }
    trials = [
        Trial(
            {arm: Taught(judged.ratings(training), advice) for arm, advice in wrong.items()},
            np.setdiff1d(np.arange(len(judged.rows)), training),
        )
        for training in draws.sampled(judged, 10, 10, generator(name))
    ]
    (measures,) = evaluate(recommender, judged, [trials])
    return {arm: measures[arm]["ndcg"] for arm in wrong} | {"chance": measures["none"]["chance"]}
