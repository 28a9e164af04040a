"""Deleting runs and their answers, and the parts that retention's steps are made of.

Each step walks an index from its oldest entry, and only open work is ever passed over. So a sweep
with nothing due costs the same however much is stored.
"""

from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import (
    Column,
    ColumnElement,
    ColumnExpressionArgument,
    FromClause,
    delete,
    exists,
    select,
)

from teddy.db.database import Transaction
from teddy.profiles.profiles import locking
from teddy.profiles.tables import profiles
from teddy.runs import changes, jobs, ledger
from teddy.runs.tables import executions, outputs, receipts

Where = ColumnExpressionArgument[bool]


class Expiry(NamedTuple):
    cutoff: datetime
    most: int
    """How many rows one step may take."""


Step = Callable[[Transaction, Expiry], int]
"""Removes some of what is older than the cutoff, and says how many rows it found."""


def due(
    tx: Transaction, key: Column[Any], age: Column[Any], expiry: Expiry, *where: Where
) -> list[Any]:
    """The keys of the oldest such rows. It locks their profiles, and passes over busy ones."""
    return oldest(tx, key, age, expiry.most, age < expiry.cutoff, *where)


def oldest(
    tx: Transaction, key: Column[Any], age: Column[Any], most: int, *where: Where
) -> list[Any]:
    owned: FromClause = key.table if "profile_id" in key.table.c else key.table.join(executions)
    rows = select(key).select_from(owned.join(profiles)).where(*where)
    picked = tx.scalars(locking(rows.order_by(age).limit(most), skip_locked=True))
    # The first look may predate the last change that was made under those locks.
    return tx.scalars(rows.where(key.in_(picked))) if picked else []


def deleting(age: Column[datetime]) -> Step:
    """The step for a table with a key of one column, whose rows go by this indexed time alone."""
    (key,) = age.table.primary_key.columns

    def step(tx: Transaction, expiry: Expiry) -> int:
        if keys := due(tx, key, age, expiry):
            tx.execute(delete(age.table).where(key.in_(keys)))
        return len(keys)

    return step


def without_execution(run_id: Column[str]) -> Step:
    """The step for rows that have lost their execution. Such a run's age is read from its id."""

    def step(tx: Transaction, expiry: Expiry) -> int:
        alone = ~exists().where(executions.c.id == run_id)
        old = run_id < ledger.id_prefix(expiry.cutoff)
        return _remove(tx, oldest(tx, run_id, run_id, expiry.most, old, alone, *closed(run_id)))

    return step


def closed(run_id: Column[str]) -> list[ColumnElement[bool]]:
    return [~still_open for job in jobs.every() for still_open in job.has_open(run_id)]


def old_answers(tx: Transaction, expiry: Expiry) -> int:
    run_id = outputs.c.run_id
    if ids := due(tx, run_id, outputs.c.stored_at, expiry, *closed(run_id)):
        answers(tx, tx.now(), run_id.in_(ids))
    return len(ids)


def old_runs(tx: Transaction, expiry: Expiry) -> int:
    run_id, now = executions.c.id, tx.now()
    ended = executions.c.state.not_in(["queued", "running"])
    needed = (each for job in jobs.every() for each in job.still_needs(run_id, expiry.cutoff, now))
    over = (ended, *(~each for each in needed), *closed(run_id))
    return _remove(tx, due(tx, run_id, executions.c.queued_at, expiry, *over))


def answers(tx: Transaction, now: datetime, *where: Where) -> None:
    changes.note(tx, tx.scalars(delete(outputs).where(*where).returning(outputs.c.run_id)), now)


def _remove(tx: Transaction, found: list[str]) -> int:
    if not (run_ids := set(found)):
        return 0
    for job in jobs.every():
        job.remove_runs(tx, run_ids)
    tx.execute(delete(receipts).where(receipts.c.run_id.in_(run_ids)))
    tx.execute(delete(executions).where(executions.c.id.in_(run_ids)))
    changes.note(tx, run_ids, tx.now())
    return len(found)
