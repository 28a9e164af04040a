"""The Prometheus rules and the GitHub workflow, each read by its own program."""

from tests.support.programs import ROOT, run


def test_prometheus_accepts_the_rules_and_they_fire_as_the_cases_say():
    run("promtool", "check", "rules", "k8s/monitoring/rules.yaml")
    assert "SUCCESS" in run("promtool", "test", "rules", "tests/deployment/rule_cases.yaml").stdout


def test_actionlint_finds_nothing_in_the_workflow():
    assert run("actionlint", ROOT / ".github/workflows/test.yml").stdout == ""
