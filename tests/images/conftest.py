import shutil

import pytest

from limeade_core.images import generated
from limeade_core.images.album import Album
from limeade_core.images.learners import DefaultLearner
from limeade_core.images.photos import Photos
from limeade_core.store import Store


@pytest.fixture
def empty(tmp_path):
    return Album(Store.open(tmp_path / "store"))


@pytest.fixture(scope="session")
def drawings(tmp_path_factory):
    """Built once, for tests that change nothing."""
    return generated.build(Album(Store.open(tmp_path_factory.mktemp("drawings"))))


@pytest.fixture
def learner(drawings, tmp_path):
    """On a copy of the drawings, to teach at will."""
    return DefaultLearner(Photos(Album(Store.open(shutil.copytree(drawings.store.path, tmp_path / "copy")))))
