import numpy as np
import pytest
from scipy.special import expit

from limeade_core import LimeadeError
from limeade_core.facets import highlights
from limeade_core.facets.highlights import Sentences
from simulations.facets import deletions
from tests.support import make_library, make_papers


def test_shares_and_the_bias_add_up_to_the_logit_after_a_correction_too(facets):
    facets.advise("robotics", "drone", -1)
    facet = facets["robotics"]
    for row in range(0, 360, 20):
        total = facet.shares(row, Sentences.of(facets.index, row)).sum() + facet.model(row)[1]
        assert total == pytest.approx(facet.logits[row], abs=1e-3)


def test_equation_1_judges_each_sentence_as_an_item_and_bins_as_the_paper_does(shared_facets):
    facet, index = shared_facets["security"], shared_facets.index
    row = int(facet.logits.argmax())
    sentences, (weights, bias) = Sentences.of(index, row), facet.model(row)
    counts = sentences.counts.toarray()
    vectors = np.where(counts, 1 + np.log(counts.clip(1)), 0) * index.arrays["idf"]
    raw = expit(vectors / np.linalg.norm(vectors, axis=1, keepdims=True) @ weights + bias)
    np.testing.assert_allclose(facet.raw(row, sentences), raw, atol=1e-4)
    influence = highlights.equation_1(np.array([0.1, 0.5, 0.6, 0.61, 0.7, 0.8, 0.9, 0.91, 1]))
    assert highlights.levels(influence).tolist() == [0, 0, 0, 1, 1, 2, 3, 4, 4]
    with pytest.raises(LimeadeError, match="shares or equation-1"):
        facet.levels(row, sentences, "lime")


def test_every_prediction_is_highlighted_and_its_top_sentences_matter(shared_facets):
    means = deletions(shared_facets.learnt, samples=120).groupby("method")[["blank", "drop"]].mean()
    assert means.blank["shares"] == 0
    assert means["drop"]["shares"] > 1.5 * means["drop"]["random"] > 0


def test_sentences_add_up_to_the_text(tmp_path):
    texts = {
        "Dr. Li flew 3.5 km, e.g. by drone. It fell!  Why?": 3,
        " 🤖 Same. Same.\n\nSame. ": 3,
        "no full stop": 1,
        "": 0,
    }
    papers = make_papers(5)
    papers.loc[: len(texts) - 1, "abstract"] = list(texts)
    index = make_library(tmp_path / "store", papers, log=papers[:0]).index
    for row, count in enumerate(texts.values()):
        title, *sentences = Sentences.of(index, row).texts
        (paper,) = index.records([row])
        assert (title, "".join(sentences), len(sentences)) == (paper["title"], paper["abstract"], count)
