"""The owner's own view of Dreaming. It holds text, so nothing in status reads it."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import select, update

from teddy.contracts.dreaming import REASON_LENGTH, Feedback
from teddy.contracts.runs import Fault, Reason
from teddy.contracts.values import storable
from teddy.db.database import Transaction
from teddy.db.rows import AnyRow
from teddy.dreaming import exchanges
from teddy.dreaming.tables import journal
from teddy.memory import entry_queries

TEXT_LENGTH = 2_000
"""A refused answer can be of any length."""

_LISTS = ("source_ids", "entry_ids", "dropped_ids")


@dataclass(frozen=True, slots=True)
class Line:
    run_id: str
    profile_id: int
    at: datetime
    outcome: Reason
    """When it was written. A message's receipts tell the rest."""
    fault: Fault | None = None
    text: str = field(default="", repr=False)
    reason: str = field(default="", repr=False)
    source_ids: Sequence[str] = ()
    entry_ids: Sequence[int] = ()
    dropped_ids: Sequence[int] = ()
    quiet_until: datetime | None = None
    revisit_at: datetime | None = None
    feedback: Feedback | None = None


@dataclass(frozen=True, slots=True)
class Opinion:
    feedback: Feedback | None = None
    rests_on_deleted: bool = False
    """The message may quote what the owner has deleted since."""


def write(tx: Transaction, lines: Sequence[Line]) -> None:
    rows = [
        asdict(line)
        | {name: json.dumps(list(getattr(line, name))) for name in _LISTS}
        | {
            "text": storable(line.text[:TEXT_LENGTH]),
            "reason": storable(line.reason.strip()[:REASON_LENGTH]),
        }
        for line in lines
    ]
    tx.insert_all(journal, rows)


def get(tx: Transaction, profile_id: int, run_ids: Collection[str]) -> list[Line]:
    query = select(journal).where(journal.c.profile_id == profile_id, journal.c.run_id.in_(run_ids))
    return [line(row) for row in tx.execute(query)] if run_ids else []


def page(tx: Transaction, profile_id: int, limit: int, before: str | None) -> list[Line]:
    """Newest first, since a run's id starts with its time."""
    query = select(journal).where(journal.c.profile_id == profile_id)
    if before is not None:
        query = query.where(journal.c.run_id < before)
    return [line(row) for row in tx.execute(query.order_by(journal.c.run_id.desc()).limit(limit))]


def set_feedback(tx: Transaction, run_id: str, feedback: Feedback | None) -> None:
    tx.execute(update(journal).where(journal.c.run_id == run_id).values(feedback=feedback))


def opinions(tx: Transaction, profile_id: int, run_ids: Collection[str]) -> dict[str, Opinion]:
    lines = get(tx, profile_id, run_ids)
    hidden = exchanges.hidden(tx, {id for each in lines for id in each.source_ids})
    cited = {id for each in lines for id in each.entry_ids}
    left = {entry.id for entry in entry_queries.get(tx, profile_id, cited)} if cited else set()
    return {
        each.run_id: Opinion(
            each.feedback, not (hidden.isdisjoint(each.source_ids) and left >= {*each.entry_ids})
        )
        for each in lines
    }


def line(row: AnyRow) -> Line:
    read: dict[str, Any] = {
        "outcome": Reason(row.outcome),
        "fault": row.fault and Fault(row.fault),
        "feedback": row.feedback and Feedback(row.feedback),
    }
    return Line(**row._asdict() | read | {name: json.loads(getattr(row, name)) for name in _LISTS})
