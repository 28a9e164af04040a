"""The field book."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime

from sqlalchemy import delete, func, select

from teddy.contracts.ambient import LoreEntry
from teddy.contracts.values import Contract
from teddy.conversations.rules.digests import gist_digest
from teddy.db.database import Insert, Transaction
from teddy.memory.tables import lore


class Entry(Contract):
    id: int
    text: str
    source_ids: list[str]
    """Those that it cited when it was last noted."""
    first_at: datetime
    last_at: datetime
    times_noted: int


def merge(tx: Transaction, noted: Iterable[tuple[int, LoreEntry]], now: datetime) -> None:
    """Adds each profile's entries. One that says what an older one says only refreshes that."""
    distinct = {(profile_id, gist_digest(entry.text)): entry for profile_id, entry in noted}
    rows = [
        {
            "profile_id": profile_id,
            "gist": gist,
            "text": entry.text,
            "source_ids": json.dumps(entry.source_ids),
            "first_at": now,
            "last_at": now,
            "times_noted": 1,
        }
        for (profile_id, gist), entry in distinct.items()
    ]
    tx.insert_all(lore, rows, _or_refresh)


def _or_refresh(insert: Insert) -> Insert:
    refresh = {
        "source_ids": insert.excluded.source_ids,
        "last_at": insert.excluded.last_at,
        "times_noted": lore.c.times_noted + 1,
    }
    same = [lore.c.profile_id, lore.c.gist]
    return insert.on_conflict_do_update(index_elements=same, set_=refresh)


def page(tx: Transaction, profile_id: int, limit: int | None, before: int | None) -> list[Entry]:
    """Newest first."""
    query = select(*lore.c[*Entry.model_fields]).where(lore.c.profile_id == profile_id)
    if before is not None:
        query = query.where(lore.c.id < before)
    return [
        Entry(**row._asdict() | {"source_ids": json.loads(row.source_ids)})
        for row in tx.execute(query.order_by(lore.c.id.desc()).limit(limit))
    ]


def freshest(
    tx: Transaction, profile_ids: Collection[int], most: int
) -> defaultdict[int, list[str]]:
    latest_first = (lore.c.last_at.desc(), lore.c.id.desc())
    rank = func.row_number().over(partition_by=lore.c.profile_id, order_by=latest_first)
    ranked = select(lore.c.profile_id, lore.c.text, rank.label("rank"))
    entries = ranked.where(lore.c.profile_id.in_(profile_ids)).subquery()
    found: defaultdict[int, list[str]] = defaultdict(list)
    for row in tx.execute(select(entries).where(entries.c.rank <= most).order_by(entries.c.rank)):
        found[row.profile_id].append(row.text)
    return found


def remove(tx: Transaction, profile_id: int, entry_id: int) -> bool:
    entry = (lore.c.profile_id == profile_id, lore.c.id == entry_id)
    return entry_id.bit_length() < 63 and tx.execute(delete(lore).where(*entry)).rowcount == 1
