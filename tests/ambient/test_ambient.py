"""When Ambient runs, what it claims, and what it does about a model that fails."""

from datetime import timedelta
from itertools import pairwise

import pytest
from sqlalchemy import update

from teddy.contracts.runs import Job
from teddy.errors import Conflict
from teddy.operations import field_book, runs
from teddy.profiles.tables import profiles
from teddy.queues import Service
from teddy.runs import switches
from teddy.runs.tables import executions
from tests.support.stand_ins import SCENE, Reply, proposal
from tests.support.world import exchanges


def reasons(world):
    return [item.reason for item in world.items("ambient")]


def breaker(world):
    with world.db.read() as tx:
        return switches.breaker(tx)


def test_a_conversation_becomes_a_scene_that_goes_stale_with_its_lease(world):
    assert world.scene().state == "none"
    said_at = world.now
    world.talk(2)
    world.clock.advance(5)
    world.settle()

    view = world.scene()
    assert (view.state, view.kind, view.revision, view.as_of) == ("fresh", "proposal", 1, said_at)
    assert view.scene.model_dump(mode="json") == SCENE
    world.clock.advance(8 * 3_600 - 1)
    assert world.scene().state == "fresh"
    world.clock.advance(1)
    assert (world.scene().state, world.scene().scene) == ("stale", None)


def test_a_backlog_costs_one_call_on_its_newest_sources(world):
    for day in reversed(range(12)):
        world.post(*exchanges(1, world.now - timedelta(days=day), user=f"{day} days ago"))
    world.settle()
    world.clock.advance("1h")
    world.sweep()

    (packet,) = world.model.packets
    assert [each["user"] for each in packet["sources"]] == [
        f"{n} days ago" for n in (4, 3, 2, 1, 0)
    ]
    assert world.items("ambient")[0].counts.passed_over == 7


def test_an_old_record_never_replaces_a_newer_scene(world):
    world.talk()
    world.settle()
    world.clock.advance("1h")

    world.post(*exchanges(1, world.now - timedelta(days=3), session="old"))
    world.sweep()

    assert (world.scene().revision, len(world.model.packets)) == (1, 1)


def test_runs_keep_the_minimum_interval_unless_asked_for(world):
    world.talk()
    world.settle()
    world.talk()
    world.clock.advance(299)
    world.sweep()
    assert world.scene().revision == 1
    world.clock.advance(1)
    world.sweep()
    assert world.scene().revision == 2

    world.talk()
    runs.run(world.runtime, "default", Job.AMBIENT)
    world.settle()
    assert world.scene().revision == 3


def test_a_manual_run_with_nothing_new_asks_no_model(world):
    run_id = runs.run(world.runtime, "default", Job.AMBIENT)
    world.settle()

    assert (world.item(run_id).category, world.item(run_id).reason) == (
        "suppressed",
        "no_new_sources",
    )
    assert world.model.requests == []


def test_sweeps_find_the_work_when_every_nudge_is_lost(world):
    world.talk()
    for service in (Service.SCHEDULER, Service.PROPOSAL, Service.HEARTBEAT):
        world.nudges.clear()
        world.sweep(service)

    assert world.scene().kind == "proposal"


def test_lore_that_is_said_again_is_merged(world):
    for wording in ("Keeps bees.", "keeps  BEES", "Keeps hens."):
        world.model.propose = lambda packet, text=wording: proposal(
            packet, lore=[{"text": text, "source_ids": [packet["sources"][0]["id"]]}]
        )
        world.clock.advance("10m")
        world.talk()
        world.settle()

    book = field_book.entries(world.runtime, "default").items
    assert [(each.text, each.times_noted) for each in book] == [
        ("Keeps hens.", 1),
        ("Keeps bees.", 2),
    ]


