"""Erasing entries, and what the field book has from erased exchanges. The profile is locked."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import delete, select, update

from teddy.contracts.memory import By
from teddy.contracts.values import FOREVER, LONG_AGO
from teddy.conversations import erased
from teddy.db.database import Transaction
from teddy.db.rows import AnyRow
from teddy.db.sets import split
from teddy.memory.book import Book, worded
from teddy.memory.index import indexing
from teddy.memory.tables import lore, statements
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
    listed = select(*statements.c["id", "entry_id", "source_ids", "said_at"])
    by_entry: defaultdict[int, list[AnyRow]] = defaultdict(list)
    for row in tx.execute(listed.where(statements.c.profile_id == profile_id)):
        by_entry[row.entry_id].append(row)
    resting, gone = Resting([], {}), set(source_ids)
    for entry_id, rows in by_entry.items():
        ids = _made_of(rows, gone)
        if len(ids) == len(rows):
            resting.entry_ids.append(entry_id)
        elif ids:
            resting.statements[entry_id] = ids
    return resting


def erase(tx: Transaction, profile: Profile, resting: Resting) -> None:
    """What an erased entry had replaced stays superseded."""
    for some in split(resting.entry_ids, _AT_ONCE):
        notes = select(statements.c.text).filter_by(by=By.MODEL, source_ids="[]")
        for text in tx.scalars(notes.where(statements.c.entry_id.in_(some))):
            erased.add(tx, profile.id, note_key(text), [(LONG_AGO, FOREVER)])
        times = tx.scalars(delete(lore).where(lore.c.id.in_(some)).returning(lore.c.first_at))
        erased.add(tx, profile.id, ENTRIES, {(at, at) for at in times})
        tx.execute(update(lore).where(lore.c.replaced_by.in_(some)).values(replaced_by=None))
    for entry_id, statement_ids in resting.statements.items():
        for some in split(statement_ids, _AT_ONCE):
            tx.execute(delete(statements).where(statements.c.id.in_(some)))
        _reword(tx, profile, entry_id)


def _made_of(rows: Sequence[AnyRow], source_ids: set[str]) -> list[int]:
    """A correction cites nothing, but has the time of the statement that it corrects."""
    cites = {row.id: set(json.loads(row.source_ids)) for row in rows}
    times = {row.said_at for row in rows if cites[row.id] and cites[row.id] <= source_ids}
    return [row.id for row in rows if row.said_at in times and cites[row.id] <= source_ids]


def _reword(tx: Transaction, profile: Profile, entry_id: int) -> None:
    """The entry may have had the words of a statement that is gone."""
    book = Book(tx, profile)
    left = book.statements.of_entry(entry_id)
    row = tx.execute(select(lore).where(lore.c.id == entry_id)).one()
    is_left = any((said.text, said.by) == (row.text, row.by) for said in left)
    values = {"corrected_from": None} | ({} if is_left else worded(left[-1]))
    tx.update_all(lore, {entry_id: values})
    indexing.note_entries(tx, {entry_id: profile.id})
    book.settle(left)
