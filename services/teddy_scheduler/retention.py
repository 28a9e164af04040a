"""Removing text and history that have had their time, in steps too small to hold anything up.

Each step walks an index from its oldest entry, and only open work is ever passed over. So a sweep
with nothing due costs the same however much is stored.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Column, ColumnElement, FromClause, Text, cast, delete, exists, select

from teddy.ambient.batches import OPEN
from teddy.ambient.tables import RELEASED_WITH_TEXT, batches, scenes
from teddy.conversations.tables import sessions, sources
from teddy.db.database import Transaction
from teddy.dreaming.tables import follow_ups, handoffs, mirrors, pointers
from teddy.profiles.profiles import locking
from teddy.profiles.tables import profiles
from teddy.queues import Service
from teddy.runs import erasure, ledger
from teddy.runs.erasure import Where
from teddy.runs.tables import executions, outputs, receipts
from teddy.runtime import Runtime

ROWS_A_STEP = 500
STEPS_A_SWEEP = 20
"""Of each kind. The next sweep goes on, so that a backlog never delays dispatch for long."""

_SHORTEST_HISTORY = timedelta(days=2)
"""The daily limit counts a local day's messages from the history."""

Step = Callable[[Transaction, datetime], int]
"""Removes some of what is older than the cutoff, and says how many rows it found."""


def prune(runtime: Runtime) -> None:
    settings = runtime.settings
    keep_history = max(settings.keep_history, _SHORTEST_HISTORY)
    for step in (_sources, _answers, _handoff_texts, _unanswered, _packets):
        _drain(runtime, step, settings.keep_text)
    if _drain(runtime, _runs, keep_history):
        for step in (_batches_alone, _receipts_alone, _mirrors):
            _drain(runtime, step, keep_history)


def _drain(runtime: Runtime, step: Step, keep: timedelta) -> bool:
    """Says whether it came to the end."""
    for _ in range(STEPS_A_SWEEP):
        if runtime.stopping.is_set():
            break
        with runtime.db.write() as tx:
            found = step(tx, tx.now() - keep)
        if found:
            runtime.nudge(Service.STATUS)
        if found < ROWS_A_STEP:
            return True
    return False


def _sources(tx: Transaction, cutoff: datetime) -> int:
    """A packet goes with the first of its sources, however much later it was claimed."""
    ids = _due(tx, sources.c.id, sources.c.arrived_at, cutoff, sources.c.claimed_by.is_(None))
    if ids:
        gone, now = select(sources).where(sources.c.id.in_(ids)).subquery(), tx.now()
        erasure.packets(tx, now, batches.c.run_id.in_(select(gone.c.consumed_by)), ~OPEN)
        quoted = exists().where(
            gone.c.profile_id == batches.c.profile_id,
            batches.c.packet.contains('"id":"' + cast(gone.c.id, Text) + '"'),
        )
        theirs = batches.c.profile_id.in_(select(gone.c.profile_id))
        erasure.packets(tx, now, RELEASED_WITH_TEXT, theirs, quoted, ~OPEN)
        tx.execute(delete(sources).where(sources.c.id.in_(ids)))
    return len(ids)


def _packets(tx: Transaction, cutoff: datetime) -> int:
    """Those whose sources went missing some other way."""
    kept = (batches.c.packet.is_not(None), ~OPEN)
    if ids := _due(tx, batches.c.run_id, batches.c.claimed_at, cutoff, *kept):
        erasure.packets(tx, tx.now(), batches.c.run_id.in_(ids))
    return len(ids)


def _answers(tx: Transaction, cutoff: datetime) -> int:
    run_id, owned = outputs.c.run_id, outputs.join(executions)
    if ids := _due(tx, run_id, outputs.c.stored_at, cutoff, *_closed(run_id), within=owned):
        erasure.answers(tx, tx.now(), run_id.in_(ids))
    return len(ids)


def _handoff_texts(tx: Transaction, cutoff: datetime) -> int:
    run_id, kept = handoffs.c.run_id, handoffs.c.text.is_not(None)
    if ids := _due(tx, run_id, handoffs.c.handed_at, cutoff, kept, *_closed(run_id)):
        erasure.handoff_texts(tx, run_id.in_(ids))
    return len(ids)


def _unanswered(tx: Transaction, cutoff: datetime) -> int:
    if ids := _due(tx, sessions.c.id, sessions.c.unanswered_since, cutoff):
        erasure.unanswered(tx, sessions.c.id.in_(ids))
    return len(ids)


def _runs(tx: Transaction, cutoff: datetime) -> int:
    """A run also stays while its scene is fresh, and while its follow-up may yet be made."""
    run_id, now = executions.c.id, tx.now()
    ended = executions.c.state.not_in(["queued", "running"])
    fresh = exists().where(scenes.c.run_id == run_id, scenes.c.expires_at > now)
    booked = exists().where(follow_ups.c.run_id == run_id, follow_ups.c.due_at > cutoff)
    over = (ended, ~fresh, ~booked, *_closed(run_id))
    return _remove(tx, _due(tx, run_id, executions.c.queued_at, cutoff, *over))


def _batches_alone(tx: Transaction, cutoff: datetime) -> int:
    return _without_execution(tx, batches.c.run_id, cutoff)


def _receipts_alone(tx: Transaction, cutoff: datetime) -> int:
    return _without_execution(tx, receipts.c.run_id, cutoff)


def _mirrors(tx: Transaction, cutoff: datetime) -> int:
    """One that confirmed a run goes with that run."""
    cited = exists().where(handoffs.c.mirror_id == mirrors.c.id)
    awaited = exists().where(pointers.c.profile_id == mirrors.c.profile_id, pointers.c.pending)
    if ids := _due(tx, mirrors.c.id, mirrors.c.arrived_at, cutoff, ~cited, ~awaited):
        tx.execute(delete(mirrors).where(mirrors.c.id.in_(ids)))
    return len(ids)


def _without_execution(tx: Transaction, run_id: Column[str], cutoff: datetime) -> int:
    """With no row in the ledger, a run's age is read from its id."""
    alone = ~exists().where(executions.c.id == run_id)
    return _remove(tx, _due(tx, run_id, run_id, ledger.id_prefix(cutoff), alone, *_closed(run_id)))


def _remove(tx: Transaction, run_ids: list[str]) -> int:
    if run_ids:
        erasure.runs(tx, set(run_ids), tx.now())
    return len(run_ids)


def _closed(run_id: Column[str]) -> tuple[ColumnElement[bool], ...]:
    """That no open batch and no pending pointer refers to the run."""
    batch = batches.alias()
    return (
        ~exists().where(batch.c.run_id == run_id, batch.c.closed_at.is_(None)),
        ~exists().where(
            pointers.c.profile_id == profiles.c.id, pointers.c.run_id == run_id, pointers.c.pending
        ),
    )


def _due(
    tx: Transaction,
    key: Column[Any],
    age: Column[Any],
    cutoff: object,
    *where: Where,
    within: FromClause | None = None,
) -> list[Any]:
    """The oldest such rows. It locks their profiles, and passes over any being worked on."""
    rows = select(key).select_from((key.table if within is None else within).join(profiles))
    due = rows.where(age < cutoff, *where)
    picked = tx.scalars(locking(due.order_by(age).limit(ROWS_A_STEP), skip_locked=True))
    # The first look may predate the last change that was made under those locks.
    return tx.scalars(due.where(key.in_(picked))) if picked else []
