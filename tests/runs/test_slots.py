"""A run starts only when a model slot is free."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from teddy.ambient.tables import batches
from teddy.profiles.tables import profiles
from teddy.queues import Service
from teddy.runs.tables import executions
from teddy_proposal.tasks import propose
from tests.support.servers import eventually
from tests.support.stand_ins import proposal


@pytest.fixture
def release(world):
    """The model hangs on any packet that says `slow`, until this is set."""
    released = Event()

    def propose_slowly(packet):
        if packet["sources"][0]["user"] == "slow":
            released.wait()
        return proposal(packet)

    world.model.propose = propose_slowly
    yield released
    released.set()


@pytest.fixture
def in_background(world, release):
    with ThreadPoolExecutor() as pool:
        yield lambda: pool.submit(propose, world.runtime)
        world.runtime.stopping.set()


def queue(world, *texts):
    for text in texts:
        name = f"p{len(world.rows(profiles))}"
        world.configure(name)
        world.clock.advance(1)
        world.talk(profile=name, user=text)
        world.sweep(Service.SCHEDULER)


def states(world):
    return [row.state for row in world.rows(executions)]


def test_nothing_is_claimed_while_every_slot_is_taken(world, release, in_background):
    world.restart(model_concurrency=2)
    queue(world, "slow", "slow", "quick")
    world.nudges.clear()
    working = in_background()

    eventually(
        lambda: (Service.PROPOSAL, []) in list(world.nudges), what="a call for other workers"
    )
    assert states(world) == ["running", "running", "queued"]
    assert len(world.rows(batches)) == 2

    release.set()
    working.result()
    assert states(world) == ["completed"] * 3


def test_a_call_that_hangs_idles_no_other_slot(world, in_background):
    world.restart(model_concurrency=2)
    queue(world, "slow", "quick", "quick")
    in_background()
    eventually(lambda: states(world) == ["running", "completed", "completed"])

    queue(world, "quick")
    propose(world.runtime)  # Only wakes the task that is at work, and so returns.
    eventually(lambda: states(world)[-1] == "completed")


def test_a_stopping_worker_gives_up_its_calls_at_no_cost(world, release, in_background):
    world.restart(model_concurrency=1)
    queue(world, "slow", "quick")
    working = in_background()
    eventually(lambda: world.model.requests)

    world.runtime.stopping.set()
    working.result()
    assert [(row.state, row.fault) for row in world.rows(executions)] == [
        ("failed", "worker_stopped"),
        ("queued", None),
    ]

    release.set()
    world.restart()
    world.settle()
    assert world.scene("p1").kind == world.scene("p2").kind == "proposal"
