import io

import pandas as pd
import pytest

from simulations import audit
from simulations.replay import ReplaySettings, replay
from tests.support import limeade, make_library, make_log, make_papers

FEED = "fairness-fan-0"


@pytest.fixture
def misled(tmp_path):
    """One feed, with a thumb up on another subject's term among its three good ones."""
    papers = make_papers()
    library = make_library(tmp_path / "store", papers, make_log(papers).query("feed_id == @FEED"))
    library.feed(FEED).advise("malware", 1, strength=5)
    return library


def replayed(library):
    result = replay(library, ReplaySettings(presets=("hybrid",)))
    return result.ndcg[result.arm == "limeade"].mean()


def test_an_effect_is_what_the_replay_loses_when_the_thumb_is_withdrawn(misled):
    worst = audit.audit(misled).sort_values("effect").iloc[0]
    assert (worst.term, worst.verdict) == ("malware", audit.HURT)
    before = replayed(misled)
    misled.feed(FEED).withdraw("malware")
    assert (worst.ndcg, worst.effect) == pytest.approx((before, before - replayed(misled)), abs=1e-3)


def test_feeds_with_few_ratings_or_only_likes_are_said_to_be_so(misled):
    misled.feed("thumbs only").advise("drone", 1)
    likes = misled.feed("likes only")
    with likes.batch() as batch:
        for number in range(6):
            batch.rate(f"robotics-{number}", 1)
        batch.advise("drone", 1)
    result = audit.audit(misled).set_index("feed_id")
    assert result.verdict["thumbs only"] == audit.UNTESTED
    assert result.stand_ins["likes only"]
    assert result.effect["likes only"] > 0
    assert "1 could not be tested" in audit.headline(result)


def test_the_command_prints_a_row_a_thumb(misled):
    result = limeade("audit", "--store", misled.store.path, "--samples", 2, "--format", "csv")
    assert len(pd.read_csv(io.StringIO(result.stdout))) == 4
    assert "Of 4 thumbs" in result.stderr
    assert limeade("audit", "--store", misled.store.path, "--samples", 0).exit_code == 1
