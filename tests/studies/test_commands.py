import io

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from limeade_app import ROOT
from limeade_core import Library
from simulations.studies import Results, Study
from simulations.studies.results import DATA, FINDINGS
from tests.studies.scripted import create, take_part
from tests.support import limeade


def study(library, *arguments):
    return limeade("study", *arguments, "--store", library.store.path)


def frame(result):
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout))


def test_from_an_edited_preset_to_exported_tables(library, tmp_path):
    design = tmp_path / "my pilot.toml"
    design.write_text(limeade("study", "preset", "feed").stdout.replace("top = 20", "top = 5"), "utf-8")
    made = study(library, "create", design, "--participants", 2, "--url", "https://lab.test/")
    links = frame(study(library, "links", "--add", 1, "--url", "https://lab.test", "--format", "csv"))
    assert links.participant.tolist() == ["P001", "P002", "P003"]
    assert links.link[0] in made.stdout
    assert "Finished: 0 of 3 invited" in study(library, "results").stderr

    person = take_part(Study(library, "my-pilot"), "P001", until="comment")
    person.answer("comment", {"answers": ["=1+1"]})
    assert "intuitiveness" in study(library, "results").stdout
    assert len(frame(study(library, "results", "--table", "blind-ratings", "--format", "csv"))) == 10
    assert study(library, "results", "my-pilot", "-o", tmp_path / "out").exit_code == 0
    assert {file.stem for file in (tmp_path / "out").iterdir()} == {
        "design",
        *FINDINGS["feed"],
        *DATA["feed"],
    }
    assert pd.read_csv(tmp_path / "out/comments.csv").comment.iloc[-1] == "'=1+1"


def test_mistakes_get_one_message_and_deleting_spares_other_studies(library):
    create(library, "feed", name="a")
    take_part(create(library, "feed", name="ab"), "P001")
    for arguments, message in [
        (("create", "feed", "--name", "a"), "already"),
        (("create", "feed", "--name", "a/b"), "A study's name"),
        (("create", "feed", "--participants", 0), "from 1 to 5,000"),
        (("create", "fed"), "neither a preset"),
        (("results",), "Name a study: ab, a"),
        (("results", "b"), "no study named 'b'"),
        (("results", "a", "--table", "anova"), "no table 'anova'"),
        (("delete", "a", "P009", "--yes"), "no participant 'P009'"),
    ]:
        result = study(library, *arguments)
        assert result.exit_code == 1
        assert message in result.stderr
    assert study(library, "delete", "a", "--yes").exit_code == 0
    assert Results(Study.open(library)).analysed == ["P001"]


def test_a_study_moves_to_another_store_in_an_export(tagged, tmp_path):
    moved = tmp_path / "moved"
    take_part(original := create(tagged, "facets", batches=1), "P001")
    limeade(
        "export", "events", "--scope", "study", "-o", tmp_path / "study.csv", "--store", tagged.store.path
    )
    assert limeade("import", tmp_path / "study.csv", "--store", moved).exit_code == 0
    decisions = [Results(each).table("decisions") for each in (original, Study.open(Library.open(moved)))]
    pd.testing.assert_frame_equal(*decisions)


@pytest.mark.parametrize("kind", ["feed", "facets"])
def test_the_page_makes_a_study_and_shows_its_results(tagged, monkeypatch, kind):
    monkeypatch.setenv("LIMEADE_STORE", str(tagged.store.path))
    monkeypatch.setattr("limeade_app.access.can_edit", lambda: True)
    monkeypatch.setattr("limeade_app.access.is_misdirected", lambda: False)
    page = AppTest.from_file(str(ROOT / "pages/studies.py"), default_timeout=120).run()
    page.selectbox[0].set_value(kind)
    next(button for button in page.button if button.label == "Create study").click().run()
    assert len(page.dataframe[0].value.link) == 24

    take_part(Study.open(tagged), "P001")
    for tab, element in [
        ("Progress", "dataframe"),
        ("Charts", "vega_lite_chart"),
        ("Statistics", "dataframe"),
        ("Data", "dataframe"),
        ("Design", "code"),
    ]:
        page.session_state["study-tab"] = tab
        assert not page.run().exception
        assert page.get(element)

    monkeypatch.setattr("limeade_app.access.can_edit", lambda: False)
    assert "for editors" in page.run().info[0].value
    assert not page.tabs
