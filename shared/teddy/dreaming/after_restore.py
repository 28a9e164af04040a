"""Making sure that a restored database sends nothing that it may have sent before."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from pydantic import ValidationError
from sqlalchemy import delete, select

from teddy.contracts.profile import ProfileSettings
from teddy.contracts.receipts import Delivery
from teddy.contracts.runs import Reason
from teddy.contracts.values import CLOCK_TOLERANCE, Mark
from teddy.db.database import Transaction
from teddy.dreaming import pointers
from teddy.dreaming.confirm_delivery import hold
from teddy.dreaming.receipts import append_receipts
from teddy.dreaming.tables import follow_ups, handoffs
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.runs import receipts
from teddy.runs.restore_marker import Marked

_UNSETTLED = (Delivery.WAITING, Delivery.SENDING)


def mark(tx: Transaction, profile_ids: Collection[int], marked: Marked, now: datetime) -> None:
    owners = profiles.lock(tx, profile_ids)
    profiles.save(tx, [_caught_up(profile, now) for profile in owners.values()])
    marked.handoffs_unknown += _doubt_handoffs(tx, owners, now)
    come = (follow_ups.c.profile_id.in_(profile_ids), follow_ups.c.due_at <= now)
    marked.follow_ups_dropped += tx.execute(delete(follow_ups).where(*come)).rowcount


def _caught_up(profile: Profile, now: datetime) -> Profile:
    """The cursor moves to the present, and not merely to the newest source: intake will read the
    lost conversations in again, and Dreaming may have written about those too."""
    cursor = max(profile.outreach.cursor, profile.cadence.newest, Mark(now + CLOCK_TOLERANCE))
    profile = replace(profile, outreach=replace(profile.outreach, cursor=cursor, restored_at=now))
    elapsed = profile.dreaming_due_at and profile.dreaming_due_at <= now
    if elapsed and readable_settings(profile) and (schedule := profile.schedule):
        return replace(profile, dreaming_due_at=next(schedule.slots_after(now)))
    return profile


def _doubt_handoffs(tx: Transaction, owners: dict[int, Profile], now: datetime) -> int:
    """Each is left as after a send that timed out: never sent again, and open to its mirror."""
    unsettled = handoffs.c.delivery.in_(_UNSETTLED) | handoffs.c.next_attempt_at.is_not(None)
    query = select(*handoffs.c["run_id", "profile_id", "reminder_id"])
    rows = tx.execute(query.where(handoffs.c.profile_id.in_(owners), unsettled)).all()
    chains, pointer_of = receipts.chains(tx, [row.run_id for row in rows]), pointers.get(tx, owners)
    revisions = []
    for run_id, profile_id, reminder_id in rows:
        chain, pointer = chains.get(run_id), pointer_of.get(profile_id)
        settings = readable_settings(owners[profile_id])
        named = reminder_id or (chain and pointer and pointer.receipt_digest in chain.revisions)
        if chain and named and settings and chain.latest.delivery in _UNSETTLED:
            reason = Reason.DELIVERY_CONFIRMATION_PENDING
            deadline = now + settings.dreaming.confirm_within
            revisions.append(
                chain.latest.revised(now, Delivery.UNCERTAIN, reason, deadline=deadline)
            )
        else:
            hold(tx, profile_id)
    append_receipts(tx, revisions, now)
    return len(rows)


def readable_settings(profile: Profile) -> ProfileSettings | None:
    """One profile's damaged settings must not keep all the others from being restored."""
    try:
        return profile.settings
    except ValidationError:
        return None
