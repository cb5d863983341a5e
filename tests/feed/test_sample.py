import pandas as pd
import pyarrow as pa
import pytest

from limeade_app import ROOT
from limeade_core.text.vocabulary import Vocabulary
from simulations.sample import generate

WORDING = ROOT / "data/sample/wording.toml"


@pytest.fixture(scope="module")
def sample():
    return generate(WORDING, papers=400, feeds=12)


def test_the_seed_decides_the_sample(sample):
    for again, first in zip(generate(WORDING, papers=400, feeds=12), sample, strict=True):
        pd.testing.assert_frame_equal(again, first)
    assert not generate(WORDING, papers=400, feeds=1, seed=1)[0].equals(sample[0])


def test_papers_are_distinct_overlap_and_share_words_across_areas(sample):
    papers, _ = sample
    area = papers.categories.str[0]
    assert papers.title.is_unique and area.nunique() == 13
    assert not papers.abstract.str.contains("{", regex=False).any()
    assert 0.3 < papers.categories.str.len().eq(2).mean() < 0.5
    for word in ("agents", "attention"):
        assert area[papers.abstract.str.contains(word, case=False)].nunique() >= 4


def test_readers_rate_in_time_order_and_thumb_what_they_just_read_not_always_rightly(sample):
    papers, log = sample
    assert log.time.is_monotonic_increasing and log.feed_id.nunique() == 12
    assert log.groupby("feed_id").term.count().max() <= 20
    read = log.groupby("feed_id").shift()[log.term.notna()]
    thumbs = log[log.term.notna()]
    texts = (papers.title + papers.abstract).str.casefold().set_axis(papers.paper_id)
    assert all(
        term.casefold() in texts[paper] for term, paper in zip(thumbs.term, read.paper_id, strict=True)
    )
    assert 0.6 < (thumbs.label == read.label).mean() < 0.97


def test_what_the_papers_are_about_can_be_shown_as_terms(sample):
    papers, log = sample
    vocabulary = Vocabulary.learn(
        *(pa.chunked_array([papers[part].tolist()]) for part in ("title", "abstract"))
    )
    columns = [column for name in log.feed_id.unique() if (column := vocabulary.column(name)) is not None]
    assert vocabulary.is_topic[columns].mean() > 0.8
