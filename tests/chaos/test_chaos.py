from tests.chaos import faults, trial
from tests.support.needs import need
from tests.support.servers import program


def test_every_kind_of_fault_doubles_nothing_loses_nothing_and_strands_nothing(tmp_path):
    need(program("initdb"), "PostgreSQL")
    need(program("redis-server"), "Redis")
    plan = trial.Plan(faults=len(faults.FAULTS), runs=100, profiles=16, rate=3, longest=3)

    report = trial.run(plan, tmp_path)

    assert report["findings"] == []
    assert report["faults_by_kind"].keys() == set(map(str, faults.FAULTS))
    assert report["runs_by_outcome"].keys() >= {
        "ambient published imported",
        "dreaming delivered delivered",
        "dreaming sent sent",
    }
