"""For each category, the steps that end a real run of a profile in it. Each gives the run's id."""

from sqlalchemy import delete

from teddy.contracts.runs import Job
from teddy.operations import runs
from teddy.runs.tables import receipts
from tests.support.outreach import deliver, send, with_news
from tests.support.stand_ins import Reply, silence


def published(world, profile="default"):
    world.configure(profile)
    world.talk(profile=profile)
    run_id = runs.run(world.runtime, profile, Job.AMBIENT)
    world.settle()
    return run_id


def fallback(world, profile="default"):
    world.model.propose = lambda _: "No JSON today."
    run_id = published(world, profile)
    del world.model.propose
    return run_id


def delivered(world, profile="default"):
    with_news(world, profile)
    return deliver(world, profile)["run_id"]


def sent(world, profile="default"):
    with_news(world, profile, channel=world.receiver.channel | {"confirm": "ack"})
    return world.dream(profile).run_id


def suppressed(world, profile="default"):
    with_news(world, profile)
    world.model.dream = silence
    run_id = world.dream(profile).run_id
    del world.model.dream
    return run_id


def pending(world, profile="default"):
    with_news(world, profile)
    return send(world, profile)["run_id"]


def timed_out(world, profile="default"):
    run_id = pending(world, profile)
    world.clock.advance("24h")
    world.sweep()
    return run_id


def unresolved(world, profile="default"):
    run_id = pending(world, profile)
    world.execute(delete(receipts).filter_by(run_id=run_id))
    world.sweep()
    return run_id


def failed(world, profile="default"):
    with_news(world, profile)
    world.receiver.respond = lambda _: Reply(400)
    run_id = world.dream(profile).run_id
    del world.receiver.respond
    return run_id


REASONS = {
    timed_out: "delivery_unconfirmed",  # First, since it takes a day.
    published: "imported",
    fallback: "invalid_completed_output",
    delivered: "delivered",
    sent: "sent",
    suppressed: "model_silent",
    pending: "delivery_confirmation_pending",
    unresolved: "receipt_integrity_failure",
    failed: "delivery_rejected",
}


def one_of_each(world):
    """Each in a profile that is named for its category."""
    return {make.__name__: make(world, make.__name__) for make in REASONS}
