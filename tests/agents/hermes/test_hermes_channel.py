"""The `hermes` channel, with a store that a test writes and a script in place of `hermes send`."""

import json
import shlex

import pytest

from teddy.contracts.feeds import Feed
from teddy.operations import feeds
from teddy.queues import Service
from tests.support.hermes_store import CHAT, HermesStore
from tests.support.stand_ins import draft


class Program:
    def __init__(self, folder):
        self.path, self._calls = folder / "hermes", folder / "calls"
        self._calls.touch()
        self.answer({"success": True})

    def answer(self, reply, status=0):
        record = f'echo "$*|$(cat)" >> {shlex.quote(str(self._calls))}'
        say = f"echo {shlex.quote(json.dumps(reply, indent=2))}"
        self.path.write_text(f"#!/bin/sh\n{record}\n{say}\nexit {status}\n")
        self.path.chmod(0o755)

    @property
    def calls(self):
        """Each as its arguments and its input."""
        return [tuple(line.split("|")) for line in self._calls.read_text().splitlines()]


@pytest.fixture
def program(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def chat(world, tmp_path, program):
    with HermesStore(tmp_path / "store", world.now) as store:
        session = store.session().talk("The radio hums.")
        store.session("telegram:456").talk("A guest wrote last.")
        feeds.follow(world.runtime, "default", Feed(home=store.home, chats=[CHAT]), "hermes")
        channel = {"kind": "hermes", "home": str(store.home), "chats": [CHAT]}
        world.enable_dreaming(channel=channel | {"command": str(program.path)})
        world.model.dream = lambda brief: draft(brief) | {"message": "Fixed? $(yes) --now"}
        world.sweep()
        yield session


def mirror(world, session):
    session.add("assistant", "Fixed? $(yes) --now", timestamp=world.now.timestamp())
    world.sweep()


def test_a_message_goes_to_the_owners_chat_and_only_its_own_session_confirms_it(
    world, chat, program
):
    run = world.dream().run_id
    assert program.calls == [(f"--profile=default send --to={CHAT} --json", "Fixed? $(yes) --now")]

    mirror(world, chat.end())
    assert world.item(run).category == "pending"
    mirror(world, chat)

    assert world.item(run).category == "delivered"
    assert len(program.calls) == 1


def test_nothing_is_sent_once_the_owner_has_begun_a_new_session(world, chat, program):
    chat.end()

    run = world.dream().run_id  # Intake has not looked yet.
    world.sweep(Service.INTAKE)
    world.clock.advance("10m")
    world.sweep()

    assert (world.item(run).reason, program.calls) == ("origin_changed", [])


@pytest.mark.parametrize(
    ("reply", "calls", "category"),
    [
        ({"error": "Telegram send failed: All connection attempts failed"}, 2, "pending"),
        ({"error": "Telegram send failed: Forbidden: bot was blocked"}, 1, "failed"),
        ({"error": "Telegram send failed: Timed out"}, 1, "pending"),
        ("a crash", 1, "pending"),
    ],
)
def test_it_is_sent_again_only_if_it_certainly_never_left(
    world, chat, program, reply, calls, category
):
    program.answer(reply, status=1)
    run = world.dream().run_id

    world.clock.advance("10m")
    world.sweep()

    assert (len(program.calls), world.item(run).category) == (calls, category)
