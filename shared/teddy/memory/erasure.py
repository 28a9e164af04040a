"""Erasing entries, and what the field book has from erased exchanges. The profile is locked."""

import json
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, select, update

from teddy.contracts.memory import By
from teddy.contracts.values import FOREVER, LONG_AGO
from teddy.conversations import tombstones
from teddy.conversations.tables import sources
from teddy.db.database import Transaction
from teddy.db.rows import AnyRow
from teddy.db.sets import split
from teddy.memory import statement_store
from teddy.memory.index import indexing
from teddy.memory.tables import lore, statements
from teddy.memory.update_entries import settle, worded
from teddy.profiles.profiles import Profile

ENTRIES = "\0entries"
"""The key under which `erased` has the times of entries. No session can have it."""
_AT_ONCE = 500


class Resting(NamedTuple):
    """What rests on some exchanges."""

    entry_ids: list[int]
    """The entries that rest on nothing else."""
    statements: dict[int, list[int]]
    """Of each other entry, the statements that rest on nothing else."""


def note_key(text: str) -> str:
    """For a note of the agent's own, which has no time to be known by, and stays in its file."""
    return f"\0note {text}"


def cited(tx: Transaction, entry_id: int) -> set[str]:
    """All of its sources, and not only the latest that the entry shows."""
    lists = tx.scalars(select(statements.c.source_ids).where(statements.c.entry_id == entry_id))
    return {id for each in lists for id in json.loads(each)}


def resting_on(tx: Transaction, profile_id: int, source_ids: Collection[str]) -> Resting:
    kept, gone = _dates(tx, profile_id), set(source_ids)
    times = {kept[id] for id in gone}

    def is_gone(row: AnyRow) -> bool:
        """An exchange that an import has brought back has a new id, and its old time."""
        ids = set(json.loads(row.source_ids))
        is_restored = row.said_at in times and ids.isdisjoint(kept)
        return bool(ids) and (ids <= gone or is_restored)

    by_entry: defaultdict[int, list[AnyRow]] = defaultdict(list)
    listed = select(*statements.c["id", "entry_id", "source_ids", "said_at"])
    for row in tx.execute(listed.where(statements.c.profile_id == profile_id)):
        by_entry[row.entry_id].append(row)
    resting = Resting([], {})
    for entry_id, rows in by_entry.items():
        going = {row.id: row.said_at for row in rows if is_gone(row)}
        # A correction cites nothing, but has the time of the statement that it corrects.
        corrected = set(going.values())
        left = (row for row in rows if row.id not in going)
        if all(row.source_ids == "[]" and row.said_at in corrected for row in left):
            resting.entry_ids.append(entry_id)
        elif going:
            resting.statements[entry_id] = list(going)
    return resting


def erase(tx: Transaction, profile: Profile, resting: Resting) -> None:
    """What an erased entry had replaced stays superseded."""
    kept = _dates(tx, profile.id)
    for some in split(resting.entry_ids, _AT_ONCE):
        _erase_statements(tx, profile.id, statements.c.entry_id.in_(some), kept)
        tx.execute(delete(lore).where(lore.c.id.in_(some)))
        for pointer in (lore.c.replaced_by, lore.c.questioned_by):
            tx.execute(update(lore).where(pointer.in_(some)).values({pointer: None}))
    for entry_id, statement_ids in resting.statements.items():
        for some in split(statement_ids, _AT_ONCE):
            _erase_statements(tx, profile.id, statements.c.id.in_(some), kept)
        _reword(tx, profile, entry_id)


def _dates(tx: Transaction, profile_id: int) -> dict[str, datetime]:
    """Of each source that is kept."""
    own = select(sources.c.id, sources.c.completed_at).filter_by(profile_id=profile_id)
    return {str(id): at for id, at in tx.execute(own)}


def _erase_statements(
    tx: Transaction, profile_id: int, which: ColumnElement[bool], kept: Collection[str]
) -> None:
    """Marks them, so that no import brings them back, nor an exchange of theirs that expired."""
    rows = tx.execute(delete(statements).where(which).returning(statements)).all()
    times = {at for row in rows for at in (row.first_at, row.said_at)}
    tombstones.add(tx, profile_id, ENTRIES, {(at, at) for at in times})
    expired = {r.said_at for r in rows if any(id not in kept for id in json.loads(r.source_ids))}
    tombstones.add(tx, profile_id, tombstones.ANY_SESSION, {(at, at) for at in expired})
    for note in (row for row in rows if row.by == By.MODEL and row.source_ids == "[]"):
        tombstones.add(tx, profile_id, note_key(note.text), [(LONG_AGO, FOREVER)])


def _reword(tx: Transaction, profile: Profile, entry_id: int) -> None:
    """The entry may have had the words of a statement that is gone."""
    left = statement_store.of_entry(tx, profile, entry_id)
    row = tx.execute(select(lore).where(lore.c.id == entry_id)).one()
    is_left = any((said.text, said.by) == (row.text, row.by) for said in left)
    values = {"corrected_from": None} | ({} if is_left else worded(left[-1]))
    tx.update_all(lore, {entry_id: values})
    indexing.note_entries(tx, {entry_id: profile.id})
    settle(tx, profile, [entry_id])
