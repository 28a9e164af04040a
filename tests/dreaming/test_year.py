"""A year of Dreaming, through the real scheduler, gates and channel."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from teddy.queues import Service
from teddy.runs.tables import executions
from teddy_scheduler.dispatch import dispatch
from tests.support.pace import one_database
from tests.support.stand_ins import Reply

# Each has a slot in the hour that its clocks repeat, and one just after quiet hours end.
OWNERS = {
    "berlin": ("Europe/Berlin", time(2, 30), time(8, 30)),
    "new-york": ("America/New_York", time(1, 30), time(8, 30)),
    "lord-howe": ("Australia/Lord_Howe", time(1, 45), time(8, 45)),
}


def instants(zone, day: date, clock):
    """When the clock shows this time: first, and last. One that is skipped comes with the jump."""
    first, last = (
        datetime.combine(day, clock.replace(fold=fold), ZoneInfo(zone)).astimezone(UTC)
        for fold in (0, 1)
    )
    return (first, last) if first <= last else (first.replace(minute=0),) * 2


@pytest.mark.slow
@one_database
def test_each_slot_runs_once_at_its_local_time_and_nothing_is_sent_at_night(world):
    start, channel = world.now, world.receiver.channel | {"confirm": "ack"}
    end = start + timedelta(days=365)
    days = [start.date() + timedelta(days=number) for number in range(367)]
    slots, ticks, sent = {name: [] for name in OWNERS}, set(), []
    world.receiver.respond = lambda got: sent.append((got.json["profile"], world.now)) or Reply()
    for name, (zone, night, morning) in OWNERS.items():
        schedule = f"{night.minute} {night.hour},{morning.hour} * * *"
        world.enable_dreaming(name, zone, schedule=schedule, channel=channel, idle_for=0)
        for first, last in (instants(zone, day, at) for day in days for at in (night, morning)):
            if start < first < end:
                slots[name].append(first)
                ticks |= {first, last}
    chats = {start + timedelta(weeks=week) for week in range(52)}

    for world.clock.now in sorted(ticks | chats):
        dispatch(world.runtime)
        world.settle(without=[Service.STATUS])
        for name in OWNERS if world.now in chats else ():
            world.talk(profile=name)

    ran = world.rows(executions, executions.c.job == "dreaming")
    assert {run.state for run in ran} == {"completed"}
    by_profile = [
        sorted(run.queued_at for run in ran if run.profile_id == id)
        for id in sorted({run.profile_id for run in ran})
    ]
    assert by_profile == list(slots.values())
    for name, (zone, _, morning) in OWNERS.items():
        local = [at.astimezone(ZoneInfo(zone)).time() for to, at in sent if to == name]
        assert local == [morning] * len(chats)
    assert len(world.model.briefs) == len(sent), "with nothing new, no model is called"
