"""Going on when a profile's times lie ahead of the clock.

Either they were written under a fast clock, or the present one is slow, and Teddy cannot tell
which. So what was said keeps its date, and only the marks by which work is scheduled move back.
Without that, each new conversation would be older than the last scene, and be passed over.
"""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import select, update

from teddy.contracts.values import CLOCK_TOLERANCE, LONG_AGO, WRONGLY_AHEAD, Mark
from teddy.conversations.tables import sessions, sources
from teddy.db.database import Transaction
from teddy.profiles.profiles import Profile

_TICK = timedelta(microseconds=1)


def put_back(tx: Transaction, profile: Profile, now: datetime) -> Profile:
    """The profile is locked."""
    cadence, outreach = profile.cadence, profile.outreach
    times = (cadence.newest.at, cadence.watermark.at, cadence.ran_at, profile.owner_wrote_at)
    if max(times) <= now + CLOCK_TOLERANCE and not _skips_slots(profile, now):
        return profile
    latest = Mark(now - CLOCK_TOLERANCE)
    cadence = replace(
        cadence,
        newest=min(cadence.newest, latest),
        watermark=min(cadence.watermark, latest),
        ran_at=LONG_AGO,
        retry_at=LONG_AGO,
        hold_until=LONG_AGO,
    )
    outreach = replace(outreach, cursor=min(outreach.cursor, latest), backoff_until=LONG_AGO)
    ahead = (sources.c.profile_id == profile.id, sources.c.completed_at >= latest.at)
    tx.execute(update(sources).where(*ahead, ~sources.c.passed_over).values(passed_over=True))
    for at in (sessions.c.active_at, sessions.c.owner_wrote_at):
        theirs = select(sessions.c.id).where(sessions.c.profile_id == profile.id, at > latest.at)
        # Their order decides where a message goes.
        in_order = enumerate(tx.scalars(theirs.order_by(at.desc(), sessions.c.id.desc())))
        tx.update_all(sessions, {id: {at.name: latest.at - rank * _TICK} for rank, id in in_order})
    return replace(
        profile,
        outreach=outreach,
        owner_wrote_at=min(profile.owner_wrote_at, latest.at),
        dreaming_due_at=next(profile.schedule.slots_after(now)) if profile.schedule else None,
    ).with_cadence(cadence, now)


def _skips_slots(profile: Profile, now: datetime) -> bool:
    due_at, schedule = profile.dreaming_due_at, profile.schedule
    if due_at is None or schedule is None or due_at < now + WRONGLY_AHEAD:
        return False
    return due_at > next(schedule.slots_after(now + WRONGLY_AHEAD))
