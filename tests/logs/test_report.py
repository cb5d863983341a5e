import html
import re
import shlex

import pytest

from limeade_app import GENERATED
from limeade_core import Library
from simulations import replay_summary, runs, sweep_summary
from tests.logs.support import LIVE, MARKUP_FILE, PRIVATE_TERM
from tests.support import limeade, make_library, make_log, make_papers


def report(library, file, *options):
    result = limeade("report", "--store", library.store.path, "-o", file, *options)
    assert result.exit_code == 0, result.stderr
    return file.read_text("utf-8")


def test_it_opens_with_no_network_and_names_nobody(shared_used, browser, tmp_path):
    file = tmp_path / "report.html"
    text = report(shared_used, file)
    with browser.new_context(offline=True) as context:
        page, asked = context.new_page(), []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(file.as_uri())
        body = page.inner_text("body")
        assert asked == [file.as_uri()]
        assert page.locator("script, img, link, iframe").count() == 0
        assert page.locator("figure svg:visible").count() == 9
    assert replay_summary.headline(runs.latest(shared_used, "replay").result) in body
    assert sweep_summary.headline(runs.latest(shared_used, "sweep").result) in body
    assert all(part in body for part in ("Method", "log.csv", MARKUP_FILE))
    assert not any(private in text for private in ("-fan-", LIVE, PRIVATE_TERM, str(shared_used.store.path)))


def test_its_commands_rebuild_it_from_the_data_alone(library, tmp_path):
    library.store.set("generated", True)
    first = report(library, tmp_path / "first.html")
    assert GENERATED in first
    *experiments, last = html.unescape(re.search("<pre>(.*)</pre>", first, re.DOTALL)[1]).splitlines()
    with library.store.write() as connection:
        connection.execute("DELETE FROM runs")
    for command in experiments:
        assert limeade(*shlex.split(command)[1:], "--store", library.store.path).exit_code == 0
    second = report(library, tmp_path / "second.html", *shlex.split(last)[2:-2])

    def without_times(text):  # and without Vega's ids, which count up in a process
        return re.sub(r"\d\d \w{3} \d{4}( at)? \d\d:\d\d|(clip|gradient_)\d+", "", text)

    assert without_times(first) == without_times(second)


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("label > 1", "not been measured"),
        ("label > 0 and term.isna()", "no advice to measure"),
        ("term.notna()", "No feed has enough ratings"),
    ],
)
def test_a_thin_log_still_gets_a_report(tmp_path, rows, said):
    papers = make_papers(per_topic=20)
    library = make_library(tmp_path / "store", papers, make_log(papers, 1).head(96).query(rows))
    assert said in report(library, tmp_path / "report.html")


def test_a_failure_leaves_the_old_file_whole(shared_used, tmp_path):
    (file := tmp_path / "report.html").write_text("old")
    empty = Library.open(tmp_path / "empty")
    for library, options in ((shared_used, ["--run", "nothing"]), (empty, [])):
        result = limeade("report", "--store", library.store.path, "-o", file, *options)
        assert (result.exit_code, file.read_text()) == (1, "old")
