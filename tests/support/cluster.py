"""Teddy as its users run it: real processes, the real clock, and the HTTP API."""

import os
import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import httpx2
import psutil
from celery import Celery

from tests.support.pace import slow
from tests.support.servers import eventually, free_port
from tests.support.world import exchanges, message

BIN = Path(sys.executable).parent
TOKEN = "the-admin-token-of-the-tests"


class Cluster:
    """Settings are given without their prefix: `Cluster(folder, sweep_interval=1)`."""

    def __init__(self, folder, **settings):
        slow("real processes")
        self.folder = folder
        self.home = folder / "home"
        self.processes = []
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("TEDDY_")}
        self.configure(**{"home": self.home, "port": port, "admin_token": TOKEN} | settings)
        bearer = {"Authorization": f"Bearer {TOKEN}"}
        self.api = httpx2.Client(base_url=self.url, headers=bearer, timeout=60, trust_env=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.api.close()
        self.kill()

    def kill(self):
        for process in self.processes:
            if process.poll() is None:
                for each in [*psutil.Process(process.pid).children(recursive=True), process]:
                    with suppress(psutil.NoSuchProcess):
                        each.kill()
        for process in self.processes:
            process.wait()

    def configure(self, **settings):
        """For processes that start from now on."""
        self.environment |= {
            f"TEDDY_{name.upper()}": str(value) for name, value in settings.items()
        }

    def teddy(self, *arguments, check=True, **options):
        """Runs one command to its end."""
        command = [BIN / "teddy", *map(str, arguments)]
        done = subprocess.run(
            command, env=self.environment, capture_output=True, text=True, timeout=300, **options
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def start(self, *command):
        """Starts a program of this environment, such as `teddy` or `celery`."""
        with (self.folder / f"{len(self.processes):03}.log").open("w") as log:
            process = subprocess.Popen(
                [BIN / command[0], *command[1:]],
                env=self.environment,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)
        return process

    def serve(self, *services):
        started = [self.start("teddy", "serve", service) for service in services]
        if "web" in services:
            self.await_web()
        return started

    def up(self, *arguments):
        process = self.start("teddy", "up", *arguments)
        self.await_web()
        return process

    def await_web(self):
        eventually(lambda: self.api.get("/readyz").is_success, 180, "web", httpx2.TransportError)

    def consumers(self, queue):
        """How many workers say that they take this queue's messages."""
        with Celery(broker=self.environment["TEDDY_BROKER_URL"], set_as_current=False) as app:
            workers = app.control.inspect().active_queues() or {}
        return sum(each["name"] == queue for queues in workers.values() for each in queues)

    @property
    def logs(self):
        return "".join(file.read_text() for file in sorted(self.folder.glob("*.log")))

    def get(self, path, profile="default"):
        return self.api.get(f"/v1/profiles/{profile}{path}").raise_for_status().json()

    def post(self, path, body=None, profile="default"):
        return self.api.post(f"/v1/profiles/{profile}{path}", json=body).raise_for_status().json()

    def put(self, profile="default", **settings):
        return self.api.put(f"/v1/profiles/{profile}", json=settings).raise_for_status().json()

    def talk(self, count=1, profile="default", **fields):
        posted = exchanges(count, datetime.now(UTC), **fields)
        return self.post("/messages", {"messages": posted}, profile)

    def mirror(self, letter):
        where = {"session": letter["session"], "route": letter["route"]}
        posted = message("delivery", letter["text"], datetime.now(UTC), **where)
        return self.post("/messages", {"messages": [posted]}, letter["profile"])

    def await_scene(self, profile="default", revision=1):
        eventually(
            lambda: (self.get("/scene", profile)["revision"] or 0) >= revision, what="a scene"
        )
        return self.get("/scene", profile)
