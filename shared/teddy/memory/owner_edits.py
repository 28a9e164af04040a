"""What the owner does to the field book by hand. The profile is locked."""

import json
from datetime import datetime
from typing import Any

from sqlalchemy import delete, select

from teddy.contracts.memory import By, Entry, EntryChanges, NewEntry, State
from teddy.db.database import Transaction
from teddy.errors import Conflict
from teddy.language import dates, meaning, secrets
from teddy.language.sameness import fullness, same
from teddy.memory.index import indexing
from teddy.memory.rules.grouping import Statement
from teddy.memory.rules.owner_dates import dates_of, redated
from teddy.memory.tables import lore as entries
from teddy.memory.tables import statements
from teddy.memory.update_entries import EntryUpdater, worded
from teddy.profiles.profiles import Profile

_CURRENT = {
    "state": State.CURRENT,
    "replaced_by": None,
    "superseded_at": None,
    "dismissed_at": None,
}


def add(tx: Transaction, profile: Profile, new: NewEntry, now: datetime) -> int:
    """An entry that already says the same, and no more, becomes the owner's. Gives the id."""
    text, local = secrets.mask(new.text), now.astimezone(profile.settings.zone)
    read = dates.when(text, local)
    meant = meaning.dated(text, local.date(), when := redated(read, new))
    said = Statement(text, By.OWNER, (), now, now, meant, dated_by_owner=when != read)

    values = worded(said) | _CURRENT | {"first_at": now, "last_at": now, "held_at": now}
    values["corrected_from"] = None
    if entry_id := _saying_the_same(EntryUpdater(tx, profile), said):
        tx.update_all(entries, {entry_id: values | ({"pinned": True} if new.pinned else {})})
    else:
        fresh = {"profile_id": profile.id, "source_ids": "[]", "times_noted": 1}
        insert = entries.insert().returning(entries.c.id)
        (entry_id,) = tx.scalars(insert, values | fresh | {"pinned": new.pinned})
    _file(tx, profile, said, entry_id)
    return entry_id


def change(
    tx: Transaction, profile: Profile, entry: Entry, changes: EntryChanges, now: datetime
) -> None:
    if changes.undo:
        return _undo_correction(tx, profile, entry)
    values: dict[str, Any] = {} if changes.pinned is None else {"pinned": changes.pinned}
    if changes.state == "dismissed" and entry.state is not State.DISMISSED:
        values |= _CURRENT | {"state": State.DISMISSED, "dismissed_at": now}
    elif changes.state == "current" and entry.state is not State.CURRENT:
        values |= _CURRENT | {"held_at": now}
    if said := _correction(tx, profile, entry, changes):
        values |= worded(said) | {"held_at": now, "corrected_from": entry.text}
    if values:
        tx.update_all(entries, {entry.id: values})
    if said:
        older = statements.c.id.in_(_owners_statements(tx, entry.id)[:-1])
        tx.execute(delete(statements).where(older))
        _file(tx, profile, said, entry.id)
    elif entry.state is State.DISMISSED and "held_at" in values:
        book = EntryUpdater(tx, profile)  # It may have been said again, and noted anew.
        book.settle(book.statements.of_entry(entry.id))


def _undo_correction(tx: Transaction, profile: Profile, entry: Entry) -> None:
    if entry.corrected_from is None:
        raise Conflict("that entry has no correction to undo")
    tx.execute(delete(statements).where(statements.c.id == _owners_statements(tx, entry.id)[-1]))
    book = EntryUpdater(tx, profile)
    left = book.statements.of_entry(entry.id)
    before = [said for said in left if said.text == entry.corrected_from][-1]
    released = {} if before.by is By.OWNER else {"held_at": None}
    tx.update_all(entries, {entry.id: worded(before) | released | {"corrected_from": None}})
    indexing.note_entries(tx, {entry.id: profile.id})
    book.settle(left)


def _owners_statements(tx: Transaction, entry_id: int) -> list[int]:
    own = select(statements.c.id).filter_by(entry_id=entry_id, by=By.OWNER)
    return tx.scalars(own.order_by(statements.c.id))


def _correction(
    tx: Transaction, profile: Profile, entry: Entry, changes: EntryChanges
) -> Statement | None:
    """It counts as said when the entry was: its dates count from then, and it ends no newer one."""
    text, zone = secrets.mask(changes.text or entry.text), profile.settings.zone
    when = dates_of(entry)
    if _date_words(text) != _date_words(entry.text):
        when = dates.when(text, entry.last_at.astimezone(zone))
    when = redated(when, changes)
    if (text, when) == (entry.text, dates_of(entry)):
        return None
    lists = tx.scalars(select(statements.c.replaces).where(statements.c.entry_id == entry.id))
    return Statement(
        text,
        By.OWNER,
        (),
        entry.first_at,
        entry.last_at,
        meaning.dated(text, entry.last_at.astimezone(zone).date(), when),
        replaces=tuple(sorted({id for each in lists for id in json.loads(each)})),
        dated_by_owner=True,
    )


def _file(tx: Transaction, profile: Profile, said: Statement, entry_id: int) -> None:
    book = EntryUpdater(tx, profile)
    book.statements.add(said, entry_id)
    book.settle([said])
    indexing.note_entries(tx, {entry_id: profile.id})


def _saying_the_same(book: EntryUpdater, said: Statement) -> int | None:
    gist = said.meaning.gist
    for other in sorted(book.statements.sharing_a_key(said), key=lambda each: each.place):
        if same(gist, other.meaning.gist) and (entry_id := book.statements.entry_id(other)):
            shown = book.shown(entry_id).meaning.gist
            if same(gist, shown) and fullness(gist) >= fullness(shown):
                return entry_id
    return None


def _date_words(text: str) -> list[str]:
    return [text[start:end].casefold() for start, end in dates.date_phrases(text)]
