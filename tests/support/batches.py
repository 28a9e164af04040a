"""Taking a batch through its steps one at a time."""

import json

from teddy.ambient import claim_sources as ambient
from teddy.ambient.tables import batches
from teddy.contracts.runs import Job
from teddy.conversations.tables import sources
from teddy.operations import runs
from teddy.queues import Service
from tests.support.stand_ins import proposal


def claim(world, profile="default"):
    """Starts a run, and gives the packet that its model would see."""
    runs.run(world.runtime, profile, Job.AMBIENT)
    (call,) = ambient.start(world.runtime, 1).results
    world.nudges.clear()
    return json.loads(call.request.data)


def answer(world, packet, /, **changes):
    end(world, packet, json.dumps(proposal(packet, **changes)))


def end(world, packet, outcome):
    """Stores an answer or a fault. The nudge to the heartbeat is lost."""
    ambient.finish(world.runtime, {packet["execution_id"]: outcome})
    world.nudges.clear()


def beat(world):
    world.sweep(Service.HEARTBEAT)


def batch_of(world, packet):
    (row,) = world.rows(batches, batches.c.run_id == packet["execution_id"])
    return row


def held_by(world, packet):
    return [
        str(row.id) for row in world.rows(sources, sources.c.claimed_by == packet["execution_id"])
    ]


def ids_in(packet):
    return [source["id"] for source in packet["sources"]]
