import pytest

from limeade_core import LimeadeError
from simulations.studies.design import MOST_BYTES, load, parse
from simulations.studies.steps import steps
from tests.studies.scripted import edited


def test_the_presets_are_the_papers_designs():
    feed, facets = parse(load("feed")), parse(load("facets"))
    assert (feed.seed_papers, feed.minutes, feed.top, len(feed.choices)) == (3, 10, 20, 5)
    assert [condition.interface for condition in feed.conditions] == ["ratings", "limeade"]
    assert [(each.name, each.confidence, each.highlights) for each in facets.conditions] == [
        ("Baseline", False, False),
        ("Conf", True, False),
        ("Sent", False, True),
        ("Conf+Sent", True, True),
    ]
    assert [len(scale.items) for scale in facets.scales] == [1, 1, 3, 4, 10, 6]
    assert sum(step.kind == "item" for step in steps(facets)) == 40


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_design_reads_alike_however_it_was_saved(tmp_path, encoding):
    toml = edited("feed", title='"Étude d’été"')
    (tmp_path / "mine.toml").write_text(toml, encoding, newline="\r\n")
    assert load(tmp_path / "mine.toml") == toml


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("", 'kind = "feed"'),
        ("kind = [1]", 'kind = "feed"'),
        ("kind = feed", "not valid TOML.*line 1"),
        ('kind = "feed"', "title: it is missing"),
        ("minuets = 3\n" + load("feed"), "minuets: there is no such key"),
        (edited("feed", minutes='"ten"'), "minutes: .*number"),
        (edited("feed", minutes="nan"), "minutes: "),
        (edited("feed", held_out=30), "held_out: .*less than 1"),
        (edited("feed", interface='"limeade"\npolicy = "best"'), "conditions 1: The policy must be"),
        (edited("feed", name='"limeade"'), "Two conditions are named 'limeade'"),
        (edited("feed", points=1), "scales 1 points"),
        (load("facets").replace('"difficulty"', '"accuracy"'), "Two measures are named 'accuracy'"),
        (edited("facets", fewest_values=4), "fewest_values is more"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_design_is_refused_with_its_cause(toml, message):
    with pytest.raises(LimeadeError, match=message):
        parse(toml)


def test_missing_and_oversized_files_are_refused(tmp_path):
    with pytest.raises(LimeadeError, match="neither a preset"):
        load(tmp_path / "big.toml")
    (tmp_path / "big.toml").write_bytes(b"#" * (MOST_BYTES + 1))
    with pytest.raises(LimeadeError, match="more than 200,000 bytes"):
        load(tmp_path / "big.toml")
