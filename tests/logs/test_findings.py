import pandas as pd
import pytest

from limeade_app import findings
from limeade_core.errors import LimeadeError
from limeade_core.settings import FeedSettings
from simulations import answers, runs
from simulations.replay import ReplaySettings

ODD = ReplaySettings(presets=("hybrid",), sizes=(2,), samples=1, strength=0.0)


@pytest.mark.parametrize(
    ("left", "opening"), [([9, 9, 4, 9], "No"), ([9, 9, 3, 9], "Some are"), ([0, 9, 3, 9], "Yes")]
)
def test_running_out_is_judged_on_last_pages_under_the_policy_in_use(left, opening):
    rows = [
        (feed, policy, actions, unrated if (policy, actions) == ("greedy", 1) else 20)
        for feed, unrated in enumerate(left)
        for policy in ("greedy", "fresh")
        for actions in (0, 1)
    ]
    result = pd.DataFrame(rows, columns=["feed_id", "policy", "actions", "unrated_terms"])
    result = result.assign(gamma=4.0, step=0, unique_terms=20)
    answer = answers.running_out(result, FeedSettings(policy="greedy"))
    assert answer.startswith(f"{opening}:")
    assert f"offers {sum(left) / 4:.1f} terms" in answer


def test_an_experiment_with_odd_settings_becomes_the_verdict_only_by_name(used):
    odd = runs.run(used, ODD)
    assert findings.evidence(used)["replay"].settings == ReplaySettings()
    named = findings.evidence(used, [odd.run_id])
    assert findings.due(named, [odd.run_id]) == []
    assert findings.due(named) == [ReplaySettings()]
    assert "--strength 0" in findings.find(named, used.defaults)["replay"].notes[-1]


def test_a_stale_run_is_marked_and_due(used):
    assert findings.due(findings.evidence(used)) == []
    used.feed("vision-fan-0").rate("robotics-2", 1)
    stale = findings.evidence(used)
    assert findings.due(stale) == list(findings.STANDARD.values())
    assert all(findings.STALE in finding.notes for finding in findings.find(stale, used.defaults).values())


def test_a_run_that_answers_no_question_is_refused(shared_used):
    for run_id in ("nothing", runs.latest(shared_used, "audit").run_id):
        with pytest.raises(LimeadeError, match=run_id):
            findings.evidence(shared_used, [run_id])
