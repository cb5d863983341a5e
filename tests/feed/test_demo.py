from functools import partial

import pytest

from limeade_core import Library
from simulations import runs, sample
from tests.support import limeade


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    monkeypatch.setattr(sample, "generate", partial(sample.generate, papers=300, feeds=3))


def test_an_interrupted_build_resumes_in_a_store_of_its_own_and_is_not_repeated(
    library, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LIMEADE_STORE", str(library.store.path))
    stamp = library.store.stamp

    def interrupt(*given, **more):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(runs, "run", interrupt)
        assert limeade("demo", "--encoder", "lsa", "--no-open").exit_code == 1
    demo = Library.open(tmp_path / "data/demo")
    ratings = demo.feeds().ratings.sum()
    assert demo.generated

    assert "Building" in limeade("demo", "--no-open").stderr
    assert (len(demo.index), demo.feeds().ratings.sum()) == (300, ratings) and demo.facets.counts()
    built = demo.store.stamp
    assert "Building" not in limeade("demo", "--no-open").stderr
    assert limeade("replay", "--store", demo.store.path).exit_code == 0
    assert (demo.store.stamp, library.store.stamp) == (built, stamp)


def test_a_store_with_a_users_data_is_refused(shared_library):
    stamp = shared_library.store.stamp
    result = limeade("demo", "--store", shared_library.store.path, "--no-open")
    assert result.exit_code == 1 and "data of your own" in result.stderr
    assert shared_library.store.stamp == stamp
