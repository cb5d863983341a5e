import shutil

import pytest

from limeade_core import Library
from tests.studies.scripted import make_tagged_library


@pytest.fixture(scope="session")
def shared_tagged(tmp_path_factory):
    return make_tagged_library(tmp_path_factory.mktemp("tagged") / "store")


@pytest.fixture
def tagged(shared_tagged, tmp_path):
    """A library with learnt facets, some of whose predictions are false."""
    return Library.open(shutil.copytree(shared_tagged.store.path, tmp_path / "tagged"))
