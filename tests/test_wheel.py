"""The built wheel works outside the checkout. It borrows this environment's dependencies."""

import os
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.support import make_log, make_papers


def test_the_wheel_imports_replays_and_serves_the_demo(tmp_path, serve, page, monkeypatch):
    monkeypatch.chdir(tmp_path)
    env = {"PYTHONPATH": str(tmp_path / "site")}

    def python(*words):
        done = subprocess.run([sys.executable, *words], env=os.environ | env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    alone = ["--no-deps", "--no-index"]
    python("-m", "pip", "wheel", *alone, "--no-build-isolation", Path(__file__).parent.parent)
    python("-m", "pip", "install", *alone, "--no-compile", "--target", "site", *tmp_path.glob("*.whl"))
    assert python("-c", "import limeade_app; print(limeade_app.ROOT)").startswith(str(tmp_path))

    (papers := make_papers()).to_parquet("papers.parquet")
    make_log(papers).to_csv("log.csv", index=False)
    python("site/bin/limeade", "import", "papers.parquet", "log.csv", "--encoder", "lsa")
    assert "better" in python("site/bin/limeade", "replay", "--preset", "hybrid")
    python("site/bin/limeade", "report", "-o", "report.html")

    python("site/bin/limeade", "demo", "--encoder", "lsa", "--no-open")
    page.goto(serve("data/demo", command=["demo"], env=env).url)
    expect(page.get_by_text("ranking quality", exact=False).first).to_be_visible()
    page.get_by_role("link", name="Feed").first.click()
    expect(page.get_by_role("heading", name="Feed", exact=True)).to_be_visible()
    expect(page.get_by_test_id("stException")).to_have_count(0)
