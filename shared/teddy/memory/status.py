"""What status says of Memory."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Select, func, select

from teddy.contracts.runs import Job, Reason, Waiting
from teddy.contracts.status import MemoryStatus, Wait
from teddy.db.database import Transaction
from teddy.memory import encoder_choice, link_statements
from teddy.memory.index import indexing
from teddy.memory.reading import queue
from teddy.memory.reading.tables import reading_turns, readings, unread
from teddy.memory.tables import statements
from teddy.models import encoders
from teddy.runs.definition import Present
from teddy.runs.rules.records import BatchSummary, Records
from teddy.runs.rules.waits import wait


def section(tx: Transaction, present: Present) -> MemoryStatus:
    settings, id = present.settings, present.profile.id
    reader, files = queue.reader_of(settings, present.profile), encoder_choice.of(tx, id)
    left = queue.waiting(id).union(indexing.unindexed(id)).subquery()
    unlinked = select(statements.c.id).where(statements.c.profile_id == id, link_statements.WAITING)
    count = _count(tx, select(left))
    if not count and reader != "off" and encoders.at_hand(settings, files):
        count = _count(tx, unlinked)
    own = select(unread.c.source_id).where(unread.c.profile_id == id)
    set_aside = _count(tx, own.where(~queue.WAITING))
    # Another machine may do the indexing, but it is this one that reads a query.
    has_encoder = encoders.at_hand(settings, files) and not indexing.words_alone(tx, id)
    wanted = encoder_choice.wanted(tx, settings, id)
    return MemoryStatus(
        waiting=present.on_run or _between_runs(tx, present, count, set_aside),
        last_run=present.last_run,
        unread=count,
        unread_tokens=queue.tokens_to_read(tx, id) if reader == "endpoint" else 0,
        rereading=_count(tx, own.where(queue.WAITING, unread.c.again)),
        set_aside=set_aside,
        reader=reader,
        encoder=files.name if has_encoder else None,
        awaited_encoder=None
        if encoders.at_hand(settings, wanted) or wanted is files
        else wanted.name,
    )


def _count(tx: Transaction, query: Select[Any]) -> int:
    return int(tx.scalars(select(func.count()).select_from(query.subquery()))[0])


def records(tx: Transaction, run_ids: Collection[str]) -> dict[str, Records]:
    return {
        row.run_id: Records(
            BatchSummary(
                claimed_at=row.claimed_at,
                closed_at=row.closed_at,
                uncertain=False,
                cause=row.reason and Reason(row.reason),
                reason=row.reason and Reason(row.reason),
                source_count=int(row.source_count),
                passed_over=0,
                lore_count=int(row.lore_count),
                job=Job.MEMORY,
            ),
            row.profile_id,
        )
        for row in tx.execute(select(readings).where(tx.among(readings.c.run_id, run_ids)))
    }


def _between_runs(tx: Transaction, present: Present, left: int, set_aside: int) -> Wait:
    if present.settings.memory_reader == "off":
        return wait(Waiting.MEMORY_OFF)
    settings, id = present.settings, present.profile.id
    by_model = queue.reader_of(settings, present.profile) == "endpoint"
    any_wait = tx.scalars(queue.waiting(id).limit(1))
    if any_wait and not (by_model or encoders.at_hand(settings, encoder_choice.of(tx, id))):
        return wait(Reason.AWAITING_ENCODER)
    if any_wait and by_model:
        if queue.needs_consent(tx, id, settings.ask_above_tokens):
            return wait(Reason.AWAITING_CONSENT)
        if present.spent_until:
            return wait(Reason.BUDGET_SPENT, present.spent_until)
    own = reading_turns.c.profile_id == present.profile.id
    if due_at := tx.execute(select(reading_turns.c.due_at).where(own)).scalar():
        return wait(Waiting.READING_BACKOFF, due_at) if due_at > present.now else wait(Waiting.DUE)
    if left:
        return wait(Waiting.INDEXING)
    return wait(Waiting.SOURCES_SET_ASIDE if set_aside else Waiting.ALL_READ)
