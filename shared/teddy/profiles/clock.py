"""Mending a profile whose times lie ahead, because the clock has been put back.

Without this, each new conversation would be older than the last scene, and be passed over.
"""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import func, select, tuple_, update

from teddy.contracts.values import CLOCK_TOLERANCE, LONG_AGO, WRONGLY_AHEAD
from teddy.conversations.rules.marks import Mark
from teddy.conversations.tables import sessions, sources
from teddy.db.database import Transaction
from teddy.profiles.profiles import Profile

_TICK = timedelta(microseconds=1)


def put_back(tx: Transaction, profile: Profile, now: datetime) -> Profile:
    """The profile is locked. All that is dated later than a moment ago is then dated so."""
    cadence, outreach = profile.cadence, profile.outreach
    times = (cadence.newest.at, cadence.ran_at, profile.owner_wrote_at, profile.forgotten_until)
    if max(times) <= now + CLOCK_TOLERANCE and not _skips_slots(profile, now):
        return profile
    latest = now - CLOCK_TOLERANCE
    ahead = (sources.c.profile_id == profile.id, sources.c.completed_at > latest)

    def moved(mark: Mark) -> Mark:
        passed = tuple_(sources.c.completed_at, sources.c.id) <= (mark.at, mark.id)
        last = tx.execute(select(func.max(sources.c.id)).where(*ahead, passed)).scalar()
        return mark if mark.at <= latest else Mark(latest, last or mark.id)

    cadence = replace(
        cadence,
        newest=moved(cadence.newest),
        watermark=moved(cadence.watermark),
        ran_at=LONG_AGO,
        retry_at=LONG_AGO,
        hold_until=LONG_AGO,
    )
    outreach = replace(outreach, cursor=moved(outreach.cursor), backoff_until=LONG_AGO)
    tx.execute(update(sources).where(*ahead).values(completed_at=latest))
    for at in (sessions.c.active_at, sessions.c.owner_wrote_at):
        theirs = select(sessions.c.id).where(sessions.c.profile_id == profile.id, at > latest)
        # Their order decides where a message goes.
        in_order = enumerate(tx.scalars(theirs.order_by(at.desc(), sessions.c.id.desc())))
        tx.update_all(sessions, {id: {at.name: latest - rank * _TICK} for rank, id in in_order})
    return replace(
        profile,
        outreach=outreach,
        owner_wrote_at=min(profile.owner_wrote_at, latest),
        forgotten_until=min(profile.forgotten_until, latest),
        dreaming_due_at=next(profile.schedule.slots_after(now)) if profile.schedule else None,
    ).with_cadence(cadence, now)


def _skips_slots(profile: Profile, now: datetime) -> bool:
    due_at, schedule = profile.dreaming_due_at, profile.schedule
    if due_at is None or schedule is None or due_at < now + WRONGLY_AHEAD:
        return False
    return due_at > next(schedule.slots_after(now + WRONGLY_AHEAD))
