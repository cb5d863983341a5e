from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from limeade_core.text import display

STEMS = {column: frozenset([str(column)]) for column in range(30)}


def paper(contribution, columns=None, rated=(), seed=0, stems=STEMS):
    columns = np.arange(len(contribution)) if columns is None else np.array(columns, int)
    return display.Candidates(columns, np.array(contribution, float), np.isin(columns, rated), stems, seed)


@pytest.mark.parametrize("gamma", [0, 1, 4])
def test_gamma_draws_follow_their_exact_probabilities(gamma):
    contribution = np.array([1.0, 0.95, 0.9, 0.8, 0.7])
    exact = {}
    for order in permutations(range(5), 4):
        left, exact[order] = (contribution**gamma).sum(), 1.0
        for position in order:
            exact[order] *= contribution[position] ** gamma / left
            left -= contribution[position] ** gamma
    page = [paper(contribution, seed=seed) for seed in range(30_000)]
    drawn = Counter(map(tuple, display.sample(page, gamma)))
    assert (
        chisquare([drawn[order] for order in exact], np.array(list(exact.values())) * len(page)).pvalue > 0.01
    )


@pytest.mark.parametrize("gamma", [1e6, np.inf])
def test_a_huge_gamma_is_greedy(gamma):
    assert display.sample([paper([5e-9, 4e-9, 3e-9, 2e-9, 1e-9])], gamma) == [[0, 1, 2, 3]]


def test_one_term_a_stem():
    stems = STEMS | {0: frozenset(["fair"]), 1: frozenset(["group", "fair"])}
    assert display.greedy([paper([6, 5, 4, 3, 2, 1], stems=stems)]) == [[0, 2, 3, 4]]


def test_fresh_swaps_rated_and_repeated_terms_for_new_ones():
    page = [paper([1, 0.99, 0.98, 0.97, 0.96, 0.95, 0.94, 0.93, 0.92], rated=[0])] * 2
    assert display.variety(page, display.greedy(page)) == (4, 3, 1)
    assert display.variety(page, display.fresh(page))[:2] == (8, 8)


@given(
    st.lists(st.dictionaries(st.integers(0, 29), st.floats(1e-3, 1), max_size=12), max_size=8),
    st.lists(st.integers(0, 29)),
)
def test_fresh_stays_faithful_and_never_offers_less_than_greedy(papers, rated):
    page = [paper(sorted(terms.values(), reverse=True), list(terms), rated) for terms in papers]
    picks = display.fresh(page)
    found = display.variety(page, picks)
    assert not found.faithfulness < display.FAITHFULNESS - 1e-9
    assert found.unrated_terms >= display.variety(page, display.greedy(page)).unrated_terms
    assert [len(set(picked)) for picked in picks] == [min(len(terms), 4) for terms in papers]
