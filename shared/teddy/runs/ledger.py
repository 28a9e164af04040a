"""The ledger. Each step is fenced by the state it expects, so a late worker changes nothing."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnExpressionArgument, Executable, Row, select, update

from teddy.contracts.runs import Fault, Job, State, shown_id
from teddy.contracts.values import LONG_AGO, storable
from teddy.db.database import Insert, Transaction
from teddy.profiles.tables import profiles
from teddy.runs import changes
from teddy.runs.rules.ledger import START_WITHIN, Execution
from teddy.runs.tables import LIVE, QUEUED, executions, outputs


def new(
    profile_id: int, job: Job, due_at: datetime, *, slot: int | None = None, manual: bool = False
) -> Execution:
    id = id_prefix(due_at) + secrets.token_hex(6)
    return Execution(id, profile_id, job, due_at, due_at + START_WITHIN, slot, manual)


def id_prefix(due_at: datetime) -> str:
    """An id starts with the time, which keeps new rows together in every index."""
    return f"{int(due_at.timestamp() * 1_000):011x}"


def enqueue(tx: Transaction, runs: Sequence[Execution], now: datetime) -> list[Execution]:
    """Those that were added: a slot that already has its execution gets no second."""
    names = [each.name for each in fields(Execution)]
    rows = [{name: getattr(run, name) for name in names} for run in runs]
    added = {row.id for row in tx.insert_all(executions, rows, _unless_taken)}
    changes.note(tx, added, now)
    return [run for run in runs if run.id in added]


def get(tx: Transaction, ids: Collection[str]) -> dict[str, Execution]:
    return {run.id: run for run in _select(tx, tx.among(executions.c.id, ids))}


def outline(tx: Transaction, id: str) -> Execution | None:
    """Stands in for a row that cannot be read: its state is unknown, and its id dates it."""
    query = select(executions.c.profile_id, executions.c.job).where(executions.c.id == id)
    if (row := tx.execute(query).first()) is None:
        return None
    at = LONG_AGO + timedelta(milliseconds=int(id[:11], 16) if shown_id(id) == id else 0)
    return Execution(id, row.profile_id, Job(row.job), at, at, state=State.UNKNOWN)


def live(tx: Transaction, profile_ids: Collection[int]) -> list[Execution]:
    return _select(tx, LIVE, tx.among(executions.c.profile_id, profile_ids))


def live_ids(tx: Transaction, profile_id: int) -> list[str]:
    """Reads no more of the rows, which may be damaged."""
    query = select(executions.c.id).where(LIVE, executions.c.profile_id == profile_id)
    return tx.scalars(query.order_by(executions.c.queued_at))


def any_queued(
    tx: Transaction, jobs: Collection[Job], *where: ColumnExpressionArgument[bool]
) -> bool:
    query = select(executions.c.id).where(QUEUED, executions.c.job.in_(jobs), *where).limit(1)
    return bool(tx.scalars(query))


def pick_queued(
    tx: Transaction, job: Job, limit: int, *where: ColumnExpressionArgument[bool]
) -> list[str]:
    return _pick(tx, executions.c.queued_at, limit, QUEUED, executions.c.job == job, *where)


def pick_overdue(tx: Transaction, limit: int) -> list[str]:
    return _pick(tx, executions.c.deadline, limit, LIVE, executions.c.deadline <= tx.now())


def start(tx: Transaction, ids: Collection[str], now: datetime, deadline: datetime) -> set[str]:
    """The one step that permits a model call."""
    return _step(tx, ids, State.QUEUED, now, state=State.RUNNING, started_at=now, deadline=deadline)


def complete(tx: Transaction, answers: Mapping[str, str], now: datetime) -> set[str]:
    done = _step(tx, answers, State.RUNNING, now, state=State.COMPLETED, finished_at=now)
    rows = [{"run_id": id, "text": storable(answers[id]), "stored_at": now} for id in done]
    tx.insert_all(outputs, rows)
    return done


def complete_unasked(tx: Transaction, ids: Collection[str], now: datetime) -> set[str]:
    """Completes queued runs that turned out to need no model."""
    return _step(tx, ids, State.QUEUED, now, state=State.COMPLETED, started_at=now, finished_at=now)


def note_faults(tx: Transaction, faults: Mapping[str, Fault | None]) -> None:
    """Why these completed runs were of no use, or their messages have not left."""
    tx.update_all(executions, {id: {"fault": fault} for id, fault in faults.items()})


def abandon(tx: Transaction, id: str) -> None:
    """Ends a run that cannot be worked on, without reading its row, which may be the cause."""
    now = tx.now()
    for expected in (State.QUEUED, State.RUNNING):
        end(tx, [id], expected, State.FAILED, now, Fault.INTERNAL_ERROR)


def end(
    tx: Transaction,
    ids: Collection[str],
    expected: State,
    state: State,
    now: datetime,
    fault: Fault | None = None,
) -> set[str]:
    """Ends executions that have no answer."""
    return _step(tx, ids, expected, now, state=state, fault=fault, finished_at=now)


def fail(tx: Transaction, faults: Mapping[str, Fault], now: datetime) -> set[str]:
    """Ends running executions whose calls went wrong."""
    ended: set[str] = set()
    for fault in set(faults.values()):
        state = State.TIMED_OUT if fault is Fault.MODEL_TIMEOUT else State.FAILED
        ids = [id for id in faults if faults[id] is fault]
        ended |= end(tx, ids, State.RUNNING, state, now, fault)
    return ended


def answers(tx: Transaction, ids: Collection[str]) -> dict[str, str]:
    """The only place that reads a stored answer."""
    if not ids:
        return {}
    query = select(outputs.c.run_id, outputs.c.text).where(tx.among(outputs.c.run_id, ids))
    return {row.run_id: row.text for row in tx.execute(query)}


def _unless_taken(insert: Insert) -> Executable:
    return insert.on_conflict_do_nothing().returning(executions.c.id)


def _step(
    tx: Transaction, ids: Collection[str], expected: State, now: datetime, /, **values: object
) -> set[str]:
    if not ids:
        return set()
    fenced = update(executions).where(
        tx.among(executions.c.id, ids), executions.c.state == expected
    )
    moved = set(tx.scalars(fenced.values(**values).returning(executions.c.id)))
    changes.note(tx, moved, now)
    return moved


def _pick(
    tx: Transaction, order: Any, limit: int, *where: ColumnExpressionArgument[bool]
) -> list[str]:
    """Locks executions together with their profiles, passing over any that someone else holds."""
    query = select(executions.c.id).join(profiles).where(*where).order_by(order).limit(limit)
    return tx.scalars(query.with_for_update(key_share=True, skip_locked=True))


def _select(tx: Transaction, *where: ColumnExpressionArgument[bool]) -> list[Execution]:
    query = select(executions).where(*where).order_by(executions.c.queued_at, executions.c.id)
    return [_execution(row) for row in tx.execute(query)]


def _execution(row: Row[*tuple[Any, ...]]) -> Execution:
    words: dict[str, Any] = {
        "job": Job(row.job),
        "state": State(row.state),
        "fault": row.fault and Fault(row.fault),
    }
    return Execution(**row._asdict() | words)
