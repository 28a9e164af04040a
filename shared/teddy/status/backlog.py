"""Work that waits, for a service or for a person. Only rows that wait are ever read."""

from datetime import datetime

from sqlalchemy import Column, ColumnElement, Select, func, select

from teddy.contracts.runs import Reason, State
from teddy.contracts.status import Backlog
from teddy.contracts.values import LONG_AGO
from teddy.db.database import Transaction
from teddy.runs import jobs
from teddy.runs.definition import Stuck
from teddy.runs.tables import LIVE, QUEUED, executions

_PRESSING: dict[str, int] = {Reason.RECEIPT_INTEGRITY_FAILURE: 0, Reason.LEDGER_UNCERTAIN: 1}


def measure(tx: Transaction, now: datetime) -> Backlog:
    names = [job.name for job in jobs.every()]
    urgent = [job for job in jobs.every() if not job.background]
    query = select(executions.c.job, func.count(), earliest(executions.c.queued_at, now))
    query = query.where(QUEUED, executions.c.job.in_(names)).group_by(executions.c.job)
    queued = tx.execute(query).all()

    # What is due but not queued counts too, or a dead scheduler would look like an idle fleet.
    waits = [each for job in urgent for each in (due(job.due_at, now), *job.waiting_since(now))]
    since = [*tx.execute(select(*(each.scalar_subquery() for each in waits))).one()]
    since += [at for job, _, at in queued if job not in jobs.in_background()]
    return Backlog(
        queued=dict.fromkeys(names, 0) | {job: count for job, count, _ in queued},
        oldest_since=min(filter(None, since), default=None),
    )


def untaken_since(tx: Transaction, now: datetime) -> datetime | None:
    """When the oldest urgent run was queued, if no run at all is under way."""
    if tx.scalars(
        select(executions.c.id).where(LIVE, executions.c.state == State.RUNNING).limit(1)
    ):
        return None
    urgent = [job.name for job in jobs.every() if not job.background]
    oldest = select(earliest(executions.c.queued_at, now))
    return tx.execute(oldest.where(QUEUED, executions.c.job.in_(urgent))).scalar()


def integrity_failures(tx: Transaction) -> int:
    return sum(job.held(tx) for job in jobs.every())


def stuck(tx: Transaction, limit: int) -> list[Stuck]:
    """Those that wait for `resolve` come first."""
    found = [each for job in jobs.every() for each in job.stuck(tx, limit)]
    return sorted(found, key=lambda each: _PRESSING.get(each[1], len(_PRESSING)))


def due(at: Column[datetime], now: datetime) -> Select[datetime]:
    return select(func.min(at)).where(at.is_not(None), at <= now)


def earliest(at: ColumnElement[datetime], now: datetime) -> ColumnElement[datetime]:
    """A damaged row may hold something that is no time at all."""
    return func.min(at).filter(at.between(LONG_AGO, now))
