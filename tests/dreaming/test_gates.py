"""The gates, before the model is asked and again at the handoff."""

from datetime import timedelta

import pytest
from sqlalchemy import delete

from teddy.conversations.tables import sources
from teddy.dreaming import start_runs as dreaming
from teddy.dreaming.tables import handoffs
from teddy.operations import control
from teddy.operations.preview import preview
from teddy.queues import Service
from teddy.runs.tables import receipts
from tests.support.outreach import (
    deliver,
    more_news,
    outcome,
    queue,
    revisions,
    send,
    with_news,
)
from tests.support.stand_ins import Reply, draft, silence
from tests.support.world import message


def stopped_by(world):
    """The gate that ends a run, which must have asked no model and left a receipt."""
    calls = len(world.model.briefs)
    item = world.dream()
    assert len(world.model.briefs) == calls
    assert [each.reason for each in revisions(world, item.run_id)] == [item.reason]
    return item.reason


def set_dreaming(world, **changes):
    world.configure(dreaming=changes)


def test_the_gates_come_in_their_order(world):
    """All are closed that can be at once, and then opened one by one."""
    with_news(world, cooldown=0, idle_for=0)
    run_id = send(world)["run_id"]
    world.clock.advance(60)
    earlier = world.now - timedelta(minutes=5)
    world.post(
        message("user", "Also.", earlier, route=None, session="elsewhere"),
        message("assistant", "Yes.", earlier, route=None, session="elsewhere"),
    )
    control.resolve(world.runtime, "default")
    live = queue(world)
    assert len(dreaming.start(world.runtime, 1).results) == 1
    set_dreaming(
        world,
        quiet_hours="12:00-18:00",
        daily_limit=1,
        cooldown="4h",
        max_unanswered=1,
        idle_for="30m",
    )
    control.pause(world.runtime, "default")
    world.restart(model_url=None)

    assert stopped_by(world) == "paused"
    control.resume(world.runtime, "default")
    assert stopped_by(world) == "lock_held"
    dreaming.finish(world.runtime, {live: silent_answer(live)})
    assert stopped_by(world) == "model_not_configured"
    world.restart(model_url=world.model.url)
    for gate, opening in [
        ("quiet_hours", {"quiet_hours": None}),
        ("daily_limit", {"daily_limit": 2}),
        ("cooldown", {"cooldown": 0}),
        ("awaiting_reply", {"max_unanswered": 2}),
        ("user_active", {"idle_for": 0}),
    ]:
        assert stopped_by(world) == gate
        set_dreaming(world, **opening)
    assert stopped_by(world) == "no_new_sources"
    assert [letter["run_id"] for letter in world.receiver.letters] == [run_id]


def silent_answer(run_id):
    return f'{{"run_id": "{run_id}", "decision": "silent", "message": "", "source_ids": []}}'


def test_a_pending_pointer_holds_until_its_mirror_comes(world):
    with_news(world)
    letter = send(world)
    more_news(world, then="5h")
    assert stopped_by(world) == "delivery_confirmation_pending"
    world.mirror(letter)
    assert send(world) != letter


def test_quiet_hours_are_the_owners(world):
    with_news(world, timezone="Asia/Tokyo")
    for time_of_day in ("22:00", "07:59:59"):
        world.clock.advance_to(time_of_day, "Asia/Tokyo")
        assert stopped_by(world) == "quiet_hours"
    world.clock.advance(1)
    send(world)


def test_the_daily_limit_counts_by_the_owners_day(world):
    world.clock.advance_to("09:00", "Asia/Tokyo")
    with_news(world, timezone="Asia/Tokyo", quiet_hours=None)
    for _ in range(2):
        deliver(world)
        more_news(world, then="4h")
    world.clock.advance_to("23:59:59", "Asia/Tokyo")
    assert stopped_by(world) == "daily_limit"
    world.clock.advance(1)
    send(world)


