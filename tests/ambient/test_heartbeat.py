"""Each row of the heartbeat's table, for a live claim and for an expired one."""

import json
from datetime import timedelta

import pytest
from sqlalchemy import delete, text, update
from sqlalchemy.exc import IntegrityError

from teddy.ambient.tables import batches, scenes
from teddy.contracts.runs import Fault
from teddy.contracts.values import digest_of_canonical
from teddy.conversations.tables import sources
from teddy.memory.tables import lore
from teddy.operations import control, runs
from teddy.profiles.tables import profiles
from teddy.queues import Service
from teddy.runs.tables import executions
from tests.support.batches import answer, batch_of, beat, claim, end, held_by, ids_in
from tests.support.stand_ins import SCENE

A_DAY = timedelta(days=1)


@pytest.fixture
def packet(world):
    world.talk(3)
    return claim(world)


@pytest.fixture(params=["live", "expired"])
def expired(request):
    return request.param == "expired"


def beat_at_the_edge(world, expired):
    """In the claim's last second, or in the first after it."""
    world.clock.advance(1_800 if expired else 1_799)
    beat(world)


def completed_and(damage):
    def arrange(world, packet):
        answer(world, packet)
        world.execute(damage(world, packet))

    return arrange


def first_source(packet):
    return sources.c.id == int(ids_in(packet)[0])


def give_to_another_profile(world, packet):
    world.configure("other")
    (other,) = world.rows(profiles, profiles.c.name == "other")
    return update(executions).values(profile_id=other.id)


def respace_packet(world, packet):
    spaced = json.dumps(json.loads(batch_of(world, packet).packet), indent=1)
    return update(batches).values(packet=spaced, packet_digest=digest_of_canonical(spaced))


def hold_one_more(world, packet):
    world.talk()
    return update(sources).values(claimed_by=packet["execution_id"])


RELEASES = [
    ("execution_missing", completed_and(lambda w, p: delete(executions))),
    (
        "execution_job_mismatch",
        completed_and(lambda w, p: update(executions).values(job="dreaming")),
    ),
    ("execution_job_mismatch", completed_and(give_to_another_profile)),
    ("execution_failed", lambda w, p: end(w, p, Fault.MODEL_ERROR)),
    ("execution_timed_out", lambda w, p: end(w, p, Fault.MODEL_TIMEOUT)),
    ("execution_cancelled", lambda w, p: runs.cancel(w.runtime, None, p["execution_id"])),
    (
        "completion_time_invalid",
        completed_and(lambda w, p: update(executions).values(finished_at=w.now + A_DAY)),
    ),
    (
        "completion_time_invalid",
        completed_and(lambda w, p: update(executions).values(finished_at=w.now - A_DAY)),
    ),
    ("packet_corrupt", completed_and(lambda w, p: update(batches).values(packet_digest="0" * 64))),
    ("packet_corrupt", completed_and(lambda w, p: update(batches).values(packet="{"))),
    ("packet_corrupt", completed_and(respace_packet)),
    (
        "source_mismatch",
        completed_and(lambda w, p: update(sources).values(user_text="Other words.")),
    ),
    (
        "source_mismatch",
        completed_and(lambda w, p: update(sources).where(first_source(p)).values(claimed_by=None)),
    ),
    ("source_mismatch", completed_and(hold_one_more)),
    ("source_missing", completed_and(lambda w, p: delete(sources).where(first_source(p)))),
    (
        "source_consumed",
        completed_and(lambda w, p: update(sources).where(first_source(p)).values(consumed_by="x")),
    ),
    (
        "source_claimed",
        completed_and(lambda w, p: update(sources).where(first_source(p)).values(claimed_by="x")),
    ),
]


@pytest.mark.parametrize(("cause", "arrange"), RELEASES, ids=[cause for cause, _ in RELEASES])
def test_a_finding_closes_the_batch_with_no_scene(world, packet, expired, cause, arrange):
    arrange(world, packet)

    beat_at_the_edge(world, expired)

    batch = batch_of(world, packet)
    assert (batch.cause, batch.reason) == (cause, "claim_expired_terminal" if expired else cause)
    assert world.rows(scenes) == world.rows(lore) == held_by(world, packet) == []
    assert world.rows(sources, sources.c.consumed_by == packet["execution_id"]) == []
    assert len(world.rows(sources, sources.c.claimed_by == "x")) == (cause == "source_claimed")


def test_a_future_dated_claim_is_released_whatever_the_true_age(world, packet, expired):
    world.execute(update(batches).values(claimed_at=world.now + A_DAY))

    beat_at_the_edge(world, expired)

    batch = batch_of(world, packet)
    assert (batch.cause, batch.reason) == ("claim_future_dated", "claim_future_dated")
    assert world.rows(scenes) == held_by(world, packet) == []


