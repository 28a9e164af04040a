"""Ending runs from outside, so that none is left without an account of itself."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select

from teddy.contracts.receipts import Receipt, Result
from teddy.contracts.runs import Fault, Reason, State
from teddy.db.database import Transaction
from teddy.profiles import profiles
from teddy.runs import jobs, ledger, receipts
from teddy.runs.rules.ledger import Execution
from teddy.runs.rules.receipts import without_handoff
from teddy.runs.tables import LIVE, executions


class Ending(NamedTuple):
    state: State
    reason: Reason
    fault: Fault | None = None


CANCELLED = Ending(State.CANCELLED, Reason.EXECUTION_CANCELLED)


def end(tx: Transaction, endings: Sequence[tuple[Execution, Ending]], now: datetime) -> list[str]:
    """Ends live runs, and says which. The heartbeat accounts for one that holds a claim."""
    if not endings:
        return []
    owners = profiles.lock(tx, {run.profile_id for run, _ in endings})
    alike: defaultdict[tuple[State, Ending], list[str]] = defaultdict(list)
    for run, ending in endings:
        if run.state.live:
            alike[run.state, ending].append(run.id)
    ended: set[str] = set()
    for (expected, ending), ids in alike.items():
        ended |= ledger.end(tx, ids, expected, ending.state, now, ending.fault)

    written = []
    changed: dict[int, profiles.Profile] = {}
    for run, ending in endings:
        job = jobs.named(run.job)
        if run.id not in ended or (job and job.makes_claims and run.state is State.RUNNING):
            continue
        written.append(without_handoff(run, ending.reason, now))
        if job:
            profile = changed.get(run.profile_id, owners[run.profile_id])
            changed[profile.id] = job.after_ending(tx, profile, ending.reason, now)
    receipts.write(tx, written, now)
    profiles.save(tx, changed.values())
    return [run.id for run, _ in endings if run.id in ended]


def abandon(tx: Transaction, run_id: str) -> None:
    """Ends a run with no claim that cannot be worked on. It reads no more than a receipt needs."""
    owner = select(executions.c.profile_id).where(executions.c.id == run_id, LIVE)
    profile_id, now = tx.execute(owner.with_for_update()).scalar(), tx.now()
    ledger.abandon(tx, run_id)
    if profile_id is not None and not receipts.stored(tx, [run_id]):
        receipt = Receipt(
            run_id=run_id,
            profile_id=profile_id,
            at=now,
            result=Result.FAILED,
            reason=Reason.EXECUTION_FAILED,
        )
        receipts.write(tx, [receipt], now)
