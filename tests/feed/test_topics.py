import pyarrow as pa
import pytest

from limeade_core.text.vocabulary import Vocabulary

TITLE = "Question answering with named entity recognition and knowledge graphs: fairness that scaffolds the reader"
ABSTRACT = (
    "Fairness, and only fairness, scaffolds the work on knowledge graphs (KGs) and on a knowledge graph (KG). "
    "It is pretrained, and pretrained for the RS and the RS. A question is a question of high quality (HQ). "
    "It needs elbow, in passing. " + "It is so. " * 40
)


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary.learn(pa.chunked_array([[TITLE] * 30]), pa.chunked_array([[ABSTRACT] * 30]))


@pytest.mark.parametrize("term", ["fairness", "question answering", "knowledge graphs"])
def test_topics_are_shown(vocabulary, term):
    assert vocabulary.is_topic[vocabulary.column(term)]


@pytest.mark.parametrize(
    "term", ["scaffolds", "pretrained", "entity recognition", "question", "elbow", "RS", "HQ"]
)
def test_verbs_adjectives_fragments_and_vague_words_are_not(vocabulary, term):
    assert not vocabulary.is_topic[vocabulary.column(term)]


def test_an_abbreviation_its_plural_and_its_long_form_are_one_term(vocabulary):
    assert vocabulary.column("KG") == vocabulary.column("KGs") == vocabulary.column("knowledge graph")


def test_a_noun_that_mostly_leads_others_is_shown_and_a_verb_or_one_papers_name_is_not():
    abstract = (
        "We study music charts, music videos, music notation and music labels, and like music. "
        "Approaches to red teaming serve for red teaming. We aim to catch burglars, and to catch burglars. "
    )
    titles = ["Music charts for red teaming: how to catch burglars"] * 900
    abstracts = [abstract + "Cats nap. " * 60] * 900
    titles[0], abstracts[0] = "On Zorbix", "Zorbix, Zorbix and Zorbix."
    vocabulary = Vocabulary.learn(pa.chunked_array([titles]), pa.chunked_array([abstracts]))
    shown = {
        term: vocabulary.is_topic[vocabulary.column(term)]
        for term in ("music", "red teaming", "catch burglars", "Zorbix")
    }
    assert shown == {"music": True, "red teaming": True, "catch burglars": False, "Zorbix": False}
