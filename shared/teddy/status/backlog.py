"""Work that waits, for a service or for a person. Only rows that wait are ever read."""

from datetime import datetime

from sqlalchemy import ColumnElement, func, select, text

from teddy.ambient.batches import OPEN
from teddy.ambient.tables import batches
from teddy.contracts.runs import Job, Reason, Waiting
from teddy.contracts.status import Backlog
from teddy.contracts.values import LONG_AGO
from teddy.db.database import Transaction
from teddy.dreaming.tables import handoffs, pointers
from teddy.profiles.tables import EXHAUSTED, profiles
from teddy.runs.tables import QUEUED, executions

_JOBS = (Job.AMBIENT, Job.DREAMING)
_DAMAGED = text("pointers.damaged AND pointers.pending")
_UNCERTAIN = OPEN & batches.c.uncertain_since.is_not(None)


def measure(tx: Transaction, now: datetime) -> Backlog:
    query = select(executions.c.job, func.count(), _oldest(executions.c.queued_at, now))
    query = query.where(QUEUED, executions.c.job.in_(_JOBS)).group_by(executions.c.job)
    queued = tx.execute(query).all()

    # What is due but not queued counts too, or a dead scheduler would look like an idle fleet.
    due = (profiles.c.ambient_due_at, profiles.c.dreaming_due_at, handoffs.c.next_attempt_at)
    ended_at = select(executions.c.finished_at).where(executions.c.id == batches.c.run_id)
    unsettled = select(_oldest(ended_at.scalar_subquery(), now)).select_from(batches)
    oldest = [
        *(select(func.min(at)).where(at.is_not(None), at <= now) for at in due),
        unsettled.where(OPEN, batches.c.uncertain_since.is_(None)),
    ]
    others = tx.execute(select(*(each.scalar_subquery() for each in oldest))).one()
    return Backlog(
        queued=dict.fromkeys(_JOBS, 0) | {job: count for job, count, _ in queued},
        oldest_since=min(filter(None, (*others, *(at for *_, at in queued))), default=None),
    )


def integrity_failures(tx: Transaction) -> int:
    damaged = select(func.count()).select_from(pointers).where(_DAMAGED)
    uncertain = select(func.count()).where(_UNCERTAIN)
    return sum(tx.execute(select(damaged.scalar_subquery(), uncertain.scalar_subquery())).one())


def stuck(tx: Transaction, limit: int) -> list[tuple[str, Waiting | Reason, str | None]]:
    """Profiles that time alone will not help, each with its reason and the run in question."""
    name = profiles.c.name
    damaged = select(name, pointers.c.run_id).join_from(pointers, profiles)
    uncertain = select(name, batches.c.run_id).join_from(batches, profiles)
    held = {
        Reason.RECEIPT_INTEGRITY_FAILURE: damaged.where(_DAMAGED),
        Reason.LEDGER_UNCERTAIN: uncertain.where(_UNCERTAIN),
    }
    exhausted = select(name).where(EXHAUSTED).order_by(name).limit(limit)
    return [
        *(
            (row.name, reason, row.run_id)
            for reason, query in held.items()
            for row in sorted(tx.execute(query.limit(limit)))
        ),
        *((each, Waiting.RETRIES_EXHAUSTED, None) for each in tx.scalars(exhausted)),
    ]


def _oldest(at: ColumnElement[datetime], now: datetime) -> ColumnElement[datetime]:
    """A damaged row may hold something that is no time at all."""
    return func.min(at).filter(at.between(LONG_AGO, now))
