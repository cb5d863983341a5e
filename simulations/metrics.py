"""Ranking quality of many lists at once. Tied papers share their ranks' gain equally."""

import numpy as np

METRICS = ("ndcg", "ndcg_at_k", "dcg", "average_precision", "auc")


def measure(scores: np.ndarray, liked: np.ndarray, k: int = 10) -> dict[str, np.ndarray]:
    """A list is a row of both arrays, and holds a like and a dislike. `chance` is a random order's NDCG."""
    order = np.argsort(-scores, axis=1)
    scores, liked = np.take_along_axis(scores, order, 1), np.take_along_axis(liked, order, 1)
    lists, length = scores.shape
    likes, ranks = liked.sum(axis=1), np.arange(length)

    # Each paper's tie spans the ranks first to end - 1.
    opens = np.c_[np.ones(lists, bool), scores[:, 1:] != scores[:, :-1]]
    first = np.maximum.accumulate(np.where(opens, ranks, 0), axis=1)
    closes = np.roll(opens, -1, axis=1)
    end = np.minimum.accumulate(np.where(closes, ranks + 1, length)[:, ::-1], axis=1)[:, ::-1]

    gain = np.r_[0, np.cumsum(1 / np.log2(ranks + 2))]
    gain_to_k = gain[np.minimum(np.arange(length + 1), k)]
    dcg, dcg_at_k = (
        (liked * (total[end] - total[first]) / (end - first)).sum(axis=1) for total in (gain, gain_to_k)
    )
    precision = np.take_along_axis(liked.cumsum(axis=1), end - 1, 1) / end
    dislikes_above = (liked * (first + end - 1) / 2).sum(axis=1) - likes * (likes - 1) / 2
    return {
        "ndcg": dcg / gain[likes],
        "ndcg_at_k": dcg_at_k / gain_to_k[likes],
        "dcg": dcg,
        "average_precision": (liked * precision).sum(axis=1) / likes,
        "auc": 1 - dislikes_above / (likes * (length - likes)),
        "chance": likes / length * gain[length] / gain[likes],
    }
