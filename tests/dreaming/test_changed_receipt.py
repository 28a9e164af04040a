"""The changed receipt: a confirmation gives a receipt a new digest, and the pointer must follow."""

from datetime import timedelta

import pytest
from sqlalchemy import delete, update

from teddy.conversations.tables import mirrors
from teddy.dreaming.tables import pointers
from teddy.queues import Service
from teddy.runs import receipts
from tests.support.outreach import more_news, outcome, pointer, revisions, rewrite
from tests.support.stand_ins import draft


def slot(world, time_of_day):
    world.clock.advance_to(time_of_day)
    world.sweep(Service.SCHEDULER)
    world.settle()
    return world.items("dreaming")[-1]


@pytest.fixture
def morning(world):
    """The morning's run, as of the afternoon: that slot confirmed it and then failed."""
    world.clock.advance_to("07:00")
    world.enable_dreaming()
    more_news(world)
    run_id = slot(world, "09:00").run_id
    assert pointer(world).pending

    world.mirror(world.receiver.letters[0])
    more_news(world)  # The mirror's nudge is lost, so the afternoon's run is the first to see it.
    world.model.dream = lambda brief: draft(brief, run_id="another")
    afternoon = slot(world, "14:00")
    assert (afternoon.category, afternoon.reason) == ("failed", "invalid_model_output")
    world.model.dream = draft
    return run_id


def force_back(world, run_id):
    before_the_mirror = revisions(world, run_id)[-2]
    stale = {"receipt_digest": receipts.digest(before_the_mirror), "pending": True}
    world.execute(update(pointers).values(stale))


def test_the_evening_is_not_blocked(world, morning):
    assert outcome(world, morning) == ("delivered", "delivered")
    assert pointer(world).receipt_digest == receipts.digest(revisions(world, morning)[-1])

    evening = slot(world, "19:00")
    assert [letter["run_id"] for letter in world.receiver.letters] == [morning, evening.run_id]


def test_no_revision_is_overwritten(world, morning):
    chain = revisions(world, morning)
    assert [each.delivery for each in chain] == ["waiting", "sending", "accepted", "delivered"]
    (mirror,) = world.rows(mirrors)
    assert (chain[-1].confirmation.mirror_id, chain[-1].confirmation.at) == (mirror.id, mirror.at)


def test_a_pointer_forced_back_heals_at_the_next_run(world, morning):
    force_back(world, morning)
    evening = slot(world, "19:00")
    assert world.receiver.letters[-1]["run_id"] == evening.run_id
    assert outcome(world, morning) == ("delivered", "delivered")


def test_a_pointer_forced_back_heals_at_the_next_sweep(world, morning):
    healthy = pointer(world)
    force_back(world, morning)
    world.sweep(Service.DELIVERY)
    assert pointer(world) == healthy


def changed(part, **changes):
    return part.model_copy(update=changes)


DISAGREEMENTS = {
    "run id": lambda world, last: rewrite(world, last, run_id=world.items("dreaming")[-1].run_id),
    "output digest": lambda world, last: rewrite(
        world, last, handoff=changed(last.handoff, text_digest="0" * 64)
    ),
    "mirror": lambda world, last: rewrite(
        world, last, confirmation=changed(last.confirmation, mirror_id=999)
    ),
    "mirror gone": lambda world, _: world.execute(delete(mirrors)),
    "mirror's session": lambda world, _: world.execute(update(mirrors).values(session="other")),
    "confirmation time": lambda world, last: rewrite(
        world,
        last,
        confirmation=changed(last.confirmation, at=last.confirmation.at + timedelta(seconds=1)),
    ),
}


@pytest.mark.parametrize("part", DISAGREEMENTS)
def test_it_does_not_heal_when_one_part_disagrees(world, morning, part):
    force_back(world, morning)
    stale = pointer(world).receipt_digest
    DISAGREEMENTS[part](world, revisions(world, morning)[-1])

    evening = slot(world, "19:00")
    assert (evening.category, evening.reason) == ("unresolved", "receipt_integrity_failure")
    assert (pointer(world).receipt_digest, pointer(world).pending) == (stale, True)
    assert len(world.receiver.letters) == 1
