import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from limeade_app import ROOT
from limeade_core.errors import LimeadeError
from limeade_core.store import Store, events, sql, views
from limeade_core.store.events import Event
from limeade_core.store.history import fold
from tests.support import limeade

STEPS = st.tuples(
    st.sampled_from(["rating", "advice", "no rating", "no advice", "undo", "redo"]),
    st.sampled_from("abB"),
    st.sampled_from([1, -1]),
)


@settings(max_examples=12)
@given(st.lists(STEPS, min_size=8, max_size=30))
def test_the_views_hold_what_the_feed_holds(tmp_path_factory, steps):
    log = []
    for what, name, label in steps:
        state = fold(log)
        log += {
            "rating": [Event("rating", name, label=label)],
            "advice": [Event("advice", "a", name, label)],
            "no rating": [Event("withdrawal", name)],
            "no advice": [Event("withdrawal", None, name)],
            "undo": [Event("undo", target=action.event_id) for action in state.actions[-1:]],
            "redo": [Event("redo", target=action.event_id) for action in state.redoable[-1:]],
        }[what]
    store, state = Store.open(tmp_path_factory.mktemp("sql")), fold(log)
    events.append(store, "f", [Event("setting"), *log])
    found = sql.query(
        store, "SELECT paper_id, label FROM ratings UNION ALL SELECT 'term ' || term, label FROM advice"
    )
    thumbs = {f"term {event.term}": event.label for event in state.advice.values()}
    assert sorted(map(tuple, found.values)) == sorted((state.ratings | thumbs).items())


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM events",
        "SELECT 1; DROP TABLE papers",
        "SET enable_external_access = true",
        "COPY papers TO '{}/out.csv'",
        "ATTACH '{}/other.duckdb'",
        "FROM read_csv('{}/mine.csv')",
        "SELEKT 1",
        "FROM nowhere",
        "",
    ],
)
def test_only_reading_the_store_is_allowed(shared_library, tmp_path, query):
    (tmp_path / "mine.csv").write_text("a\n1\n")
    before = shared_library.store.file.read_bytes()
    with pytest.raises(LimeadeError):
        shared_library.sql(query.format(tmp_path))
    assert shared_library.store.file.read_bytes() == before
    assert [file.name for file in tmp_path.iterdir()] == ["mine.csv"]


def test_the_command(shared_library, tmp_path):
    store = ("--store", shared_library.store.path)
    query = "SELECT label, count(*) AS n FROM ratings GROUP BY 1 ORDER BY 1;"
    found = limeade("sql", query, *store, "--format", "json")
    assert json.loads(found.stdout) == [{"label": -1, "n": 360}, {"label": 1, "n": 180}]
    assert limeade("sql", "SELECT '=1+1' AS a", *store, "--format", "csv").stdout == "a\n'=1+1\n"
    failed = limeade("sql", "SELECT colour FROM ratings", *store)
    assert (failed.exit_code, failed.stdout, "colour" in failed.stderr) == (1, "", True)
    assert "There is no store" in limeade("sql", query, "--store", tmp_path / "typo").stderr


@pytest.mark.parametrize("view", views.VIEWS)
def test_the_docs_list_each_views_columns(shared_library, view):
    row = re.search(rf"^\| `{view}` \|.*\|(.*)\|$", (ROOT / "docs/logs.md").read_text("utf-8"), re.MULTILINE)
    assert re.findall(r"\w+", row[1]) == list(shared_library.sql(f"FROM {view} LIMIT 0").columns)
