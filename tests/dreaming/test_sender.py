"""Many sends at once."""

import asyncio
from datetime import timedelta

import pytest
from sqlalchemy.exc import OperationalError

from teddy.contracts.outbox import Attempt
from teddy.dreaming import send_attempts
from teddy.operations import runs
from teddy.queues import Service
from teddy_delivery import channels
from tests.support.outreach import hand_off, with_news
from tests.support.stand_ins import Reply


def test_a_channel_has_its_limit_and_waiting_for_room_costs_no_try(world, monkeypatch):
    at_once, most = [], []

    async def send(*_):
        at_once.append(None)
        most.append(len(at_once))
        await asyncio.sleep(0.05)
        at_once.pop()
        return Attempt.ACCEPTED

    monkeypatch.setattr(channels.apprise, "send", send)
    monkeypatch.setattr(send_attempts, "WAIT_FOR_ROOM", timedelta())
    run_ids = []
    for name in map("p{}".format, range(10)):
        world.enable_dreaming(name, channel={"kind": "apprise", "url": "json://127.0.0.1/"})
        run_ids.append(runs.test_channel(world.runtime, name))
    world.settle()

    assert max(most) == 4
    assert {(run.reason, run.counts.send_attempts) for run in map(world.item, run_ids)} == {
        ("sent", 1)
    }


def test_an_outcome_that_cannot_be_written_at_once_is_written_later(world, monkeypatch):
    def away(*_):
        raise OperationalError("", None, OSError(), connection_invalidated=True)

    with_news(world)
    run_id = hand_off(world)
    world.receiver.respond = lambda _: Reply(429)
    with monkeypatch.context() as patch:
        patch.setattr(send_attempts, "record", away)
        with pytest.raises(OperationalError):
            world.sweep(Service.DELIVERY)

    del world.receiver.respond
    for _ in range(2):
        world.sweep()
        world.clock.advance("5m")
    assert (len(world.receiver.letters), world.item(run_id).counts.send_attempts) == (2, 2)
