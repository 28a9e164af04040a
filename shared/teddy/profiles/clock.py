"""Mending a profile whose times lie ahead, because the clock has been put back.

Without this, each new conversation would be older than the last scene, and be passed over.
"""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import func, select, tuple_, update

from teddy.contracts.values import CLOCK_TOLERANCE, LONG_AGO
from teddy.conversations.rules.marks import Mark
from teddy.conversations.tables import sessions, sources
from teddy.db.database import Transaction
from teddy.profiles.profiles import Profile


def put_back(tx: Transaction, profile: Profile, now: datetime) -> Profile:
    """The profile is locked. All that is dated later than a moment ago is then dated so."""
    cadence, outreach = profile.cadence, profile.outreach
    times = (cadence.newest.at, cadence.ran_at, profile.owner_wrote_at, profile.forgotten_until)
    if max(times) <= now + CLOCK_TOLERANCE:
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
        theirs = update(sessions).where(sessions.c.profile_id == profile.id, at > latest)
        tx.execute(theirs.values({at: latest}))
    return replace(
        profile,
        outreach=outreach,
        owner_wrote_at=min(profile.owner_wrote_at, latest),
        forgotten_until=min(profile.forgotten_until, latest),
        dreaming_due_at=next(profile.schedule.slots_after(now)) if profile.schedule else None,
    ).with_cadence(cadence, now)
