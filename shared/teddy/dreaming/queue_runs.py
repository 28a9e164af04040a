"""Giving each elapsed slot its run."""

from collections.abc import Sequence
from dataclasses import replace

from teddy.contracts.runs import Fault, Job, Reason, State
from teddy.db.database import Transaction
from teddy.profiles import profiles
from teddy.runs import end_runs, ledger
from teddy.runs.rules.ledger import START_WITHIN, Execution

_MISSED = end_runs.Ending(State.TIMED_OUT, Reason.SLOT_MISSED, Fault.NEVER_STARTED)


def queue(tx: Transaction, profile_ids: Sequence[int]) -> list[Execution]:
    locked, now = profiles.lock(tx, profile_ids), tx.now()
    runs, missed, changed = [], set(), []
    for profile in locked.values():
        schedule, slot = profile.schedule, profile.dreaming_due_at
        if schedule is None:
            changed.append(replace(profile, dreaming_due_at=None))
        elif slot and slot <= now:
            elapsed = schedule.elapsed(slot, now, START_WITHIN)
            for at in filter(None, (elapsed.missed, elapsed.due)):
                runs.append(ledger.new(profile.id, Job.DREAMING, at, slot=schedule.identity(at)))
                if at == elapsed.missed:
                    missed.add(runs[-1].id)
            changed.append(replace(profile, dreaming_due_at=elapsed.upcoming))
    profiles.save(tx, changed)
    added = ledger.enqueue(tx, runs, now)
    end_runs.end(tx, [(run, _MISSED) for run in added if run.id in missed], now)
    return added
