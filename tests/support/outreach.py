"""Steps that the tests of Dreaming share."""

from sqlalchemy import update

from teddy.contracts.runs import Job
from teddy.contracts.values import digest_of_canonical
from teddy.dreaming.tables import pointers
from teddy.operations import runs
from teddy.queues import Service
from teddy.runs import receipts
from teddy.runs.tables import receipts as receipt_rows
from tests.support.world import NO_SLOTS


def with_news(world, profile="default", **dreaming):
    """A profile that passes every gate: Dreaming is on, and the owner wrote an hour ago."""
    world.enable_dreaming(profile, **{"schedule": NO_SLOTS} | dreaming)
    more_news(world, profile)


def more_news(world, profile="default", then="1h", **fields):
    world.talk(profile=profile, **fields)
    world.nudges.clear()
    world.clock.advance(then)


def hand_off(world, profile="default"):
    """A run that has made its handoff, of which the delivery service has not heard."""
    item = world.dream(profile, without=[Service.DELIVERY])
    assert item.reason == "awaiting_send"
    return item.run_id


def send(world, profile="default"):
    """The letter of a run that was sent, and now awaits its mirror."""
    item = world.dream(profile)
    assert (item.category, item.reason) == ("pending", "delivery_confirmation_pending")
    return world.receiver.letters[-1]


def deliver(world, profile="default"):
    letter = send(world, profile)
    world.mirror(letter)
    world.settle()
    assert outcome(world, letter["run_id"]) == ("delivered", "delivered")
    return letter


def queue(world, profile="default"):
    return runs.run(world.runtime, profile, Job.DREAMING)


def outcome(world, run_id):
    item = world.item(run_id)
    return item.category, item.reason


def pointer(world):
    (row,) = world.rows(pointers)
    return row


def revisions(world, run_id):
    with world.db.read() as tx:
        return list(receipts.chains(tx, [run_id])[run_id].revisions.values())


def rewrite(world, receipt, **changes):
    """Changes a stored revision, and gives it a digest that fits."""
    body = receipt.model_copy(update=changes).canonical()
    stored = update(receipt_rows).filter_by(run_id=receipt.run_id, revision=receipt.revision)
    world.execute(stored.values(body=body, digest=digest_of_canonical(body)))