@pytest.mark.parametrize("failure", [Reply(500), "not the contract"], ids=["error", "invalid"])
@pytest.mark.parametrize("way_out", ["a new source", "a manual run"])
def test_three_failures_exhaust_the_retries(world, failure, way_out):
    world.model.propose = lambda _: failure
    world.talk()
    world.settle()
    for _ in range(12):
        world.clock.advance("5m")
        world.sweep(Service.SCHEDULER)
        world.settle()
    world.clock.advance("2d")
    world.sweep()

    started = [item.started_at for item in world.items("ambient")]
    assert [(b - a).total_seconds() for a, b in pairwise(started)] == [300, 600]
    assert world.scene().state != "fresh"

    world.model.propose = proposal
    world.talk() if way_out == "a new source" else runs.run(world.runtime, "default", Job.AMBIENT)
    world.settle()
    assert world.scene().kind == "proposal"


@pytest.mark.parametrize("outage", ["refused", 401, 503])
def test_one_breaker_stops_all_claims_and_costs_nobody_a_retry(world, outage):
    if outage == "refused":
        world.model.stop()
    else:
        world.model.respond = lambda _: Reply(outage)
    world.talk()
    world.settle()
    assert breaker(world) is not None

    world.configure("other")
    world.talk(profile="other")
    for _ in range(6):
        world.clock.advance("6m")
        world.sweep()
    assert reasons(world) == ["execution_failed", "queued", "queued"]
    assert world.items("ambient")[0].fault == "model_unavailable"
    assert len(world.model.packets) <= 1
    assert {row.ambient_failures for row in world.rows(profiles)} == {0}

    if outage == "refused":
        world.model.start()
    else:
        del world.model.respond
    world.clock.advance("6m")
    world.sweep()
    assert breaker(world) is None
    assert world.scene().kind == world.scene("other").kind == "proposal"


def test_a_request_that_only_one_profile_provokes_leaves_the_breaker_closed(world):
    world.model.propose = lambda _: Reply(503)
    world.talk()
    world.settle()

    assert breaker(world) is None
    assert [item.fault for item in world.items("ambient")] == ["model_error"]


def test_a_run_that_no_worker_starts_ends_at_its_deadline_and_is_queued_again(world):
    world.talk()
    world.settle(without=[Service.PROPOSAL])
    world.clock.advance("2h")
    world.sweep(Service.SCHEDULER)
    assert [item.fault for item in world.items("ambient")] == ["never_started"]

    world.clock.advance("5m")
    world.sweep()
    assert reasons(world) == ["execution_timed_out", "imported"]


def test_a_queued_run_can_be_cancelled_once(world):
    world.talk()
    run_id = runs.run(world.runtime, "default", Job.AMBIENT)

    assert runs.cancel(world.runtime, "default", run_id).reason == "execution_cancelled"
    world.settle()
    assert world.model.requests == []
    with pytest.raises(Conflict):
        runs.cancel(world.runtime, "default", run_id)


@pytest.mark.parametrize("queued_first", [False, True], ids=["at dispatch", "at the claim"])
def test_unreadable_settings_hold_up_no_other_profile(world, queued_first):
    for name in ("broken", "sound"):
        world.configure(name)
        world.talk(profile=name)
    if queued_first:
        world.sweep(Service.SCHEDULER)
    world.execute(update(profiles).where(profiles.c.name == "broken").values(settings="{"))

    world.sweep()

    assert world.scene("sound").kind == "proposal"
    assert world.rows(executions, executions.c.finished_at.is_(None)) == []


def test_the_embedded_encoder_goes_through_the_same_claim_and_contract(world):
    world.restart(ambient_proposer="embedded")
    world.talk(
        user="My sourdough loaf keeps coming out flat.", assistant="Let it rise for less time."
    )
    world.settle()

    assert (world.scene().kind, world.scene().scene.location) == ("proposal", "kitchen")
    assert world.model.requests == []


def test_a_missing_encoder_is_named_as_the_fault(world, tmp_path):
    world.restart(model_url=None, encoder_dir=tmp_path)
    world.talk()
    world.settle()

    assert [item.fault for item in world.items("ambient")] == ["encoder_unavailable"]
