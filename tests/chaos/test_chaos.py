import pytest

from tests.chaos import faults, trial
from tests.support.needs import need
from tests.support.servers import program


@pytest.mark.slow
def test_every_kind_of_fault_doubles_nothing_loses_nothing_and_strands_nothing(tmp_path):
    need(program("initdb"), "PostgreSQL")
    need(program("redis-server"), "Redis")
    size = len(faults.TARGETS)
    plan = trial.Plan(faults=4 * size, together=size, runs=100, profiles=40, rate=4, longest=5)

    report = trial.run(plan, tmp_path)

    assert report["findings"] == []
    assert report["faults_by_kind"].keys() == set(map(str, faults.FAULTS))
