"""What the owner does to the field book by hand. The profile is locked."""

import json
from datetime import datetime
from typing import Any

from sqlalchemy import delete, select, update

from teddy.contracts.memory import By, Entry, EntryChanges, NewEntry, State
from teddy.db.database import Transaction
from teddy.errors import TeddyError
from teddy.memory import deleted
from teddy.memory.book import Book, worded
from teddy.memory.index import indexing
from teddy.memory.rules import dates, meaning, secrets
from teddy.memory.rules.filing import Said
from teddy.memory.rules.redating import dates_of, redated
from teddy.memory.rules.sameness import fullness, same
from teddy.memory.tables import lore as entries
from teddy.memory.tables import statements
from teddy.profiles.profiles import Profile

_CURRENT = {"state": State.CURRENT, "replaced_by": None, "superseded_at": None}


def add(tx: Transaction, profile: Profile, new: NewEntry, now: datetime) -> int:
    """An entry that already says the same, and no more, becomes the owner's. Gives the id."""
    _refuse_secrets(new.text)
    local = now.astimezone(profile.settings.zone)
    read = dates.when(new.text, local)
    meant = meaning.dated(new.text, local.date(), when := redated(read, new))
    said = Said(new.text, By.OWNER, (), now, now, meant, dated_by_owner=when != read)
    _deleted(tx, profile).lift(meant.gist)

    values = worded(said) | _CURRENT | {"first_at": now, "last_at": now, "held_at": now}
    if entry_id := _saying_the_same(Book(tx, profile), said):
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
    values: dict[str, Any] = {} if changes.pinned is None else {"pinned": changes.pinned}
    if changes.state and entry.state is not State.CURRENT:
        values |= _CURRENT | {"held_at": now}
    if said := _correction(tx, profile, entry, changes, now):
        values |= worded(said) | {"held_at": now}
    if values:
        tx.update_all(entries, {entry.id: values})
    if said:
        _deleted(tx, profile).lift(said.meaning.gist)
        own = (statements.c.entry_id == entry.id, statements.c.by == By.OWNER)
        tx.execute(delete(statements).where(*own))
        _file(tx, profile, said, entry.id)


def remove(tx: Transaction, profile: Profile, entry: Entry) -> list[str]:
    """Gives its wordings. What it had replaced stays superseded."""
    members = Book(tx, profile).statements.of_entry(entry.id)
    _deleted(tx, profile).add(said.meaning.gist for said in members)
    deleted.hide(tx, profile.id, {id for said in members for id in said.source_ids})
    tx.execute(delete(entries).where(entries.c.id == entry.id))
    replaced = (entries.c.profile_id == profile.id, entries.c.replaced_by == entry.id)
    tx.execute(update(entries).where(*replaced).values(replaced_by=None))
    return list({entry.text, *(said.text for said in members)})


def _correction(
    tx: Transaction, profile: Profile, entry: Entry, changes: EntryChanges, now: datetime
) -> Said | None:
    """It counts as said when the entry was, so mending an old entry supersedes no newer one."""
    text, zone = changes.text or entry.text, profile.settings.zone
    when = dates_of(entry)
    if _date_words(text) != _date_words(entry.text):
        when = dates.when(text, now.astimezone(zone))
    when = redated(when, changes)
    if (text, when) == (entry.text, dates_of(entry)):
        return None
    if text != entry.text:
        _refuse_secrets(text)
    lists = tx.scalars(select(statements.c.replaces).where(statements.c.entry_id == entry.id))
    return Said(
        text,
        By.OWNER,
        (),
        entry.first_at,
        entry.last_at,
        meaning.dated(text, entry.last_at.astimezone(zone).date(), when),
        replaces=tuple(sorted({id for each in lists for id in json.loads(each)})),
        dated_by_owner=True,
    )


def _file(tx: Transaction, profile: Profile, said: Said, entry_id: int) -> None:
    book = Book(tx, profile)
    book.statements.add(said, entry_id)
    book.settle([said])
    indexing.note_entries(tx, {entry_id: profile.id})


def _saying_the_same(book: Book, said: Said) -> int | None:
    gist = said.meaning.gist
    for other in sorted(book.statements.sharing_a_key(said), key=lambda each: each.place):
        if same(gist, other.meaning.gist) and (entry_id := book.statements.entry_id(other)):
            shown = book.shown(entry_id).meaning.gist
            if same(gist, shown) and fullness(gist) >= fullness(shown):
                return entry_id
    return None


def _deleted(tx: Transaction, profile: Profile) -> deleted.Deleted:
    return deleted.Deleted.of(tx, [profile.id])[profile.id]


def _date_words(text: str) -> list[str]:
    return [text[start:end].casefold() for start, end in dates.date_phrases(text)]


def _refuse_secrets(text: str) -> None:
    if secrets.holds_secret(text):
        raise TeddyError(
            "this looks like a password, a code or something confidential, and the field book "
            "keeps none: its entries are shown to your agent"
        )
