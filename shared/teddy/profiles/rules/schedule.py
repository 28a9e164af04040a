"""When Dreaming runs: cron slots in the owner's zone, each shifted by the profile's jitter."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

from cronsim import CronSim

from teddy.contracts.profile import ProfileSettings


class Elapsed(NamedTuple):
    missed: datetime | None
    """The first slot that cannot run any more. It stands for all that an outage swallowed."""
    due: datetime | None
    upcoming: datetime


@dataclass(frozen=True, slots=True)
class Schedule:
    """Slots are instants at which a run is due, jitter included."""

    cron: str
    zone: ZoneInfo
    offset: timedelta

    @classmethod
    def of(cls, profile_name: str, settings: ProfileSettings) -> Self | None:
        if not settings.dreams:
            return None
        share = int.from_bytes(hashlib.sha256(profile_name.encode()).digest()[:4]) / 2**32
        offset = timedelta(seconds=int(settings.dreaming.jitter.total_seconds() * share))
        return cls(settings.dreaming.schedule, settings.zone, offset)

    def slots_after(self, moment: datetime) -> Iterator[datetime]:
        tick = (moment - self.offset).replace(microsecond=0)
        while True:
            tick = _next_tick(self.cron, self.zone, tick)
            yield tick + self.offset

    def next_slots(self, moment: datetime, count: int) -> list[datetime]:
        return list(islice(self.slots_after(moment), count))

    def identity(self, slot: datetime) -> int:
        """Names a slot by its cron time, so that a new jitter cannot make it run again."""
        return int((slot - self.offset).timestamp())

    def elapsed(self, slot: datetime, now: datetime, start_within: timedelta) -> Elapsed:
        """What is to be done now that `slot` has come. Only the latest slot may still run."""
        since = max(slot, now - start_within)
        later = list(takewhile(lambda each: each <= now, self.slots_after(since)))
        latest = later[-1] if later else slot
        due = latest if now < latest + start_within else None
        return Elapsed(
            None if due == slot else slot, due, next(self.slots_after(max(latest, since)))
        )


def in_quiet_hours(settings: ProfileSettings, moment: datetime) -> bool:
    if (span := settings.dreaming.quiet_span) is None:
        return False
    (start, end), clock = span, moment.astimezone(settings.zone).time()
    return start <= clock < end if start < end else clock >= start or clock < end


def warnings(profile_name: str, settings: ProfileSettings, now: datetime) -> list[str]:
    """Settings that are valid, but cannot do what their author wants."""
    if settings.dreaming.channel and not settings.timezone:
        return ["Dreaming stays off until the profile has a time zone."]
    schedule = Schedule.of(profile_name, settings) or Schedule(
        settings.dreaming.schedule, settings.zone, timedelta()
    )
    minutes_a_day = 24 * 60
    horizon = next(schedule.slots_after(now)) + timedelta(days=2)
    sample = takewhile(lambda slot: slot < horizon, schedule.slots_after(now))
    if all(in_quiet_hours(settings, slot) for slot in islice(sample, minutes_a_day)):
        return ["Every time of this schedule falls in quiet hours, so Dreaming will never write."]
    return []


@lru_cache(maxsize=4_096)
def _next_tick(cron: str, zone: ZoneInfo, after: datetime) -> datetime:
    # From inside a repeated hour, cronsim first offers that hour's earlier pass.
    ticks = (tick.astimezone(UTC) for tick in CronSim(cron, after.astimezone(zone)))
    return next(tick for tick in ticks if tick > after)
