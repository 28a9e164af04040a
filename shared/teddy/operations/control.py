"""Pausing Dreaming, and deciding what Teddy cannot know."""

from dataclasses import replace
from datetime import datetime, timedelta

from teddy.ambient import batches
from teddy.contracts.receipts import Decision
from teddy.contracts.runs import Reason
from teddy.contracts.values import FOREVER, LONG_AGO, Contract
from teddy.db.database import Transaction
from teddy.dreaming import pointers
from teddy.dreaming.receipts import append_receipts
from teddy.dreaming.rules.handoffs import Pointer
from teddy.errors import Conflict
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.queues import Service
from teddy.runs import ledger, receipts, switches
from teddy.runs.rules.receipts import decided
from teddy.runtime import Runtime


class Resolution(Contract):
    run_id: str
    decision: Decision


def pause(runtime: Runtime, name: str | None, duration: timedelta | None = None) -> datetime:
    """Holds one profile's messages, or with no name everyone's. Ambient goes on."""
    with runtime.db.write() as tx:
        until = FOREVER if duration is None else tx.now() + duration
        _set_pause(tx, name, until)
    return until


def resume(runtime: Runtime, name: str | None) -> datetime | None:
    """Lifts that one pause, and says until when the pause of all profiles still holds."""
    with runtime.db.write() as tx:
        _set_pause(tx, name, LONG_AGO)
        until = switches.paused_until(tx)
        return until if until > tx.now() else None


def resolve(
    runtime: Runtime, name: str, decision: Decision | None = None, run_id: str | None = None
) -> Resolution:
    """Ends a pending handoff or an uncertain batch, and records the decision.

    With no decision, the cautious one is taken: the message counts as sent. With a run, the
    decision is for that run alone, and not for one that has taken its place since.
    """
    with runtime.db.write() as tx:
        profile, now = profiles.get(tx, name, lock=True), tx.now()
        pointer = pointers.get(tx, [profile.id]).get(profile.id)
        batch = batches.uncertain_run(tx, profile.id)
        if batch and decision in (None, Decision.RELEASE):
            resolution = _release(tx, profile, batch, now)
        elif pointer and pointer.pending and decision is not Decision.RELEASE:
            resolution = _decide(tx, profile, pointer.run_id, decision or Decision.ASSUME_SENT, now)
        else:
            raise Conflict("nothing of this profile's is waiting for that decision")
        if run_id not in (None, resolution.run_id):
            raise Conflict("that run is no longer waiting for a decision")
    runtime.nudge(Service.SCHEDULER)
    runtime.nudge(Service.STATUS)
    return resolution


def end_backoff(runtime: Runtime, name: str) -> None:
    """For a person who has mended what made Dreaming's runs fail."""
    with runtime.db.write() as tx:
        profile = profiles.get(tx, name, lock=True)
        outreach = replace(profile.outreach, backoff_until=LONG_AGO)
        profiles.save(tx, [replace(profile, outreach=outreach)])


def _set_pause(tx: Transaction, name: str | None, until: datetime) -> None:
    if name is None:
        switches.pause(tx, until)
    else:
        profile = profiles.get(tx, name, lock=True)
        outreach = profile.outreach
        if outreach.quiet_until:  # Or the request would be read again, and granted again.
            outreach = replace(outreach, quiet_until=None, quiet_decided_at=tx.now())
        profiles.save(tx, [replace(profile, paused_until=until, outreach=outreach)])


def _release(tx: Transaction, profile: Profile, run_id: str, now: datetime) -> Resolution:
    ledger.abandon(tx, run_id)
    reason = Reason.RESOLVED_BY_OPERATOR
    batches.close(tx, {run_id: batches.Closing(reason, reason)}, now)
    profiles.save(tx, [profile.with_cadence(profile.cadence.after_interruption(), now)])
    return Resolution(run_id=run_id, decision=Decision.RELEASE)


def _decide(
    tx: Transaction, profile: Profile, run_id: str, decision: Decision, now: datetime
) -> Resolution:
    stored, digest = receipts.stored(tx, [run_id])[run_id], ""
    if all(row.profile_id == profile.id for row in stored):  # A damaged pointer may name anything.
        receipt = decided(run_id, profile.id, stored, decision, now)
        append_receipts(tx, [receipt], now)
        digest = receipts.digest(receipt)
    pointers.put(tx, {profile.id: Pointer(run_id, digest, pending=False)}, now)
    return Resolution(run_id=run_id, decision=decision)
