"""The example bot, set up as its README says, and Dreaming's commands beside it."""

import json
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest

from tests.support.servers import free_port
from tests.support.stand_ins import SECRET

BOT = Path(__file__).parents[2] / "examples" / "bot.py"


@pytest.fixture
def bot(embedded, model):
    embedded.configure(model_url=model.url)
    embedded.up()
    port = free_port()
    channel = {"kind": "webhook", "url": f"http://127.0.0.1:{port}/", "secret": SECRET}
    embedded.teddy(
        "profile",
        "timezone=Europe/Berlin",
        *(f"dreaming.channel.{key}={value}" for key, value in channel.items()),
        *("dreaming.quiet_hours=null", "dreaming.idle_for=0", "dreaming.schedule=0 0 29 2 *"),
    )
    token = embedded.teddy("token", "create", "--scope", "ingest", "--scope", "scene").stdout
    variables = {
        "BOT_PROFILE_URL": f"{embedded.url}/v1/profiles/default",
        "BOT_PORT": str(port),
        "BOT_TOKEN": token.strip(),
        "BOT_SECRET": SECRET,
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([sys.executable, "-S", BOT], env=variables, **pipes) as process:
        process.url = channel["url"]
        yield process


def test_the_bot_feeds_the_scene_and_confirms_what_teddy_writes(bot, embedded):
    def say(line):
        print(line, file=bot.stdin)
        return bot.stdout.readline()

    def teddy(*arguments):
        return json.loads(embedded.teddy(*arguments, "--json").stdout)

    assert say("The radio still hums.") == "bot: Noted.\n"
    embedded.await_scene()
    assert say("Where are you?") == "bot: Noted. I am in the workshop.\n"

    forged = {"webhook-id": "1", "webhook-timestamp": "1", "webhook-signature": "v1,AAAA"}
    assert httpx2.post(bot.url, json={}, headers=forged, trust_env=False).status_code == 401

    assert teddy("channel", "test")["category"] == "delivered"
    assert bot.stdout.readline().startswith("teddy: This is a test message")

    embedded.teddy("pause", "3d")
    preview = teddy("run", "dreaming", "--preview")
    assert (preview["gates"], preview["draft"]["decision"]) == (["paused"], "send")
    assert teddy("resume") == {"paused_until": None}

    assert teddy("run", "dreaming", "--wait", "90")["category"] == "delivered"
    assert bot.stdout.readline().startswith("teddy: Did the radio come back to life?")