@pytest.mark.parametrize("state", ["queued", "running"])
def test_a_live_execution_is_waited_for_until_the_reaper_ends_it(world, packet, expired, state):
    world.execute(update(executions).values(state=state))

    beat_at_the_edge(world, expired)
    assert batch_of(world, packet).closed_at is None
    assert held_by(world, packet) == ids_in(packet)

    world.sweep(Service.SCHEDULER, Service.HEARTBEAT)
    assert batch_of(world, packet).cause == "execution_timed_out"
    assert world.rows(scenes) == held_by(world, packet) == []


def test_an_invalid_answer_earns_a_fallback_and_no_lore(world, packet, expired):
    answer(world, packet, scene=SCENE | {"location": "moon"})

    beat_at_the_edge(world, expired)

    cause = "claim_expired_recovered" if expired else "invalid_completed_output"
    assert (batch_of(world, packet).cause, batch_of(world, packet).reason) == (cause, cause)
    assert (world.scene().kind, world.scene().scene.metrics.energy) == ("fallback", 3)
    assert world.rows(lore) == held_by(world, packet) == []


def test_a_valid_answer_is_imported_only_while_the_claim_lives(world, packet, expired):
    answer(world, packet)

    beat_at_the_edge(world, expired)

    consumed = world.rows(sources, sources.c.consumed_by == packet["execution_id"])
    found = (
        batch_of(world, packet).reason,
        world.scene().kind,
        len(consumed),
        len(world.rows(lore)),
    )
    assert found == (
        ("claim_expired_recovered", "fallback", 0, 0) if expired else ("imported", "proposal", 3, 1)
    )
    assert held_by(world, packet) == []


NONSENSE = {
    "an unknown state": update(executions).values(state="pondering"),
    "an end with no time": update(executions).values(finished_at=None),
    "no readable ledger": text("ALTER TABLE executions RENAME COLUMN deadline TO gone"),
}


@pytest.mark.parametrize("damage", NONSENSE.values(), ids=NONSENSE)
def test_an_uncertain_ledger_changes_nothing(world, packet, expired, damage):
    answer(world, packet)
    world.execute(damage)
    before = world.rows(profiles)

    beat_at_the_edge(world, expired)

    batch = batch_of(world, packet)
    assert (batch.cause, batch.closed_at) == ("ledger_uncertain", None)
    assert (world.rows(profiles), world.rows(scenes)) == (before, [])
    assert held_by(world, packet) == ids_in(packet)


def test_resolve_is_the_exit_from_an_uncertain_ledger(world, packet):
    world.execute(NONSENSE["an unknown state"])
    beat(world)
    assert world.item(packet["execution_id"]).category == "unresolved"

    control.resolve(world.runtime, "default")
    world.settle()

    assert world.item(packet["execution_id"]).reason == "resolved_by_operator"
    assert world.scene().kind == "proposal"


def test_one_broken_profile_does_not_hold_up_the_rest_of_its_set(world):
    packets = {}
    for name in ("before", "broken", "after"):
        world.configure(name)
        world.talk(profile=name)
        packets[name] = claim(world, name)
        answer(world, packets[name])
    world.execute(update(profiles).where(profiles.c.name == "broken").values(settings="{"))

    beat(world)

    causes = {name: batch_of(world, packet).cause for name, packet in packets.items()}
    assert causes == {"before": "imported", "broken": "ledger_uncertain", "after": "imported"}
    assert (len(world.rows(scenes)), len(world.rows(lore))) == (2, 2)


def test_a_longer_lifetime_does_not_revive_a_claim(world, packet):
    answer(world, packet)
    world.restart(claim_lifetime="1d")

    beat_at_the_edge(world, expired=True)

    assert batch_of(world, packet).reason == "claim_expired_recovered"


def test_an_answer_that_comes_after_the_reaper_changes_nothing(world, packet):
    world.clock.advance("16m")
    world.sweep(Service.SCHEDULER)

    answer(world, packet)
    beat(world)

    item = world.item(packet["execution_id"])
    assert (item.reason, item.artifacts.output) == ("execution_timed_out", False)


@pytest.mark.parametrize(
    ("table", "changes"),
    [
        (batches, {"run_id": "second", "closed_at": None}),
        (scenes, {"revision": 99}),
        (executions, {"id": "second"}),
    ],
    ids=["open batch a profile", "scene a batch", "execution a slot"],
)
def test_the_database_allows_only_one(world, packet, table, changes):
    answer(world, packet)
    if table is scenes:
        beat(world)
    (row,) = world.rows(table)

    with pytest.raises(IntegrityError):
        world.execute(table.insert().values(row._asdict() | changes))


def test_a_run_that_outlives_its_claim_holds_up_the_next_scene_only_until_it_ends(world):
    world.talk()
    packet = claim(world)
    world.execute(update(batches).values(claimed_at=world.now + A_DAY))
    beat(world)
    world.talk()
    world.clock.advance("10m")
    world.sweep(Service.SCHEDULER)
    end(world, packet, "{}")

    world.clock.advance("6m")
    world.sweep()

    assert world.scene().state == "fresh"
