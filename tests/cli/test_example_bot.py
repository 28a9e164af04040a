"""The example bots, set up as their README says, and Dreaming's commands beside them."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.servers import eventually
from tests.support.telegram import GUEST, OWNER, TOKEN, Telegram
from tests.support.world import NO_SLOTS

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def running(embedded, model):
    embedded.configure(model_url=model.url)
    embedded.up()
    embedded.teddy(
        *("profile", "timezone=Europe/Berlin", "dreaming.channel.kind=poll"),
        *("dreaming.quiet_hours=null", "dreaming.idle_for=0", f"dreaming.schedule={NO_SLOTS}"),
    )
    token = embedded.post("/tokens", {"scopes": ["ingest", "scene", "lore"]})["token"]

    @contextmanager
    def run(example, **variables):
        variables |= {"TEDDY_URL": embedded.url, "TEDDY_TOKEN": token}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        with subprocess.Popen([sys.executable, EXAMPLES / example], env=variables, **pipes) as bot:
            try:
                yield bot
            finally:
                bot.kill()

    return run


def teddy(embedded, *arguments):
    return json.loads(embedded.teddy(*arguments, "--json").stdout)


def test_the_bot_feeds_the_scene_and_confirms_what_teddy_writes(running, embedded):
    with running("bot.py") as bot:

        def next_line(start):
            return next(line for line in bot.stdout if line.startswith(start))

        print("The radio still hums.", file=bot.stdin)
        assert bot.stdout.readline() == "bot: Noted.\n"
        embedded.await_scene()
        embedded.post("/context", {"message": "Loads the encoder."})
        print("Where are you?", file=bot.stdin)
        assert "location=workshop" in next_line("- Scene")

        assert teddy(embedded, "channel", "test")["category"] == "delivered"
        assert next_line("teddy:").startswith("teddy: This is a test message")

        embedded.teddy("pause", "3d")
        preview = teddy(embedded, "run", "dreaming", "--preview")
        assert (preview["gates"], preview["draft"]["decision"]) == (["paused"], "send")
        assert teddy(embedded, "resume") == {"paused_until": None}

        assert teddy(embedded, "run", "dreaming", "--wait", "90")["category"] == "delivered"
        assert next_line("teddy:").startswith("teddy: Did the radio come back to life?")


def test_the_telegram_bot_serves_its_owner_alone(running, embedded):
    with Telegram() as telegram:
        bot = {"TELEGRAM_API": telegram.url, "TELEGRAM_TOKEN": TOKEN, "TELEGRAM_OWNER": str(OWNER)}
        with running("telegram_bot.py", **bot):
            telegram.write("I am a guest, and I live in Lisbon.", GUEST)
            assert telegram.ask("I am allergic to peanuts.") == "Noted."
            eventually(lambda: "peanuts" in str(embedded.get("/lore")), what="the entry")
            embedded.post("/context", {"message": "Loads the encoder."})

            assert "allergic to peanuts" in telegram.ask("May I eat peanuts?")
            assert "Lisbon" not in str(embedded.get("/lore"))
            assert teddy(embedded, "channel", "test")["category"] == "delivered"

        assert sum("test message" in text for text in telegram.sent()) == 1
        assert telegram.sent(GUEST) == []
