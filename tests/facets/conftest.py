import shutil

import pytest

from limeade_core import Library


@pytest.fixture(scope="session")
def shared_facets(shared_library, tmp_path_factory):
    """The test library's six topics, learnt once, for tests that change nothing."""
    store = shutil.copytree(shared_library.store.path, tmp_path_factory.mktemp("facets") / "store")
    facets = Library.open(store).facets
    facets.learn()
    return facets


@pytest.fixture
def facets(shared_facets, tmp_path):
    return Library.open(shutil.copytree(shared_facets.store.path, tmp_path / "learnt")).facets
