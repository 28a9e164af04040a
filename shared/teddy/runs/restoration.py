"""Marking a restored database. It has forgotten what was sent since the backup, so whatever could
have been sent in that time is taken to have been."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime

from pydantic import ValidationError
from sqlalchemy import delete, select

from teddy.access.tables import logins
from teddy.contracts.profile import ProfileSettings
from teddy.contracts.receipts import Delivery
from teddy.contracts.runs import Fault, Job, Reason, State
from teddy.contracts.values import CLOCK_TOLERANCE, FOREVER
from teddy.conversations.rules.marks import Mark
from teddy.db.database import Transaction
from teddy.db.sets import split
from teddy.dreaming import pointers, receipts
from teddy.dreaming.reconciliation import hold
from teddy.dreaming.tables import follow_ups, handoffs
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.profiles.tables import profiles as profile_rows
from teddy.runs import endings, ledger, switches
from teddy.runs.endings import Ending

_PROFILES_AT_ONCE = 500
_INTERRUPTED = Ending(State.FAILED, Reason.WORKER_STOPPED, Fault.WORKER_STOPPED)
_SKIPPED = Ending(State.TIMED_OUT, Reason.SLOT_MISSED, Fault.NEVER_STARTED)
_UNSETTLED = (Delivery.WAITING, Delivery.SENDING)


@dataclass(slots=True)
class Marked:
    handoffs_unknown: int = 0
    runs_ended: int = 0
    follow_ups_dropped: int = 0


def mark(tx: Transaction) -> Marked:
    switches.pause(tx, FOREVER)
    tx.execute(delete(logins))  # Or a browser that has logged out since would be let in again.
    marked = Marked()
    everyone = tx.scalars(select(profile_rows.c.id).order_by(profile_rows.c.id))
    for ids in split(everyone, _PROFILES_AT_ONCE):
        owners, now = profiles.lock(tx, ids), tx.now()
        profiles.save(tx, [_caught_up(profile, now) for profile in owners.values()])
        marked.handoffs_unknown += _doubt_handoffs(tx, owners, now)
        marked.runs_ended += _end_runs(tx, ids, now)
        come = (follow_ups.c.profile_id.in_(ids), follow_ups.c.due_at <= now)
        marked.follow_ups_dropped += tx.execute(delete(follow_ups).where(*come)).rowcount
    return marked


def _caught_up(profile: Profile, now: datetime) -> Profile:
    """The cursor moves to the present, and not merely to the newest source: intake will read the
    lost conversations in again, and Dreaming may have written about those too."""
    cursor = max(profile.outreach.cursor, profile.cadence.newest, Mark(now + CLOCK_TOLERANCE))
    profile = replace(profile, outreach=replace(profile.outreach, cursor=cursor))
    elapsed = profile.dreaming_due_at and profile.dreaming_due_at <= now
    if elapsed and _readable(profile) and (schedule := profile.schedule):
        return replace(profile, dreaming_due_at=next(schedule.slots_after(now)))
    return profile


def _doubt_handoffs(tx: Transaction, owners: dict[int, Profile], now: datetime) -> int:
    """Each is left as after a send that timed out: never sent again, and open to its mirror."""
    unsettled = handoffs.c.delivery.in_(_UNSETTLED) | handoffs.c.next_attempt_at.is_not(None)
    query = select(handoffs.c.run_id, handoffs.c.profile_id)
    rows = tx.execute(query.where(handoffs.c.profile_id.in_(owners), unsettled)).all()
    chains, pointer_of = receipts.chains(tx, [row.run_id for row in rows]), pointers.get(tx, owners)
    revisions = []
    for run_id, profile_id in rows:
        chain, pointer = chains.get(run_id), pointer_of.get(profile_id)
        settings = _readable(owners[profile_id])
        named = chain and pointer and pointer.receipt_digest in chain.revisions
        if chain and named and settings and chain.latest.delivery in _UNSETTLED:
            reason = Reason.DELIVERY_CONFIRMATION_PENDING
            deadline = now + settings.dreaming.confirm_within
            revisions.append(
                chain.latest.revised(now, Delivery.UNCERTAIN, reason, deadline=deadline)
            )
        else:
            hold(tx, profile_id)
    receipts.append(tx, revisions, now)
    return len(rows)


def _end_runs(tx: Transaction, profile_ids: Collection[int], now: datetime) -> int:
    """No worker will answer for a running one. A queued Ambient run sends nothing, and stays."""
    lost = [
        (run, _INTERRUPTED if run.state is State.RUNNING else _SKIPPED)
        for run in ledger.live(tx, profile_ids)
        if (run.job, run.state) != (Job.AMBIENT, State.QUEUED)
    ]
    return len(endings.end(tx, lost, now))


def _readable(profile: Profile) -> ProfileSettings | None:
    """One profile's damaged settings must not keep all the others from being restored."""
    try:
        return profile.settings
    except ValidationError:
        return None
