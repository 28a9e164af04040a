from tests.chaos import one_machine, trial


def test_the_default_stack_survives_faults_a_stepping_clock_and_a_full_disk(tmp_path):
    plan = trial.Plan(faults=16, runs=50, profiles=20, rate=3, longest=5, one_machine=True)

    report = trial.run(plan, tmp_path)

    assert report["findings"] == []
    assert report["faults_by_kind"].keys() == set(map(str, one_machine.FAULTS))
