"""A handoff is sent at most once, and only while nothing speaks against it."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from teddy.operations import control, runs
from teddy.queues import Service
from tests.support.outreach import hand_off, outcome, pointer, revisions, send, with_news
from tests.support.servers import eventually
from tests.support.stand_ins import HANG_UP, Reply
from tests.support.world import ROUTE, message

AWAITED = ("pending", "delivery_confirmation_pending")


def sweep_after(world, duration):
    world.clock.advance(duration)
    world.sweep(Service.DELIVERY)


def test_the_letter_names_its_run_profile_route_and_session(world):
    with_news(world)
    letter = send(world)
    assert letter.pop("text").startswith("Did the radio")
    run_id = pointer(world).run_id
    assert letter == {"run_id": run_id, "profile": "default", "route": ROUTE, "session": "chat"}


def test_sending_is_committed_before_the_send(world):
    with_news(world)
    seen = []
    world.receiver.respond = lambda request: (
        seen.append(revisions(world, request.json["run_id"])[-1].delivery) or Reply()
    )
    send(world)
    assert seen == ["sending"]


def test_an_acknowledged_message_is_sent_and_never_delivered(world):
    with_news(world, channel=world.receiver.channel | {"confirm": "ack"})
    run_id = world.dream().run_id
    world.mirror(world.receiver.letters[0])
    world.settle()
    assert outcome(world, run_id) == ("sent", "sent")
    assert not pointer(world).pending


def test_what_was_certainly_not_sent_is_tried_five_times_with_backoff(world):
    with_news(world)
    world.receiver.respond = lambda _: Reply(429)
    run_id = world.dream().run_id
    for attempts, wait in enumerate((15, 30, 60, 120), 1):
        sweep_after(world, wait - 1)
        assert len(world.receiver.requests) == attempts
        sweep_after(world, 1)
    sweep_after(world, "1h")
    assert len(world.receiver.requests) == world.item(run_id).counts.send_attempts == 5
    assert outcome(world, run_id) == ("failed", "delivery_failed")
    assert not pointer(world).pending


def test_a_receiver_that_comes_back_gets_the_message(world):
    with_news(world)
    world.receiver.stop()
    run_id = world.dream().run_id
    assert outcome(world, run_id) == ("pending", "awaiting_send")
    world.receiver.start()
    sweep_after(world, 15)
    assert (outcome(world, run_id), len(world.receiver.requests)) == (AWAITED, 1)


def test_a_refusal_is_final(world):
    with_news(world)
    world.receiver.respond = lambda _: Reply(410)
    run_id = world.dream().run_id
    sweep_after(world, "1h")
    assert outcome(world, run_id) == ("failed", "delivery_rejected")
    assert (len(world.receiver.requests), pointer(world).pending) == (1, False)


@pytest.mark.parametrize("reply", [Reply(503), HANG_UP], ids=["5xx", "hang-up"])
def test_what_may_have_been_sent_is_never_sent_again_and_waits_for_its_mirror(world, reply):
    with_news(world)
    world.receiver.respond = lambda _: reply
    letter = send(world)
    sweep_after(world, "1h")
    assert world.receiver.letters == [letter]
    world.mirror(letter)
    world.settle()
    assert world.item(letter["run_id"]).category == "delivered"


OBJECTIONS = {
    "a pause": ("paused", lambda world: control.pause(world.runtime, "default")),
    "a pause of all": ("paused", lambda world: control.pause(world.runtime, None)),
    "the night": ("quiet_hours", lambda world: world.clock.advance_to("22:00")),
    "a new address": (
        "channel_changed",
        lambda world: world.configure(dreaming={"channel": {"url": f"{world.receiver.url}/new"}}),
    ),
    "no channel": ("channel_changed", lambda world: world.configure(dreaming={"channel": None})),
    "no time zone": ("channel_changed", lambda world: world.configure(timezone=None)),
    "a new session": (
        "origin_changed",
        lambda world: world.post(message("user", "Hello.", world.now, session="new")),
    ),
    "cancel": (
        "execution_cancelled",
        lambda world: runs.cancel(world.runtime, None, pointer(world).run_id),
    ),
    "two hours": ("delivery_failed", lambda world: world.clock.advance("2h")),
}


@pytest.mark.parametrize("change", OBJECTIONS)
def test_a_waiting_handoff_is_withdrawn(world, change):
    reason, make = OBJECTIONS[change]
    with_news(world)
    world.clock.advance_to("21:55")
    run_id = hand_off(world)
    make(world)
    world.sweep(Service.DELIVERY)
    assert (world.item(run_id).reason, pointer(world).pending) == (reason, False)

    for name in ("default", None):
        control.resume(world.runtime, name)
    sweep_after(world, 60)
    assert not world.receiver.requests


def test_a_receiver_that_hangs_delays_no_other(world):
    world.restart(send_timeout="10m")
    released = Event()
    world.receiver.respond = lambda request: (
        (request.json["profile"] == "quick" or released.wait()) and Reply()
    )
    for name in ("slow", "quick"):
        with_news(world, name, channel=world.receiver.channel | {"confirm": "ack"})
    slow = hand_off(world, "slow")

    with ThreadPoolExecutor() as pool:
        try:
            working = pool.submit(world.sweep, Service.DELIVERY)
            eventually(lambda: world.receiver.requests)
            quick = world.dream("quick").run_id  # It only wakes the task at work, and so returns.
            eventually(lambda: world.item(quick).category == "sent")
            assert outcome(world, slow) == AWAITED
            world.runtime.stopping.set()
        finally:
            released.set()
    working.result()
    assert world.item(slow).category == "sent", "a stopping worker finishes its sends"