@pytest.mark.parametrize(("status", "counts"), [(200, True), (500, True), (403, False)])
def test_the_limits_count_every_message_that_may_have_been_sent(world, status, counts):
    with_news(world, confirm_within="1m", daily_limit=1, max_unanswered=1)
    world.receiver.respond = lambda _: Reply(status)
    world.dream()
    world.clock.advance("1h")
    limits = ["daily_limit", "cooldown", "awaiting_reply"] if counts else []
    assert preview(world.runtime, "default").gates == [*limits, "no_new_sources"]


def test_the_owners_reply_ends_the_wait_for_one(world):
    with_news(world, max_unanswered=1)
    deliver(world)
    world.clock.advance("1d")
    assert stopped_by(world) == "awaiting_reply"
    more_news(world, then="29m")
    assert stopped_by(world) == "user_active"
    world.clock.advance("1m")
    send(world)


def test_silence_moves_the_cursor_and_a_gate_does_not(world):
    with_news(world, idle_for="2h")
    assert stopped_by(world) == "user_active"
    world.clock.advance("1h")
    world.model.dream = silence
    assert outcome(world, world.dream().run_id) == ("suppressed", "model_silent")
    assert stopped_by(world) == "no_new_sources"


def test_sources_that_are_no_longer_kept_are_no_news(world):
    with_news(world)
    world.execute(delete(sources))
    assert stopped_by(world) == "no_new_sources"


def test_a_webhook_needs_a_session_with_a_route(world):
    world.enable_dreaming()
    more_news(world, route=None)
    assert stopped_by(world) == "no_origin"


def test_the_origin_is_the_current_session_of_the_route_last_written_on(world):
    with_news(world)
    more_news(world, route="discord:9", session="old")
    more_news(world, route="discord:9", session="new")
    more_news(world, route=None, session="terminal")
    letter = send(world)
    assert (letter["route"], letter["session"]) == ("discord:9", "new")


def test_model_failures_back_off_from_the_second_and_a_decision_resets_them(world):
    with_news(world, quiet_hours=None)
    world.model.dream = lambda _: "Not JSON."
    assert world.dream().reason == "invalid_model_output"
    for hours in (1, 2, 4, 8, 16, 32, 64, 64):
        assert world.dream().reason == "invalid_model_output"
        world.clock.advance(hours * 3_600 - 1)
        assert stopped_by(world) == "model_backoff"
        world.clock.advance(1)

    world.model.dream = silence
    assert world.dream().reason == "model_silent"
    more_news(world)
    world.model.dream = lambda _: "Not JSON."
    assert [world.dream().reason for _ in range(2)] == ["invalid_model_output"] * 2


def test_two_runs_of_one_profile_in_one_set_make_one_call(world):
    with_news(world, schedule="0 14 * * *")
    by_hand = queue(world)
    world.clock.advance_to("14:00")
    world.sweep(Service.SCHEDULER)
    world.settle()
    assert [item.reason for item in world.items("dreaming")][1:] == ["lock_held"]
    assert [brief["run_id"] for brief in world.model.briefs] == [by_hand]


MEANWHILE = {
    "paused": lambda world: control.pause(world.runtime, None),
    "quiet_hours": lambda world: world.clock.advance_to("22:00"),
    "user_active": lambda world: world.talk(),
    "no_origin": lambda world: world.configure(timezone=None),
    "origin_changed": lambda world: world.post(
        message("assistant", "A new session.", world.now, session="new")
    ),
}


@pytest.mark.parametrize("reason", MEANWHILE)
def test_the_gates_are_checked_again_at_the_handoff(world, reason):
    with_news(world)
    world.clock.advance_to("21:55")

    def dream_slowly(brief):
        MEANWHILE[reason](world)
        return draft(brief)

    world.model.dream = dream_slowly
    run_id = world.dream().run_id
    assert outcome(world, run_id) == ("suppressed", reason)
    assert len(world.rows(receipts)) == 1
    assert not world.rows(handoffs)
    assert "no_new_sources" not in preview(world.runtime, "default").gates
