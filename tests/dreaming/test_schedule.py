"""Slots, in zones whose clocks change."""

from datetime import UTC, datetime, timedelta
from itertools import takewhile
from zoneinfo import ZoneInfo

import pytest

from teddy.contracts.profile import ProfileSettings
from teddy.profiles.rules.schedule import Schedule, warnings
from teddy.runs.rules.ledger import START_WITHIN
from tests.support.stand_ins import SECRET

NOW = datetime.now(UTC)
CHANNEL = {"kind": "webhook", "url": "http://127.0.0.1/hook", "secret": SECRET}


def settings(timezone="Europe/Berlin", **dreaming):
    return ProfileSettings(timezone=timezone, dreaming={"channel": CHANNEL} | dreaming)


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/New_York", "Australia/Lord_Howe"])
@pytest.mark.parametrize(("hour", "minute"), [(1, 30), (1, 45), (2, 0), (2, 15), (2, 30), (9, 0)])
def test_a_time_that_is_skipped_or_repeated_comes_once_that_day(zone, hour, minute):
    zone, end = ZoneInfo(zone), NOW + timedelta(days=366)
    slots = Schedule(f"{minute} {hour} * * *", zone, timedelta()).slots_after(NOW)
    local = [slot.astimezone(zone) for slot in takewhile(lambda slot: slot < end, slots)]

    days = [slot.toordinal() for slot in local]
    assert days == list(range(days[0], days[0] + len(days)))
    for slot in local:
        if (slot.hour, slot.minute) != (hour, minute):  # Then the clocks have just jumped over it.
            before = (slot.astimezone(UTC) - timedelta(minutes=1)).astimezone(zone)
            assert (before.hour, before.minute) < (hour, minute) < (slot.hour, slot.minute)


def test_jitter_is_stable_for_a_profile_and_spreads_many():
    offsets = [Schedule.of(f"owner-{number}", settings()).offset for number in range(200)]
    assert offsets[7] == Schedule.of("owner-7", settings()).offset
    assert {offset // timedelta(minutes=1) for offset in offsets} == set(range(10))


def test_after_an_outage_one_slot_is_missed_and_only_the_latest_runs():
    schedule = Schedule("0 * * * *", ZoneInfo("UTC"), timedelta())
    first, hour = schedule.next_slots(NOW, 1)[0], timedelta(hours=1)
    assert schedule.elapsed(first, first + 30.5 * hour, START_WITHIN) == (
        first,
        first + 30 * hour,
        first + 31 * hour,
    )


@pytest.mark.parametrize(("late", "runs"), [(7_199, True), (7_200, False)])
def test_a_slot_may_start_two_hours_late(late, runs):
    schedule = Schedule("0 9 * * *", ZoneInfo("UTC"), timedelta())
    slot = schedule.next_slots(NOW, 1)[0]
    elapsed = schedule.elapsed(slot, slot + timedelta(seconds=late), START_WITHIN)
    assert (elapsed.missed, elapsed.due) == ((None, slot) if runs else (slot, None))


@pytest.mark.parametrize(
    ("dreaming", "warned"),
    [
        ({}, False),
        ({"schedule": "0 3,23 * * *"}, True),
        ({"schedule": "0 3,12 * * *"}, False),
        ({"schedule": "0 3 1 * *"}, True),
        ({"schedule": "0 3 * * *", "quiet_hours": None}, False),
        ({"quiet_hours": "08:00-20:00"}, True),
    ],
)
def test_a_schedule_that_lies_in_quiet_hours_warns(dreaming, warned):
    found = warnings("default", settings(**dreaming), NOW)
    assert ["quiet hours" in warning for warning in found] == [True] * warned
