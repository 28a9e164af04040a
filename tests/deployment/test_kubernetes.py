"""The manifests, applied to a real API server whose controllers make the pods."""

import shutil

import pytest

from teddy.settings import Settings
from teddy_cli.commands.services import Served
from tests.support.kubernetes import ControlPlane
from tests.support.programs import ROOT
from tests.support.servers import eventually

STRICTLY = ("--validate=strict", "--warnings-as-errors")
COMPONENT = "app.kubernetes.io/component"


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    with ControlPlane(tmp_path_factory.mktemp("kubernetes")) as plane:
        for folder in ("k8s/base", "k8s/overlays/trial"):
            plane.kubectl("apply", *STRICTLY, "--kustomize", folder)
        yield plane


@pytest.fixture(scope="module")
def pods(plane):
    """One pod of each workload, by its component. Pod Security has admitted them all."""

    def made():
        found = {part(pod): pod for pod in plane.get("pods", "--namespace=teddy")}
        return found.keys() == {*Served, "migrate", "postgres", "redis"} and found

    return eventually(made, 180, "a pod of each workload")


def part(pod):
    labels = pod["metadata"]["labels"]
    return labels.get(COMPONENT, labels["app.kubernetes.io/name"])


def selected(plane, selector):
    terms = [f"{key}={value}" for key, value in selector.get("matchLabels", {}).items()]
    terms += [
        f"{each['key']} {each['operator'].lower()} ({','.join(each['values'])})"
        for each in selector.get("matchExpressions", [])
    ]
    return set(map(part, plane.get("pods", "--namespace=teddy", f"--selector={','.join(terms)}")))


def test_every_pod_is_bounded_and_read_only(pods):
    for pod in pods.values():
        (container,) = pod["spec"]["containers"]
        assert container["securityContext"]["readOnlyRootFilesystem"]
        assert pod["spec"]["automountServiceAccountToken"] is False
        for bound in ("requests", "limits"):
            assert container["resources"][bound].keys() == {"cpu", "memory"}


def test_each_service_runs_its_command_with_real_settings_and_a_probe(pods):
    settings = {f"TEDDY_{name.upper()}" for name in Settings.model_fields}
    for service in Served:
        (container,) = pods[service]["spec"]["containers"]
        variables = {each["name"] for each in container["env"]}
        assert container["args"] == ["teddy", "serve", service]
        assert {"TEDDY_DATABASE_URL", "TEDDY_BROKER_URL"} <= variables <= settings
        if service not in (Served.WEB, Served.FLOWER):
            assert container["livenessProbe"]["exec"]["command"] == ["teddy", "probe"]
            assert "TEDDY_PROBE_FILE" in variables


@pytest.mark.usefixtures("pods")
def test_services_budgets_and_policies_select_the_pods_that_they_are_meant_for(plane):
    for each in plane.get("services,poddisruptionbudgets", "--namespace=teddy"):
        selector = each["spec"]["selector"]
        found = selected(plane, {"matchLabels": selector.get("matchLabels", selector)})
        assert found == {each["metadata"]["name"].removeprefix("teddy-")}

    policies = plane.get("networkpolicies", "--namespace=teddy")
    assert {
        each["metadata"]["name"]: selected(plane, each["spec"]["podSelector"]) for each in policies
    } == {
        "teddy": {*Served, "migrate"},
        "teddy-clients": {"web"},
        "teddy-model-and-channels": {"proposal", "delivery", "web"},
        "postgres-and-redis": {"postgres", "redis"},
    }


def test_the_autoscaler_scales_proposal_by_a_metric_that_the_rules_record(plane):
    (autoscaler,) = (each["spec"] for each in plane.get("hpa", "--namespace=teddy"))
    plane.kubectl("get", "deployment", autoscaler["scaleTargetRef"]["name"], "--namespace=teddy")
    metric = autoscaler["metrics"][0]["external"]["metric"]["name"]
    assert f"record: {metric}\n" in (ROOT / "k8s/monitoring/rules.yaml").read_text()
    assert f"seriesQuery: {metric}\n" in (ROOT / "k8s/monitoring/adapter.yaml").read_text()


@pytest.mark.usefixtures("pods")
def test_the_server_does_refuse_a_root_pod_and_an_unknown_field(plane):
    root = plane.kubectl("run", "root", "--image=teddy", "--namespace=teddy", check=False)
    assert 'violates PodSecurity "restricted' in root.stderr

    typo = (ROOT / "k8s/base/autoscaler.yaml").read_text().replace("minReplicas", "minReplica")
    refused = plane.kubectl("apply", *STRICTLY, "--filename=-", input=typo, check=False)
    assert 'unknown field "spec.minReplica"' in refused.stderr


@pytest.mark.usefixtures("pods")
def test_an_upgrade_keeps_the_old_pods_until_the_new_are_ready(plane, tmp_path):
    kustomization = shutil.copytree(ROOT / "k8s", tmp_path / "k8s") / "overlays/trial"
    with (kustomization / "kustomization.yaml").open("a") as file:
        file.write("images: [{name: teddy, newTag: next}]\n")
    plane.kubectl("delete", "job", "teddy-migrate", "--namespace=teddy", "--ignore-not-found")
    plane.kubectl("apply", *STRICTLY, "--kustomize", kustomization)

    def running(new):
        pods = plane.get("pods", "--namespace=teddy", "--selector=app.kubernetes.io/name=teddy")
        images = [(part(pod), pod["spec"]["containers"][0]["image"]) for pod in pods]
        return {name for name, image in images if (image == "teddy:next") is new}

    eventually(lambda: running(new=True) == {*Served, "migrate"}, 180, "the new pods")
    assert running(new=False) >= set(Served)
