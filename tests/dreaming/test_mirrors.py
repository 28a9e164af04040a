"""What confirms a handoff, and what does not."""

from datetime import timedelta

import pytest

from teddy.queues import Service
from tests.support.outreach import more_news, outcome, pointer, revisions, send, with_news

AWAITED = ("pending", "delivery_confirmation_pending")
DELIVERED = ("delivered", "delivered")
PAST_TOLERANCE = timedelta(seconds=121)


@pytest.fixture
def letter(world):
    with_news(world)
    return send(world)


def after_mirror(world, letter, **fields):
    world.mirror(letter, **fields)
    world.sweep(Service.DELIVERY)
    return outcome(world, letter["run_id"])


def test_only_a_mirror_that_agrees_in_everything_confirms(world, letter):
    high_water = revisions(world, letter["run_id"])[0].handoff.origin.high_water
    world.configure("other")
    near_misses = {
        "another session on the route": (letter, {"session": "another"}),
        "at the high-water mark": (letter, {"position": high_water}),
        "below the high-water mark": (letter, {"position": high_water - 1}),
        "before the handoff": (letter, {"at": world.now - PAST_TOLERANCE}),
        "the user's role": (letter, {"role": "user"}),
        "a reply's role": (letter, {"role": "assistant"}),
        "another text": (letter | {"text": letter["text"].lower()}, {}),
        "another profile": (letter | {"profile": "other"}, {}),
    }
    for name, (mirrored, fields) in near_misses.items():
        assert after_mirror(world, mirrored, **fields) == AWAITED, name
        assert pointer(world).pending

    assert after_mirror(world, letter | {"text": f" {letter['text']}\n"}) == DELIVERED
    assert not pointer(world).pending


def test_a_mirror_dated_in_the_future_does_not_confirm(world, letter):
    sent_at = world.now
    world.clock.now += PAST_TOLERANCE  # Intake would refuse it, so the clock is set back after.
    world.mirror(letter)
    world.clock.now = sent_at
    world.sweep(Service.DELIVERY)
    assert outcome(world, letter["run_id"]) == AWAITED


@pytest.mark.parametrize("seconds", [-120, 120])
def test_the_agents_clock_may_be_two_minutes_off(world, letter, seconds):
    assert after_mirror(world, letter, at=world.now + timedelta(seconds=seconds)) == DELIVERED


def test_a_lost_mirror_ends_as_unconfirmed_and_a_later_one_still_confirms(world, letter):
    deadline = world.item(letter["run_id"]).deadline
    assert deadline == world.now + timedelta(hours=20)
    world.clock.now = deadline - timedelta(seconds=1)
    world.sweep(Service.DELIVERY)
    assert outcome(world, letter["run_id"]) == AWAITED

    world.clock.now = deadline
    world.sweep(Service.DELIVERY)
    assert outcome(world, letter["run_id"]) == ("timed_out", "delivery_unconfirmed")
    assert not pointer(world).pending

    assert after_mirror(world, letter) == DELIVERED
    assert len(world.receiver.letters) == 1


def test_a_late_mirror_for_one_run_never_frees_anothers_pointer(world, letter):
    more_news(world, then="22h")
    second = send(world)
    held = pointer(world)

    assert after_mirror(world, letter) == DELIVERED
    assert outcome(world, second["run_id"]) == AWAITED
    assert pointer(world) == held
    assert (held.run_id, held.pending) == (second["run_id"], True)


def test_a_mirror_that_overtakes_the_channels_reply_stands(world):
    accept = world.receiver.respond
    with_news(world)

    def mirror_first(request):
        world.mirror(request.json)
        world.sweep(Service.DELIVERY)
        return accept(request)

    world.receiver.respond = mirror_first
    run_id = world.dream().run_id
    assert [each.delivery for each in revisions(world, run_id)][1:] == ["sending", "delivered"]
