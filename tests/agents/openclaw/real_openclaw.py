"""Real OpenClaw, from connecting to undoing it. `scripts/test-openclaw` runs this file."""

import json
import os
import socket
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.agent_model import AgentModel
from tests.support.cluster import Cluster
from tests.support.servers import eventually, free_port
from tests.support.telegram import GROUP, GUEST, OWNER, TOKEN, Telegram

FACT = "I am allergic to peanuts."
PINNED = "My sister is called Marit"


def config(model, telegram):
    provider = {"baseUrl": model.url, "apiKey": "none", "api": "openai-completions"}
    provider["models"] = [{"id": "mock", "name": "mock", "contextWindow": 128_000}]
    auth = {"mode": "token", "token": "test-token"}
    return {
        "gateway": {"mode": "local", "port": free_port(), "bind": "loopback", "auth": auth},
        "update": {"checkOnStart": False},
        "logging": {"file": "~/gateway.log"},
        "models": {"catalogRefresh": {"enabled": False}, "providers": {"mock": provider}},
        "agents": {
            "defaults": {"model": "mock/mock", "skipBootstrap": True, "heartbeat": {"every": "0m"}}
        },
        "plugins": {"allow": ["telegram"], "slots": {"memory": "none"}},
        "commands": {"ownerAllowFrom": [f"telegram:{OWNER}"]},
        "channels": {
            "telegram": {
                "botToken": TOKEN,
                "apiRoot": telegram.url,
                "streaming": {"mode": "off"},
                "dmPolicy": "allowlist",
                "allowFrom": [str(OWNER), str(GUEST)],
                "groups": {str(GROUP): {"requireMention": False}},
            }
        },
    }


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    # OpenClaw tries outside addresses by itself.
    assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == []
    folder = tmp_path_factory.mktemp("house")
    (state := folder / ".openclaw").mkdir()
    program = Path(os.environ["OPENCLAW_PROGRAM"])
    own = {"OPENCLAW_STATE_DIR": str(state), "OPENCLAW_NO_AUTO_UPDATE": "1", "DO_NOT_TRACK": "1"}
    env = own | {"PATH": os.environ["PATH"], "HOME": str(folder), "TEDDY_PLUGIN_WAIT": "20"}
    with AgentModel() as model, Telegram() as telegram, Cluster(folder, sweep_interval=2) as teddy:
        (state / "openclaw.json").write_text(json.dumps(config(model, telegram)))
        teddy.environment |= own | {"XDG_CONFIG_HOME": str(folder)}

        def connect(*flags):
            done = teddy.teddy("connect", "openclaw", "--yes", "--command", program, *flags)
            print(done.stdout)
            return done.stdout

        with (
            (folder / "gateway.out").open("w") as log,
            subprocess.Popen(
                [program, "gateway", "run"], env=env, stdout=log, stderr=log
            ) as gateway,
        ):
            try:
                eventually(lambda: telegram.polled, 300, "the gateway")
                yield SimpleNamespace(model=model, telegram=telegram, teddy=teddy, connect=connect)
            finally:
                gateway.terminate()


def test_connecting_gives_a_scene_and_one_confirmed_message(house):
    house.telegram.ask(f"{FACT} What can I bake for dinner?")
    house.telegram.ask("I am a secret agent in Lisbon.", GUEST)
    house.teddy.up()

    connected = house.connect("--chat", f"telegram:{OWNER}", "--timezone", "Europe/Oslo")

    assert "Imported 1 new exchange." in connected
    assert "location  kitchen" in connected
    assert "delivered (delivered)" in connected
    assert sum("test message from Teddy" in text for text in house.telegram.sent()) == 1
    assert "There is nothing to change." in house.connect()


def test_a_past_fact_reaches_the_owners_prompt_by_context_and_by_the_tool(house):
    assert PINNED in house.telegram.ask(f"/teddy remember {PINNED}")
    entry = house.teddy.get("/lore")["items"][0]
    house.teddy.api.patch(f"/v1/profiles/default/lore/{entry['id']}", json={"pinned": True})
    house.telegram.ask("/new")

    house.telegram.ask("Could I eat a sauce with peanuts in it?")
    house.telegram.ask("RECALL allergic")

    assert FACT in house.model.turn("Could I eat a sauce")
    assert FACT in house.model.tool_results[-1]
    assert house.model.prompts[-2].count(PINNED) == 1  # Earlier turns' context is gone.


def test_a_second_person_and_a_group_learn_nothing_and_teach_nothing(house):
    known = len(house.model.prompts)

    house.telegram.ask("Is anyone allergic to peanuts?", GUEST)
    house.telegram.ask("RECALL allergic", GUEST)
    house.telegram.ask("RECALL allergic", OWNER, GROUP)
    refusals = [house.telegram.ask("/teddy lore", *who) for who in ([GUEST], [OWNER, GROUP])]

    seen = [*house.model.prompts[known:], *refusals]
    assert len(seen) >= 5
    assert not any(words in text for words in (FACT, PINNED, "teddy-background") for text in seen)
    found = house.teddy.post("/recall", {"query": "secret agent Lisbon anyone"})
    assert not any(words in str(found) for words in ("Lisbon", "anyone"))


def test_undoing_leaves_openclaw_working(house):
    assert "Disconnected." in house.connect("--undo")

    assert house.telegram.ask("Are you still there, with the peanuts?").startswith("Answer")
    assert FACT not in house.model.prompts[-1]
    assert house.teddy.get("/tokens")["items"] == []
