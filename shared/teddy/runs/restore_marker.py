"""Marking a restored database. It has forgotten what was sent since the backup, so whatever could
have been sent in that time is taken to have been."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, select

from teddy.access.tables import logins
from teddy.contracts.runs import Fault, Reason, State
from teddy.contracts.values import FOREVER
from teddy.db.database import Transaction
from teddy.db.sets import split
from teddy.profiles import profiles
from teddy.profiles.tables import profiles as profile_rows
from teddy.runs import end_runs, jobs, ledger, switches
from teddy.runs.end_runs import Ending

_PROFILES_AT_ONCE = 500
_INTERRUPTED = Ending(State.FAILED, Reason.WORKER_STOPPED, Fault.WORKER_STOPPED)
_SKIPPED = Ending(State.TIMED_OUT, Reason.SLOT_MISSED, Fault.NEVER_STARTED)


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
        profiles.lock(tx, ids)
        now = tx.now()
        for job in jobs.every():
            job.after_restore(tx, ids, marked, now)
        marked.runs_ended += _end_runs(tx, ids, now)
    return marked


def _end_runs(tx: Transaction, profile_ids: Collection[int], now: datetime) -> int:
    """No worker will answer for a running one."""
    may_stay = {job.name for job in jobs.every() if job.survives_restore}
    lost = [
        (run, _INTERRUPTED if run.state is State.RUNNING else _SKIPPED)
        for run in ledger.live(tx, profile_ids)
        if run.state is State.RUNNING or run.job not in may_stay
    ]
    return len(end_runs.end(tx, lost, now))
