"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support import limeade

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, *languages):
    return re.findall(rf"^```({'|'.join(languages)})\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(block):
    lines = block.replace("\\\n", " ").splitlines()
    return [
        shlex.split(line.removeprefix("$ "), True)[1:] for line in lines if re.match(r"(\$ )?limeade ", line)
    ]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python", "sh")], ids=lambda p: p.name
)
def test_examples_run(page, shared_library, tmp_path, monkeypatch):
    shutil.copytree(shared_library.store.path, tmp_path / "data/store")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LIMEADE_STORE", raising=False)
    names = {}
    for language, block in blocks(page, "python", "sh"):
        if language == "python":
            exec(compile(block, page.name, "exec"), names)
        for words in commands(block) if language == "sh" else ():
            result = limeade(*words)
            assert result.exit_code == 0, result.stderr


def test_commands_that_need_a_server_or_a_users_files_have_real_options():
    for words in (
        words for page in PAGES for _, block in blocks(page, "console") for words in commands(block)
    ):
        result = limeade(*words, "--help")
        assert result.exit_code == 0, (words, result.stderr)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
