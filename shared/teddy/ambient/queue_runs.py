"""Giving each profile that is due for a scene its run."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from teddy.ambient import batches
from teddy.contracts.runs import Job, Waiting
from teddy.db.database import Transaction
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.runs import ledger
from teddy.runs.rules.ledger import START_WITHIN, Execution

_LOOK_AGAIN = timedelta(seconds=10)
"""A run whose claim was closed while it still ran sets no time when it ends."""


def queue(tx: Transaction, profile_ids: Sequence[int]) -> list[Execution]:
    locked, now = profiles.lock(tx, profile_ids), tx.now()
    live = [run for run in ledger.live(tx, profile_ids) if run.job is Job.AMBIENT]
    claiming = batches.open_runs(tx, profile_ids).keys()
    busy = {run.profile_id for run in live} | claiming
    past_its_claim = {run.profile_id for run in live if run.started_at} - claiming
    runs, changed = [], []
    for profile in locked.values():
        cadence = profile.cadence
        if cadence.wait(profile.settings.ambient.min_interval, now).reason is not Waiting.DUE:
            changed.append(profile.with_cadence(cadence, now))
            continue
        if profile.id not in busy:
            cadence = replace(cadence, slot=cadence.slot + 1)
            runs.append(ledger.new(profile.id, Job.AMBIENT, now, slot=cadence.slot))
        # The end of the open run sets the real time. This one stands in case that end never comes.
        wait = _LOOK_AGAIN if profile.id in past_its_claim else START_WITHIN
        changed.append(replace(profile, cadence=cadence, ambient_due_at=now + wait))
    profiles.save(tx, changed)
    return ledger.enqueue(tx, runs, now)


def run_now(tx: Transaction, profile: Profile, now: datetime) -> str:
    """If a run is open already, that is the run."""
    queued = (run.id for run in ledger.live(tx, [profile.id]) if run.job is Job.AMBIENT)
    if run_id := batches.open_runs(tx, [profile.id]).get(profile.id) or next(queued, None):
        return run_id
    cadence = replace(profile.cadence, slot=profile.cadence.slot + 1)
    run = ledger.new(profile.id, Job.AMBIENT, now, slot=cadence.slot, manual=True)
    ledger.enqueue(tx, [run], now)
    profiles.save(tx, [replace(profile, cadence=cadence, ambient_due_at=run.deadline)])
    return run.id
