"""The makers' own package runs, with its downloads answered by a mock."""

import io
import json
import sys
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from tests.support import limeade

FOLDER = "synergy-dataset-v1.0/Roe_2020"
LISTING = {"data": {"files": [{"directoryLabel": FOLDER, "dataFile": {"id": 7}}]}}


def zipped(files):
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def review():
    works = [
        {
            "id": f"https://openalex.org/W{number}",
            "title": title,
            "abstract_inverted_index": {title: [1], "On": [0]},
        }
        for number, title in enumerate(["Ants", "Bees"])
    ]
    labels = "openalex_id,label_included\nhttps://openalex.org/W0,1\nhttps://openalex.org/W1,0\n"
    return zipped(
        {f"{FOLDER}/labels.csv": labels, f"{FOLDER}/works_1.zip": zipped({"1.json": json.dumps(works)})}
    )


@pytest.fixture
def fetch(desk, monkeypatch):
    requests = pytest.importorskip("requests")

    def get(url, timeout):
        if url.endswith("datafiles/"):
            raise requests.HTTPError("404")
        return SimpleNamespace(
            raise_for_status=lambda: None, json=lambda: LISTING, headers={}, content=review()
        )

    monkeypatch.setattr(requests, "get", get)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    monkeypatch.setenv("SYNERGY_SET", "classic")
    monkeypatch.delenv("SYNERGY_PATH", raising=False)
    return lambda *names: limeade("fetch", "synergy", *names, "--store", desk.store.path, "--no-index")


def test_a_review_becomes_a_feed(desk, fetch):
    result = fetch("Roe_2020")
    assert result.stdout.startswith("Roe_2020 (papers): 2 read = 2 added")
    assert desk.papers("paper_id", "abstract") == [("W0", "On Ants"), ("W1", "On Bees")]
    assert desk.ratings("Roe_2020") == {"W0": 1, "W1": -1}
    assert fetch("Roe_2020").stdout.count("2 unchanged") == 2


def test_a_copy_on_disk_is_used(desk, fetch, monkeypatch, tmp_path):
    ZipFile(io.BytesIO(review())).extractall(tmp_path)
    (tmp_path / FOLDER).rename(tmp_path / "Local_2021")
    monkeypatch.setenv("SYNERGY_PATH", str(tmp_path))
    fetch("Local_2021")
    assert desk.ratings("Local_2021") == {"W0": 1, "W1": -1}


def test_an_unknown_review_spares_those_before_it(desk, fetch):
    result = fetch("Roe_2020", "Nobody_1900")
    assert result.exit_code == 1
    assert "Could not get the SYNERGY review Nobody_1900" in result.stderr
    assert len(desk.events()) == 2


def test_without_the_extra(fetch, monkeypatch):
    monkeypatch.setitem(sys.modules, "synergy_dataset", None)
    assert "pip install synergy-dataset" in fetch("Roe_2020").stderr
