"""Ending runs from outside, so that none is left without an account of itself."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select

from teddy.contracts.receipts import Receipt, Result
from teddy.contracts.runs import Fault, Job, Reason, State
from teddy.db.database import Transaction
from teddy.dreaming import receipts
from teddy.dreaming.rules.drafts import WASTED_CALLS, without_handoff
from teddy.profiles import profiles
from teddy.runs import ledger
from teddy.runs.rules.ledger import Execution
from teddy.runs.tables import LIVE, executions


class Ending(NamedTuple):
    state: State
    reason: Reason
    fault: Fault | None = None


CANCELLED = Ending(State.CANCELLED, Reason.EXECUTION_CANCELLED)


def end(tx: Transaction, endings: Sequence[tuple[Execution, Ending]], now: datetime) -> list[str]:
    """Ends live runs, and says which. A run with a batch gets its receipt from the heartbeat."""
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
        if run.id not in ended or (run.job, run.state) == (Job.AMBIENT, State.RUNNING):
            continue
        written.append(without_handoff(run, ending.reason, now))
        profile = changed.get(run.profile_id, owners[run.profile_id])
        if run.job is Job.AMBIENT:
            changed[profile.id] = profile.with_cadence(replace(profile.cadence, ran_at=now), now)
        elif ending.reason in WASTED_CALLS:
            changed[profile.id] = replace(profile, outreach=profile.outreach.after_failure(now))
    receipts.append(tx, written, now)
    profiles.save(tx, changed.values())
    return [run.id for run, _ in endings if run.id in ended]


def abandon(tx: Transaction, run_id: str) -> None:
    """Ends a Dreaming run that cannot be worked on. It reads no more than a receipt needs."""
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
        receipts.append(tx, [receipt], now)
