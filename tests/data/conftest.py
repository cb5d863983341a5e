import pytest

from limeade_core import Library
from tests.data.arxiv_server import Arxiv
from tests.data.desk import Desk


@pytest.fixture
def desk(tmp_path):
    return Desk(Library.open(tmp_path / "empty"))


@pytest.fixture
def arxiv():
    with Arxiv() as server:
        yield server
        server.shutdown()
