import pytest
from sqlalchemy import false

from teddy.conversations import sources, tombstones
from teddy.memory import tellable
from tests.simulation import fleet, owners, part

pytestmark = pytest.mark.slow


def test_a_small_fleet_keeps_every_promise_under_faults(monkeypatch):
    monkeypatch.setattr(owners, "_EACH", 0.2)
    outcome = part.run(seed=1, owners=20, steps=40)
    assert outcome.findings == {}
    assert 10 * outcome.tally["messages"] >= outcome.tally["runs"]
    happened = ("faults", "runs of memory", "runs of reminder", "erased", "relayed", "private")
    assert all(outcome.tally[each] for each in happened)


@pytest.mark.parametrize(
    ("where", "name", "broken", "found"),
    [
        (sources, "consume", sources.release, {"what is consumed is not what was imported"}),
        (
            tombstones,
            "covers",
            lambda *_: False,
            {"erased text returned", "validate found something"},
        ),
        (tellable, "_is_private", lambda _: false(), {"something private was told"}),
    ],
)
def test_a_broken_rule_is_a_finding(monkeypatch, where, name, broken, found):
    monkeypatch.setattr(where, name, broken)
    monkeypatch.setattr(fleet, "_TALKS", 1)
    monkeypatch.setattr(owners, "_EACH", 0.4)
    assert found <= part.run(seed=1, owners=3, steps=8).findings.keys()
