"""The compose file, read by Compose itself, and its containers played by local processes."""

import json
import os
import re
import shlex
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest

from teddy.settings import Settings
from teddy_cli.commands.services import Served
from tests.support.cluster import BIN, TOKEN, Cluster
from tests.support.needs import need
from tests.support.programs import ROOT, run
from tests.support.servers import Postgres, eventually, free_port, program

SECRETS = {
    "POSTGRES_PASSWORD": "with@all:that/a?URL%minds",
    "REDIS_PASSWORD": "0a1b2c3d4e5f",
    "TEDDY_ADMIN_TOKEN": TOKEN,
}


def compose_config(folder, variables, check=True):
    shutil.copy(ROOT / "docker-compose.yml", folder)
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
    no_engine = {"HOME": str(folder), "DOCKER_HOST": f"unix://{folder}/no-engine"}
    return run("docker-compose", "config", "--format=json", cwd=folder, env=no_engine, check=check)


def services_of(folder, **settings):
    done = compose_config(folder, SECRETS | settings)
    assert done.stderr == ""
    return json.loads(done.stdout)["services"]


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(tmp_path, secret):
    done = compose_config(tmp_path, SECRETS | {secret: ""}, check=False)
    assert done.returncode != 0
    assert f"{secret} is missing a value: set it in .env" in done.stderr


def test_every_service_is_checked_and_only_loopback_is_published(tmp_path):
    services = services_of(tmp_path, TEDDY_PORT=9000)
    assert services.keys() == {*Served, "migrate", "postgres", "redis"}
    assert all("healthcheck" in each for name, each in services.items() if name != "migrate")
    assert not any("container_name" in each for each in services.values())  # It forbids --scale.
    assert {
        (name, port["host_ip"], port["published"], port["target"])
        for name, each in services.items()
        for port in each.get("ports", [])
    } == {("web", "127.0.0.1", "9000", 8330), ("flower", "127.0.0.1", "5555", 5555)}

    environment = services["web"]["environment"]
    named = {name.removeprefix("TEDDY_").lower() for name in environment if "TEDDY_" in name}
    assert named <= Settings.model_fields.keys()
    assert environment["TEDDY_PORT"] == "8330"


class Container:
    """A service's command and environment, with addresses on loopback and /tmp its own."""

    def __init__(self, service, image, ports, cluster):
        self._service, self._ports = service, ports
        self._log = cluster.folder / f"{len(cluster.processes):03}.log"
        self._tmp = self._log.with_suffix(".tmp")
        self._tmp.mkdir()
        given = {name: self._local(value) for name, value in service["environment"].items()}
        self._options = {"env": image | given, "cwd": self._tmp}
        with self._log.open("w") as log:
            command = service["command"]
            if command[0] == "redis-server":
                command = [*command, "--bind", "127.0.0.1", "--port", str(ports["6379"])]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, **self._options)
        cluster.processes.append(self.process)

    def healthy(self):
        assert self.process.poll() is None, self._log.read_text()
        _, *test = map(self._local, self._service["healthcheck"]["test"])
        if test[0] == "redis-cli":
            test[1:1] = ["-p", str(self._ports["6379"])]
        return subprocess.run(test, capture_output=True, **self._options).returncode == 0

    def _local(self, text):
        text = re.sub(r"^0\.0\.0\.0$|(?<=@)(postgres|redis)(?=:)", "127.0.0.1", text)
        text = re.sub(r"(?:^|(?<=:))\d{4}\b", lambda port: str(self._ports[port[0]]), text)
        return re.sub(r"^/tmp", str(self._tmp), text)


def image_environment(cluster):
    """The Dockerfile's variables, with the encoder fetched by the Dockerfile's command."""
    dockerfile = (ROOT / "Dockerfile").read_text().replace("\\\n", " ")
    dockerfile = dockerfile.replace("/opt/teddy/encoder", shlex.quote(f"{cluster.folder}/encoder"))
    cluster.teddy(*shlex.split(re.search(r"bin/teddy (download-encoder .*)", dockerfile)[1]))
    variables = shlex.split(re.search(r"^ENV (.*)", dockerfile, re.MULTILINE)[1])
    path = [BIN, Path(need(program("redis-server"), "Redis")).parent]
    return dict(each.split("=") for each in variables) | {
        "PATH": os.pathsep.join(map(str, path)),
        "HOME": str(cluster.folder / "nowhere"),
    }


def as_the_image_starts_it(postgres, environment):
    user, password = environment["POSTGRES_USER"], environment["POSTGRES_PASSWORD"]
    rules = postgres.folder / "data/pg_hba.conf"
    rules.write_text(f"host {user} all 127.0.0.1/32 scram-sha-256\n{rules.read_text()}")
    postgres.execute(f"ALTER ROLE {user} PASSWORD '{password}'")
    postgres.execute(f"CREATE DATABASE {user}")
    postgres.execute("SELECT pg_reload_conf()")


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


def test_its_commands_and_environment_make_a_scene_with_four_proposal_workers(tmp_path, stack):
    services = services_of(tmp_path)
    need(program("initdb"), "PostgreSQL")
    postgres = stack.enter_context(Postgres())
    as_the_image_starts_it(postgres, services["postgres"]["environment"])
    cluster = stack.enter_context(Cluster(tmp_path))
    stack.callback(lambda: print(cluster.logs))
    image = image_environment(cluster)
    ports = {"5432": postgres.port, "8330": cluster.environment["TEDDY_PORT"]}
    ports |= {"6379": free_port(), "5555": free_port()}

    def start(name):
        return Container(services[name], image, ports, cluster)

    redis = start("redis")
    eventually(redis.healthy, what="Redis")
    assert start("migrate").process.wait(300) == 0
    containers = [start(name) for name in [*Served, *["proposal"] * 3]]
    for container in containers:
        eventually(container.healthy, 300, "a health check")

    cluster.talk(3)
    assert cluster.await_scene()["kind"] == "proposal"
    assert httpx2.get(f"http://127.0.0.1:{ports['5555']}/", trust_env=False).status_code == 401
    metrics = cluster.api.get("/metrics").raise_for_status().text
    rules = (ROOT / "k8s/monitoring/rules.yaml").read_text()
    for name in set(re.findall(r"\((teddy_\w+)", rules)):
        assert re.search(rf"^{name}[ {{]", metrics, re.MULTILINE), f"the rules read {name}"

    for container in containers:
        container.process.terminate()
    assert {container.process.wait(90) for container in containers} <= {0, -15}
