"""That every source which waits to be read will be."""

from collections.abc import Iterator

from sqlalchemy import exists

from teddy.contracts.findings import Finding, Problem
from teddy.contracts.runs import Job, Reason
from teddy.db.database import Transaction
from teddy.db.rows import wherever
from teddy.memory.reading import queue
from teddy.memory.reading.claims import OPEN
from teddy.memory.reading.tables import reading_turns, readings, unread
from teddy.profiles.tables import profiles
from teddy.runs.tables import executions, receipts


def findings(tx: Transaction) -> Iterator[Finding]:
    its_own = exists().where(
        executions.c.id == readings.c.run_id,
        executions.c.profile_id == readings.c.profile_id,
        executions.c.job == Job.MEMORY,
    )
    yield from wherever(tx, Problem.READING_INVALID, readings, OPEN, ~its_own)
    known = readings.c.reason.in_([reason for reason in Reason if reason is not Reason.UNKNOWN])
    yield from wherever(tx, Problem.READING_INVALID, readings, ~OPEN, ~known)

    held = exists().where(readings.c.run_id == unread.c.claimed_by, OPEN)
    yield from wherever(
        tx, Problem.SOURCE_STRANDED, unread, unread.c.claimed_by.is_not(None), ~held
    )

    has_turn = exists().where(
        reading_turns.c.profile_id == profiles.c.id, reading_turns.c.due_at.is_not(None)
    )
    waits = exists(queue.waiting(profiles.c.id))
    later = executions.alias().c
    has_run_since = exists().where(
        later.profile_id == executions.c.profile_id,
        later.job == Job.MEMORY,
        later.queued_at > executions.c.queued_at,
    )
    is_asked = exists().where(
        executions.c.profile_id == profiles.c.id,
        receipts.c.run_id == executions.c.id,
        receipts.c.body.contains(Reason.AWAITING_CONSENT),
        ~has_run_since,
    )
    yield from wherever(tx, Problem.READING_STALLED, profiles, waits, ~has_turn, ~is_asked)
