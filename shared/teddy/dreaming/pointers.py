"""Each profile's pointer to its latest handoff."""

from collections.abc import Collection, Mapping
from dataclasses import asdict
from datetime import datetime

from sqlalchemy import select

from teddy.db.database import Transaction
from teddy.dreaming.rules.handoffs import Pointer
from teddy.dreaming.tables import pointers
from teddy.runs import changes


def get(tx: Transaction, profile_ids: Collection[int]) -> dict[int, Pointer]:
    return {
        row.profile_id: Pointer(row.run_id, row.receipt_digest, row.pending, row.damaged)
        for row in tx.execute(select(pointers).where(pointers.c.profile_id.in_(profile_ids)))
    }


def put(tx: Transaction, moved: Mapping[int, Pointer], now: datetime) -> None:
    rows = [{"profile_id": id, **asdict(pointer)} for id, pointer in moved.items()]
    tx.upsert_all(pointers, rows)
    changes.note(tx, [pointer.run_id for pointer in moved.values()], now)
