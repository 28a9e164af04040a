"""Giving each due profile its row in the ledger. Two schedulers at once are harmless."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import Column

from teddy.ambient import batches
from teddy.contracts.runs import Fault, Job, Reason, State, Waiting
from teddy.db.database import Transaction
from teddy.db.planner_stats import Burst
from teddy.db.sets import SET_SIZE, in_one_set
from teddy.profiles import profiles
from teddy.profiles.tables import profiles as profile_rows
from teddy.queues import Service
from teddy.runs import endings, ledger
from teddy.runs.rules.ledger import START_WITHIN, Execution
from teddy.runs.tables import executions
from teddy.runtime import Runtime

_SET_ASIDE_FOR = timedelta(hours=1)
_MISSED = endings.Ending(State.TIMED_OUT, Reason.SLOT_MISSED, Fault.NEVER_STARTED)

Queuer = Callable[[Transaction, Sequence[int]], list[Execution]]


def dispatch(runtime: Runtime) -> None:
    """A set of each job in turn, so that a slot which thousands share does not delay Ambient."""
    burst, more = Burst(runtime.db, executions), True
    while more and not runtime.stopping.is_set():
        more = _one_set(runtime, profile_rows.c.ambient_due_at, _queue_ambient)
        more |= _one_set(runtime, profile_rows.c.dreaming_due_at, _queue_dreaming)
        burst.note_set(full=more)


def _one_set(runtime: Runtime, due_at: Column[datetime], queue: Queuer) -> bool:
    def pick(tx: Transaction) -> list[int]:
        return profiles.pick(tx, due_at <= tx.now(), due_at, SET_SIZE)

    def set_aside(tx: Transaction, profile_id: int) -> None:
        tx.update_all(profile_rows, {profile_id: {due_at.name: tx.now() + _SET_ASIDE_FOR}})

    worked = in_one_set(runtime.db, pick, queue, set_aside)
    if worked.results:
        runtime.nudge(Service.PROPOSAL, [run.id for run in worked.results])
        runtime.nudge(Service.STATUS)
    return len(worked.keys) == SET_SIZE


def _queue_ambient(tx: Transaction, profile_ids: Sequence[int]) -> list[Execution]:
    locked, now = profiles.lock(tx, profile_ids), tx.now()
    busy = {run.profile_id for run in ledger.live(tx, profile_ids) if run.job is Job.AMBIENT}
    busy |= batches.open_runs(tx, profile_ids).keys()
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
        changed.append(replace(profile, cadence=cadence, ambient_due_at=now + START_WITHIN))
    profiles.save(tx, changed)
    return ledger.enqueue(tx, runs, now)


def _queue_dreaming(tx: Transaction, profile_ids: Sequence[int]) -> list[Execution]:
    locked, now = profiles.lock(tx, profile_ids), tx.now()
    runs, missed, changed = [], set(), []
    for profile in locked.values():
        schedule, slot = profile.schedule, profile.dreaming_due_at
        if schedule is None:
            changed.append(replace(profile, dreaming_due_at=None))
        elif slot and slot <= now:
            elapsed = schedule.elapsed(slot, now)
            for at in filter(None, (elapsed.missed, elapsed.due)):
                runs.append(ledger.new(profile.id, Job.DREAMING, at, slot=schedule.identity(at)))
                if at == elapsed.missed:
                    missed.add(runs[-1].id)
            changed.append(replace(profile, dreaming_due_at=elapsed.upcoming))
    profiles.save(tx, changed)
    added = ledger.enqueue(tx, runs, now)
    endings.end(tx, [(run, _MISSED) for run in added if run.id in missed], now)
    return added
