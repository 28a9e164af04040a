"""Sending through OpenClaw's program, and the receipt that its store gives."""

import json

import pytest

from teddy.queues import Service
from tests.support.openclaw_store import CHAT, GUEST
from tests.support.outreach import outcome
from tests.support.stand_ins import draft
from tests.support.world import NO_SLOTS

PENDING = ("pending", "delivery_confirmation_pending")


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


@pytest.fixture(autouse=True)
def connected(world, claw, program):
    channel = {"kind": "openclaw", "home": str(claw.home), "chats": [CHAT]}
    world.enable_dreaming(channel=channel | {"command": str(program.path)}, schedule=NO_SLOTS)
    claw.talk("The radio still hums.")
    claw.talk("Hello.", sender=GUEST)
    world.sweep(Service.INTAKE)


def params(program):
    (call,) = program.calls
    return json.loads(call[call.index("--params") + 1])


@pytest.mark.parametrize("first", ["sent", "queued"])
def test_a_message_goes_to_the_owner_once_and_the_store_confirms_it(world, claw, program, first):
    program.reply({"status": first})
    run_id = world.dream().run_id
    claw.record(params(program), "queued", world.now)
    world.sweep()
    assert outcome(world, run_id) == PENDING

    claw.record(params(program), "sent", world.now)
    world.sweep()

    assert outcome(world, run_id) == ("delivered", "delivered")
    assert params(program)["conversationRef"] == "conv_111"


@pytest.mark.parametrize("other", [{"message": "Other words."}, {"conversationRef": "conv_222"}])
def test_a_record_of_other_words_or_another_chat_confirms_nothing(world, claw, program, other):
    run_id = world.dream().run_id

    claw.record(params(program) | other, "sent", world.now)
    world.sweep()

    assert outcome(world, run_id) == PENDING


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ({"status": "suppressed"}, "delivery_rejected"),
        ({"error": {"message": "Gateway not reachable at x (ECONNREFUSED)."}}, "awaiting_send"),
        ({"error": {"kind": "timeout", "message": "timeout"}}, "delivery_confirmation_pending"),
        ("no object", "delivery_confirmation_pending"),
    ],
)
def test_only_a_message_that_never_left_is_tried_again(world, program, reply, reason):
    program.reply(reply)

    assert world.dream().reason == reason


@pytest.mark.parametrize(
    "text",
    ["Look:\nMEDIA:notes.txt", "[[reply_to_current]] Hi", "NO_REPLY", "See ![it](http://a/b.png)"],
)
def test_a_draft_is_never_a_directive(world, program, text):
    world.model.dream = lambda brief: draft(brief, message=text)

    assert world.dream().category == "failed"
    assert program.calls == []
