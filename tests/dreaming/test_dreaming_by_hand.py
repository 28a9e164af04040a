"""Preview, channel test, pause, resume and resolve, over HTTP."""

from datetime import datetime, timedelta

import pytest

from teddy.runs.tables import model_calls
from teddy.tables import metadata
from tests.support.outreach import outcome, revisions, send, with_news
from tests.support.stand_ins import SECRET
from tests.support.web import client

PROFILE = "/v1/profiles/default"


@pytest.fixture
def api(world):
    with_news(world)
    return client(world)


def test_a_preview_shows_the_draft_and_every_gate_and_changes_nothing(world, api):
    world.mirror(send(world))  # It is not reconciled yet: a real run would do that first.
    world.clock.advance_to("15:00")
    world.configure(dreaming={"quiet_hours": "14:00-16:00"})
    world.talk()
    api.post(f"{PROFILE}/pause")
    tables = [each for each in metadata.sorted_tables if each is not model_calls]
    before, calls = [world.rows(table) for table in tables], len(world.rows(model_calls))

    preview = api.post(f"{PROFILE}/preview").json()
    assert preview["gates"] == ["paused", "quiet_hours", "cooldown", "user_active"]
    assert preview["draft"]["message"].startswith("Did the radio")
    assert [world.rows(table) for table in tables] == before
    assert len(world.rows(model_calls)) == calls + 1  # Its tokens count.
    world.settle()
    assert len(world.receiver.letters) == 1


def test_a_channel_test_makes_the_round_trip_at_night_and_uses_up_no_limit(world, api):
    world.configure(dreaming={"daily_limit": 1, "max_unanswered": 1})
    world.clock.advance_to("07:59")
    run_id = api.post(f"{PROFILE}/channel/test").json()["run_id"]
    world.settle()
    assert outcome(world, run_id) == ("pending", "delivery_confirmation_pending")
    world.mirror(*world.receiver.letters)
    world.settle()
    assert (outcome(world, run_id), world.model.briefs) == (("delivered", "delivered"), [])

    world.clock.advance("1m")
    send(world)


def test_a_pause_ends_by_itself(world, api):
    until = api.post(f"{PROFILE}/pause", json={"duration": "3d"}).json()["paused_until"]
    assert datetime.fromisoformat(until) == world.now + timedelta(days=3)
    world.clock.advance(3 * 86_400 - 1)
    assert world.dream().reason == "paused"
    world.clock.advance(1)
    send(world)


def test_an_owner_cannot_lift_the_pause_of_all(world, api):
    api.post("/v1/pause")
    assert api.post(f"{PROFILE}/resume").json()["paused_until"]
    assert world.dream().reason == "paused"
    api.post("/v1/resume")
    send(world)


def test_resolve_records_the_decision_once_and_sends_nothing(world, api):
    run_id = send(world)["run_id"]
    decision = {"run_id": run_id, "decision": "assume_not_sent"}
    assert api.post(f"{PROFILE}/resolve", json=decision | {"run_id": "other"}).status_code == 409
    assert api.post(f"{PROFILE}/resolve", json=decision).json() == decision
    assert api.post(f"{PROFILE}/resolve", json=decision).status_code == 409
    world.sweep()
    assert revisions(world, run_id)[-1].decision == "assume_not_sent"
    assert len(world.receiver.letters) == 1


def test_a_profile_shows_three_local_slots_and_its_warning_but_no_secret(world, api):
    changes = {"timezone": "Asia/Kolkata", "dreaming": {"schedule": "0 3 * * *"}}
    reply = api.put(PROFILE, json=changes)
    assert [slot[10:] for slot in reply.json()["next_slots"]] == ["T03:00:00+05:30"] * 3
    assert "quiet hours" in reply.json()["warnings"][0]

    refusal = api.put(PROFILE, json={"dreaming": {"channel": {"secret": f"{SECRET}!"}}})
    assert refusal.status_code == 422
    for text in (reply.text, refusal.text):
        assert SECRET[6:20] not in text
        assert "/hook" not in text
