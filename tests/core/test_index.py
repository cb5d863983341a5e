import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from limeade_core import Library, LimeadeError
from limeade_core.text import encoders, indexing, tfidf
from limeade_core.text.vocabulary import Vocabulary
from tests.support import make_library, make_papers

NO_LOG = pd.DataFrame()


def learn(*abstracts):
    return Vocabulary.learn(pa.chunked_array([["A title"] * len(abstracts)]), pa.chunked_array([abstracts]))


def add(library, papers, tmp_path, **options):
    papers.to_parquet(tmp_path / "more.parquet")
    library.import_files([tmp_path / "more.parquet"], **options)


def test_inflections_merge_in_their_commonest_spelling():
    vocabulary = learn("Graph networks.", "We prune graph networks.", "A graph network.", "graph networks")
    assert vocabulary.terms[vocabulary.column("Graph Network")] == "graph networks"


def test_no_bigram_crosses_a_stop_word_or_punctuation():
    vocabulary = learn(*["Robots, drones and satellites."] * 3)
    assert vocabulary.column("drones") is not None
    assert vocabulary.column("robots drones") is vocabulary.column("drones satellites") is None


def test_an_abbreviation_is_its_long_form():
    vocabulary = learn(*["We use reinforcement learning (RL). RL is hard."] * 3)
    assert vocabulary.column("RL") == vocabulary.column("reinforcement learning")
    assert vocabulary.terms[vocabulary.column("RL")] == "reinforcement learning (RL)"


def test_a_term_outside_the_vocabulary_acts_through_the_papers_that_hold_it(shared_library):
    index, term = shared_library.index, "study malware for"
    assert index.vocabulary.column(term) is None
    expected = {row for row, text in enumerate(index.papers["abstract"].to_pylist()) if term in text}
    assert set(index.holders(term).rows) == expected != set()


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_tiny_collection_makes_a_feed(tmp_path, count):
    library = make_library(tmp_path / "store", make_papers().head(count), NO_LOG)
    feed = library.feed("mine")
    feed.rate("fairness-0", 1)
    assert len(feed.page()) == count - 1
    assert all(np.isfinite(item.score) for item in feed.page())


def test_a_few_new_papers_join_the_generation_and_many_start_the_next(library, tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "SMALL", 0)
    before, papers = library.index, make_papers()
    twin = papers.head(1).assign(paper_id="twin", title="Something else")
    add(library, twin, tmp_path)
    after = library.index
    assert after.about.generation == before.about.generation
    assert (after.tfidf[:-1] != before.tfidf).nnz == 0
    counts = before.vocabulary.count(pa.chunked_array([[f"Something else. {twin.abstract[0]}"]]))
    assert after.tfidf[[-1]].toarray() == pytest.approx(
        tfidf.weigh(counts, before.arrays["idf"])[0].toarray()
    )
    add(library, papers.assign(paper_id="new " + papers.paper_id, title="New " + papers.title), tmp_path)
    assert library.index.about.generation == before.about.generation + 1


def test_embedding_resumes_where_it_was_cut_off(tmp_path, monkeypatch):
    calls = []

    def encode(texts):
        calls.append(len(texts))
        if len(calls) == 2:
            raise KeyboardInterrupt
        return np.array([[len(text), text.count("a"), 1] for text in texts], float)

    monkeypatch.setattr(encoders, "load", lambda name: encode)
    library = Library.open(tmp_path / "store")
    with pytest.raises(KeyboardInterrupt):
        add(library, make_papers(), tmp_path, encoder="stand-in")
    assert len(library.update_index()) == 360
    assert calls == [256, 104, 104]


def test_the_real_encoder_knows_meaning_and_agrees_with_sentence_transformers():
    texts = ["A physician treats the illness.", "The doctor cures a disease.", "Sharding a column store."]
    ours, reference = (encoders.load(name)(texts) for name in (encoders.DEFAULT, encoders.MINILM))
    ours = ours / np.linalg.norm(ours, axis=1, keepdims=True)
    assert ours[0] @ ours[1] > ours[0] @ ours[2] + 0.3
    assert (ours * reference).sum(axis=1).min() > 0.97


def test_an_encoder_that_cannot_load_changes_nothing(library, tmp_path):
    with pytest.raises(LimeadeError, match="--encoder lsa"):
        add(library, make_papers().head(1).assign(paper_id="new"), tmp_path, encoder=str(tmp_path / "none"))
    assert len(library.index) == 360


def test_search_puts_papers_with_every_word_first(shared_library):
    found = shared_library.search("malware drones", limit=3)
    texts = found.title + found.abstract
    assert (texts.str.contains("malware") & texts.str.contains("drone")).tolist() == [True] * 3
    assert shared_library.search("zebrafish").empty
