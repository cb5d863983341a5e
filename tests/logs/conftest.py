import shutil

import pandas as pd
import pytest

from limeade_core import Library
from limeade_core.store import Store
from simulations import runs
from simulations.audit import AuditSettings
from simulations.replay import ReplaySettings
from simulations.sweep import SweepSettings
from simulations.tradeoff import TradeoffSettings
from tests.logs.support import FORMULA, LIVE, MARKUP, MARKUP_FILE, PRIVATE_TERM
from tests.support import make_library, make_log, make_papers


@pytest.fixture
def store(tmp_path):
    """Empty."""
    return Store.open(tmp_path / "store")


@pytest.fixture(scope="session")
def shared_used(tmp_path_factory):
    """Six feeds logged one a day from 1 March 2026, a live feed, markup in all texts, and saved runs."""
    folder = tmp_path_factory.mktemp("used")
    papers = make_papers(per_topic=30)
    log = make_log(papers, feeds_per_topic=1)
    log["time"] = pd.Timestamp("2026-03-01 12:00") + pd.to_timedelta(log.feed_id.factorize()[0], "D")
    awkward = {"paper_id": "x1", "title": MARKUP, "abstract": FORMULA, "year": 2020, "categories": [MARKUP]}
    library = make_library(folder / "store", pd.concat([papers, pd.DataFrame([awkward])]), log)

    rows = [(MARKUP, "x1", None, 1), (MARKUP, None, MARKUP, 1), (MARKUP, None, FORMULA, -1)]
    pd.DataFrame(rows, columns=log.columns[:4]).to_csv(folder / MARKUP_FILE, index=False)
    library.import_files([folder / MARKUP_FILE])

    feed = library.feed(LIVE)
    feed.rate("robotics-1", 1)
    feed.saw(feed.page())
    feed.advise(PRIVATE_TERM, -1)
    library.facets.learn()
    sweep = SweepSettings(policies=("fresh", "greedy"), strengths=(1.0, 3.0), steps=2)
    for settings in (ReplaySettings(), TradeoffSettings(), AuditSettings(), sweep):
        runs.run(library, settings)
    return library


@pytest.fixture
def used(shared_used, tmp_path):
    return Library.open(shutil.copytree(shared_used.store.path, tmp_path / "used"))
