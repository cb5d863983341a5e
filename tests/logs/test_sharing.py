"""In a browser, on a shared server."""

import hashlib
from threading import Thread

import pytest
from playwright.sync_api import expect

from simulations import runs
from tests.logs.provider import Provider
from tests.logs.support import LIVE, PAGES, download, go_to, settle, visit
from tests.support import free_port

SECRETS = """
editors = ["ann@example.org"]

[auth]
redirect_uri = "http://127.0.0.1:{port}/oauth2callback"
cookie_secret = "a made-up secret that only this test uses"
client_id = "limeade"
client_secret = "made-up"
server_metadata_url = "{provider}/.well-known/openid-configuration"
"""
CONTROLS = (
    'button:enabled:not([aria-haspopup], [data-testid="stElementToolbar"] *, [data-testid="stDownloadButton"] *), '
    'input[type="checkbox"]:enabled, input[type="radio"]:enabled, [role="tab"], .mark-rect path'
)


@pytest.fixture
def provider():
    with Provider() as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def shared(used, serve, provider, tmp_path):
    """A server whose runs are stale, which an editor's visit would mend."""
    used.feed(LIVE).rate("vision-3", -1)
    port, secrets = free_port(), tmp_path / "secrets.toml"
    secrets.write_text(SECRETS.format(port=port, provider=provider.url))
    return serve(used.store.path, "--share", "--address", "127.0.0.1", "--secrets", str(secrets), port=port)


def fingerprint(store):
    """Of every file but the cache of what was shown."""
    files = [file for file in store.path.rglob("*") if file.is_file() and "shown" not in file.parts]
    return {file: hashlib.sha256(file.read_bytes()).hexdigest() for file in files if file.name != "lock"}


def click_around(page):
    controls = page.get_by_test_id("stMain").locator(CONTROLS)
    for place in reversed(range(0, controls.count(), controls.count() // 8 + 1)):
        controls.evaluate_all(
            "(all, at) => all[at]?.dispatchEvent(new MouseEvent('click', {bubbles: true}))", place
        )
    settle(page)


def test_a_visitor_sees_no_single_feed_and_changes_nothing(page, shared, used):
    before, sent = fingerprint(used.store), []
    shared.url = f"http://dashboard.localhost:{shared.port}"  # visitors come by a name
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: sent.append(frame)))

    visit(page, shared, f"feed?feed={LIVE}")  # the server's first request, which skips app.py
    expect(page.get_by_text("This page is for editors")).to_be_visible()
    for name in PAGES:
        if name in ("data", "feed", "images", "studies"):
            visit(page, shared, name)
            expect(page.get_by_text("This page is for editors")).to_be_visible()
            expect(page.get_by_test_id("stSidebarNav").get_by_role("link", name=name)).to_have_count(0)
        else:
            go_to(page, name)
        expect(page.get_by_test_id("stSidebar")).to_contain_text("Read-only view")
        expect(page.get_by_test_id("stFileUploader")).to_have_count(0)
        click_around(page)

    visit(page, shared, "logs?view=Timeline&feed=someone")
    expect(page.get_by_text("A feed's timeline is for editors")).to_be_visible()
    for view, shown in (("Terms", "Terms never shown"), ("Audit", "helped their feed")):
        page.get_by_role("radio", name=view).click()
        expect(page.get_by_text(shown)).to_be_visible()
        settle(page)
    audit = runs.latest(used, "audit").run_id
    for link in ("replay?draws=77&controls=true", f"runs?first=audit+{audit}"):
        visit(page, shared, link)
    go_to(page, "overview")
    report = download(page, page.get_by_role("button", name="Download the report")).read_text("utf-8")

    assert "Does advice improve feeds?" in report
    assert any(b"Does advice improve feeds?" in frame for frame in sent)
    assert not any(b"-fan-" in frame for frame in sent)
    assert fingerprint(used.store) == before


def test_only_a_listed_user_becomes_an_editor_by_signing_in(page, shared, provider, used):
    def sign_in(email):
        provider.email = email
        page.get_by_role("button", name="Sign in to edit").click()
        expect(page.get_by_text(f"Signed in as {email}")).to_be_visible()

    visit(page, shared, "data")
    sign_in("bob@example.org")
    expect(page.get_by_text("who is not on the list of editors")).to_be_visible()
    visit(page, shared, "data")
    expect(page.get_by_text("This page is for editors")).to_be_visible()

    page.get_by_role("button", name="Sign out").click()
    sign_in("ann@example.org")
    visit(page, shared, f"feed?feed={LIVE}")
    page.get_by_role("button", name="More like this").first.click()
    expect(page.get_by_role("button", name="Rated (3)")).to_be_visible()
    expect(page.locator('[data-pending="0"] .toolbar')).to_be_visible()
    assert len(used.feed(LIVE).now.state.ratings) == 3

    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("button", name="Sign in to edit")).to_be_visible()
    visit(page, shared, "feed")
    expect(page.get_by_text("This page is for editors")).to_be_visible()
