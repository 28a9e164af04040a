import pytest

from teddy.conversations import sources
from tests.simulation import part

pytestmark = pytest.mark.slow


def test_a_small_fleet_keeps_every_promise_under_faults():
    outcome = part.run(seed=1, owners=20, steps=30)
    assert outcome.findings == {}
    assert 10 * outcome.tally["messages"] >= outcome.tally["runs"]
    assert all(
        outcome.tally[each] for each in ("faults", "messages", "runs of memory", "runs of reminder")
    )


def test_a_broken_rule_is_a_finding(monkeypatch):
    monkeypatch.setattr(sources, "consume", sources.release)
    findings = part.run(seed=1, owners=3, steps=1).findings
    assert "what is consumed is not what was imported" in findings
