"""The last release itself is used and stopped in the middle of its work, and today's goes on."""

import io
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest

from tests.support.cluster import Cluster
from tests.support.servers import eventually
from tests.support.stand_ins import Reply, proposal
from tests.support.web import bearer
from tests.support.world import NO_SLOTS

RELEASE = "a9aca84"
PLUGINS = {
    "93bba07": "services/teddy_cli/hermes_plugin",
    RELEASE: "shared/teddy/agents/hermes/plugin",
}
NO_LIMITS = {"schedule": NO_SLOTS, "quiet_hours": None, "idle_for": 0}
PLUGIN = """
import asyncio, sys
sys.path.insert(0, sys.argv[1])
import teddy as plugin
print(plugin.scene_context(platform="cli")["context"])
for typed in ("scene", "why", "pause 1d", "resume"):
    print(asyncio.run(plugin.command(typed)))
"""


def checked_out(release, parent):
    asking = ["git", "archive", "--format=zip", release, "shared", "services"]
    archive = subprocess.run(asking, cwd=Path(__file__).parents[2], capture_output=True)
    if archive.returncode:
        pytest.skip(f"left out: this checkout's history lacks {release}")
    with zipfile.ZipFile(io.BytesIO(archive.stdout)) as files:
        files.extractall(parent / release)
    return parent / release


def test_nothing_is_lost_doubled_or_widened_by_an_upgrade(
    tmp_path, database_url, model, receiver, request
):
    releases = {name: checked_out(name, tmp_path) for name in PLUGINS}
    release = releases[RELEASE]
    if database_url.startswith("postgresql"):  # The release must make its own schema.
        postgres = request.getfixturevalue("postgres")
        database_url = postgres.url(postgres.create())
    else:
        database_url = f"sqlite:///{tmp_path}/released.db"
    settings = {"model_url": model.url, "model_timeout": 8, "sweep_interval": 1}
    with Cluster(tmp_path, database_url=database_url, **settings) as teddy:
        teddy.environment["PYTHONPATH"] = f"{release}/shared:{release}/services"
        old = teddy.up()
        assert teddy.api.get("/v1/profiles/default/export").status_code == 404
        channel = receiver.channel | {"confirm": "ack"}
        teddy.put(
            timezone="UTC", ambient={"min_interval": 0}, dreaming=NO_LIMITS | {"channel": channel}
        )
        token, wider_token = (
            teddy.post("/tokens", {"scopes": ["scene", "status", "control", *more]})["token"]
            for more in ([], ["lore", "recall"])
        )
        teddy.talk(user="I am allergic to walnuts.")
        teddy.await_scene()

        receiver.respond = lambda _: Reply(429)
        run_id = teddy.post("/runs", {"job": "dreaming"})["run_id"]
        eventually(
            lambda: receiver.letters and teddy.get(f"/runs/{run_id}")["reason"] == "awaiting_send"
        )
        model.propose = lambda packet: model.closing.wait() and proposal(packet)
        teddy.talk(user="The dial sticks too.")
        eventually(lambda: len(model.packets) == 2, what="an open claim")
        for process in [*psutil.Process(old.pid).children(), old]:
            process.kill()
        old.wait()

        del model.propose, receiver.respond, teddy.environment["PYTHONPATH"]
        refused = len(receiver.letters)
        teddy.up()

        assert teddy.await_scene(revision=2)["kind"] == "proposal"
        assert model.packets[-1]["sources"][-1]["user"] == "The dial sticks too."
        eventually(lambda: teddy.get(f"/runs/{run_id}")["category"] == "sent")
        assert [each["run_id"] for each in receiver.letters[refused:]] == [run_id]
        eventually(
            lambda: "allergic to walnuts" in str(teddy.get("/lore")), what="the old text's entry"
        )
        assert (model.readings, len(model.briefs)) == ([], 1)
        assert json.loads(teddy.teddy("validate", "--json").stdout)["findings"] == []

        for path, body in [
            ("recall", {"query": "walnuts"}),
            ("context", {}),
            ("chat/command", {"text": "lore"}),
        ]:
            assert (
                teddy.api.post(
                    f"/v1/profiles/default/{path}", json=body, headers=bearer(token)
                ).status_code
                == 403
            )
        first, last = (folder / PLUGINS[name] for name, folder in releases.items())
        said = _with_plugin(first, tmp_path / "first", teddy.url, token)
        assert "[Teddy scene: location=workshop" in said
        assert said.endswith("Resumed.\n")
        assert "walnuts" not in said
        said = _with_plugin(last, tmp_path / "last", teddy.url, wider_token)
        assert "location=workshop" in said
        assert "Resumed." in said


def _with_plugin(plugin, folder, address, token):
    plugins = folder / "hermes" / "plugins"
    own = shutil.copytree(plugin, plugins / "teddy")
    saved = {"address": address, "profile": "default", "token": token, "chats": []}
    (own / "connection.json").write_text(json.dumps(saved))
    command = [sys.executable, "-S", "-c", PLUGIN, plugins]
    return subprocess.check_output(command, env={"TEDDY_PLUGIN_WAIT": "60"}, text=True)
