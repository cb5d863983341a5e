import os
import shutil

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from tests.support import Server, make_library

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")
expect.set_options(timeout=45_000)


@pytest.fixture(scope="session")
def shared_library(tmp_path_factory):
    """Built once, for tests that change nothing."""
    return make_library(tmp_path_factory.mktemp("shared") / "store")


@pytest.fixture
def library(shared_library, tmp_path):
    """A copy of the small test library, to change at will."""
    return type(shared_library).open(shutil.copytree(shared_library.store.path, tmp_path / "store"))


@pytest.fixture(scope="session")
def browser():
    executable = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        context.set_default_timeout(45_000)
        yield context.new_page()


@pytest.fixture
def serve():
    """serve(store, *options) starts `limeade app` on a free loopback port, until the test ends."""
    servers = []

    def start(store, *options, **keywords):
        servers.append(Server(store, *options, **keywords))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
