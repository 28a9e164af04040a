"""Storing memos."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from datetime import datetime

from sqlalchemy import delete, select, update

from teddy.db.database import Transaction
from teddy.db.rows import AnyRow
from teddy.dreaming.rules.memos import Did, Memo
from teddy.dreaming.rules.occasions import Turn
from teddy.dreaming.tables import memos


def add(tx: Transaction, profile_id: int, added: Iterable[Memo]) -> None:
    rows = [
        {
            "profile_id": profile_id,
            "did": memo.did,
            "day": memo.day,
            "run_id": memo.run_id,
            "source_ids": json.dumps(sorted(memo.source_ids)),
            "expires_at": memo.expires_at,
            "entry_id": memo.entry_id,
            "first_day": memo.turn and memo.turn.first,
            "last_day": memo.turn and memo.turn.last,
            "yearly": memo.yearly,
            "salt": memo.salt,
            "digests": " ".join(sorted(memo.digests)),
        }
        for memo in added
    ]
    tx.insert_all(memos, rows)


def in_force(
    tx: Transaction, profile_ids: Collection[int], now: datetime
) -> defaultdict[int, list[Memo]]:
    found: defaultdict[int, list[Memo]] = defaultdict(list)
    if profile_ids:
        lasting = memos.c.expires_at.is_(None) | (memos.c.expires_at > now)
        for row in tx.execute(select(memos).where(memos.c.profile_id.in_(profile_ids), lasting)):
            found[row.profile_id].append(memo(row))
    return found


def remove(tx: Transaction, run_id: str, did: Did) -> None:
    tx.execute(delete(memos).where(memos.c.run_id == run_id, memos.c.did == did))


def take_back(tx: Transaction, profile_id: int, is_meant: Callable[[Memo], bool]) -> None:
    """Undoes the owner's dropping."""
    rows = tx.execute(select(memos).filter_by(profile_id=profile_id, did=Did.DROPPED))
    tx.execute(delete(memos).where(memos.c.id.in_([row.id for row in rows if is_meant(memo(row))])))


def note_unsent(tx: Transaction, run_ids: Collection[str]) -> None:
    if run_ids:
        raised = update(memos).where(memos.c.run_id.in_(run_ids), memos.c.did == Did.RAISED)
        tx.execute(raised.values(did=Did.UNSENT))


def memo(row: AnyRow) -> Memo:
    return Memo(
        did=Did(row.did),
        day=row.day,
        run_id=row.run_id,
        source_ids=frozenset(json.loads(row.source_ids)),
        expires_at=row.expires_at,
        entry_id=row.entry_id,
        turn=Turn(row.first_day, row.last_day) if row.first_day else None,
        yearly=row.yearly,
        salt=row.salt,
        digests=frozenset(row.digests.split()),
    )
