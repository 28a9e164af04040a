"""The late-answer incident, to the second."""

import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from sqlalchemy import event

from teddy.ambient.rules.scenes import fallback
from teddy.ambient.tables import scenes
from teddy.conversations.tables import sources
from teddy.memory.tables import lore
from teddy.runs.tables import outputs
from tests.support.batches import answer, batch_of, beat, claim, ids_in


@pytest.fixture
def packet(world):
    """A run has claimed five sources, and has answered with another run's execution id."""
    world.clock.advance_to("10:15:50")  # So this scene's lease ends at 18:15:50.
    world.talk()
    answer(world, claim(world), lore=[])
    beat(world)

    world.clock.advance_to("17:15:10")
    world.talk(5)
    packet = claim(world)
    world.clock.advance_to("17:22:15")
    beat(world)
    assert batch_of(world, packet).closed_at is None
    world.clock.advance(27)
    return packet


@pytest.fixture
def reads_of_answers(world):
    """Every statement from now on that could bring an answer out of the database."""
    reads = []

    @event.listens_for(world.db.engine, "before_cursor_execute")
    def watch(_connection, _cursor, statement, *_):
        if re.search(r"\b(FROM|JOIN) outputs\b", statement):
            reads.append(statement)

    return reads


@pytest.mark.parametrize("wrong_id", [True, False], ids=["as it happened", "with a valid answer"])
def test_a_late_answer_stays_unread_and_earns_one_fallback(
    world, packet, reads_of_answers, wrong_id
):
    answer(world, packet, **({"execution_id": "another-run"} if wrong_id else {}))
    world.clock.advance_to("18:22:50")
    assert world.scene().state == "stale"

    beat(world)

    assert reads_of_answers == []
    item, scene = world.item(packet["execution_id"]), world.scene()
    assert (item.claim_age, item.reason, item.category) == (
        4_060,
        "claim_expired_recovered",
        "fallback",
    )
    assert (scene.state, scene.kind, scene.revision) == ("fresh", "fallback", 2)
    assert scene.scene == fallback(5)
    assert scene.scene.metrics.energy == 5
    assert world.rows(lore) == []
    assert len(world.rows(outputs, outputs.c.run_id == packet["execution_id"])) == 1
    assert ids_in(claim(world)) == ids_in(packet)


def test_no_second_scene_comes_however_many_heartbeats_follow_or_race(world, packet):
    answer(world, packet, execution_id="another-run")
    world.clock.advance_to("18:22:50")
    start = Barrier(8)

    def race(_):
        start.wait()
        beat(world)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(race, range(8)))
    for _ in range(3):
        world.clock.advance("1h")
        beat(world)

    assert [row.kind for row in world.rows(scenes)] == ["proposal", "fallback"]
    free = world.rows(sources, sources.c.claimed_by.is_(None), sources.c.consumed_by.is_(None))
    assert [str(row.id) for row in free] == ids_in(packet)


def test_the_same_answer_found_in_time_is_read_and_invalid(world, packet, reads_of_answers):
    answer(world, packet, execution_id="another-run")

    beat(world)

    assert len(reads_of_answers) == 1
    assert batch_of(world, packet).reason == "invalid_completed_output"
    assert world.scene().kind == "fallback"
    assert world.rows(lore) == []
