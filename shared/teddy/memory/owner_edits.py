"""What the owner does to the field book by hand. The profile is locked."""

from datetime import datetime
from typing import Any

from sqlalchemy import delete, select, update

from teddy.contracts.memory import By, Entry, EntryChanges, NewEntry, State
from teddy.contracts.statements import NAME_LENGTH, Fields, Link
from teddy.conversations import sources
from teddy.db.database import Transaction
from teddy.errors import Conflict
from teddy.language import dates, secrets, timing
from teddy.memory import entry_queries, erasure, statement_store
from teddy.memory.index import indexing
from teddy.memory.rules.entry_state import is_request_to_forget
from teddy.memory.rules.owner_dates import dates_of, redated
from teddy.memory.rules.statement import Statement
from teddy.memory.tables import links, statements
from teddy.memory.tables import lore as entries
from teddy.memory.update_entries import settle, worded
from teddy.profiles.profiles import Profile

_CURRENT = {"state": State.CURRENT} | dict.fromkeys(
    ("replaced_by", "superseded_at", "dismissed_at", "questioned_by", "forget_source_id")
)


def add(tx: Transaction, profile: Profile, new: NewEntry, now: datetime) -> int:
    """An entry that already has these words becomes the owner's. Gives the id."""
    text, zone = secrets.mask(new.text), profile.settings.zone
    read = dates.when(text, now.astimezone(zone))
    written = Statement(text, By.OWNER, (), now, now, zone)
    if (when := redated(read, new)) != read:
        written.set_dates = timing.given(when, text)

    values = worded(written) | _CURRENT | {"first_at": now, "last_at": now, "held_at": now}
    values["corrected_from"] = None
    same = select(entries.c.id).filter_by(profile_id=profile.id, gist=values["gist"], asked=None)
    for entry_id in tx.scalars(same.filter_by(on=values["on"], forget_source_id=None).limit(1)):
        (entry,) = entry_queries.get(tx, profile.id, [entry_id])
        kept = _filing(entry, EntryChanges()) | {"pinned": new.pinned or entry.pinned}
        tx.update_all(entries, {entry_id: values | kept})
        break
    else:
        fresh = {"profile_id": profile.id, "source_ids": "[]", "times_noted": 1}
        (entry_id,) = tx.add_all(entries, [values | fresh | {"pinned": new.pinned}])
    _store(tx, profile, written, entry_id)
    settle(tx, profile, [entry_id])
    return int(entry_id)


def change(
    tx: Transaction, profile: Profile, entry: Entry, changes: EntryChanges, now: datetime
) -> None:
    if changes.undo:
        return _undo_correction(tx, profile, entry)
    if changes.state == "current" and entry.state is State.DISMISSED:
        members = statement_store.of_entry(tx, profile, entry.id)
        if any(map(is_request_to_forget, members)):
            return _undo_request(tx, profile, entry, members, now)
        _show_again(tx, profile, entry, members)
    if changes.state == "dismissed" and entry.forget_source_id:  # It confirms the whole request.
        asked = update(entries).filter_by(
            profile_id=profile.id, forget_source_id=entry.forget_source_id
        )
        tx.execute(asked.values(forget_source_id=None))
    values = _new_state(entry, changes, now)
    values |= changes.model_dump(include={"pinned", "private"}, exclude_none=True)
    if corrected := _correction(profile, entry, changes):
        values |= worded(corrected) | {"held_at": now, "corrected_from": entry.text}
    values |= _filing(entry, changes)
    if values:
        tx.update_all(entries, {entry.id: values})
    if corrected:
        older = statements.c.id.in_(_owners_statements(tx, entry.id)[:-1])
        tx.execute(delete(statements).where(older))
        _store(tx, profile, corrected, entry.id)
    if corrected or "state" in values:  # It may have been said again, and noted anew.
        settle(tx, profile, [entry.id])


def _filing(entry: Entry, changes: EntryChanges) -> dict[str, Any]:
    if not (changes.topic or changes.about or entry.filed_by_owner):
        return {}
    topic, about = changes.topic or entry.topic, changes.about or entry.about
    attribute = entry.attribute if topic is entry.topic else None
    name = about.name and secrets.mask(about.name)[:NAME_LENGTH]
    return {
        "topic": topic,
        "attribute": attribute,
        "relation": about.relation,
        "name": name,
        "filed_by_owner": True,
    }


def _new_state(entry: Entry, changes: EntryChanges, now: datetime) -> dict[str, Any]:
    match changes.state:
        case "dismissed" if entry.state is not State.DISMISSED:
            return _CURRENT | {"state": State.DISMISSED, "dismissed_at": now}
        case "current" if entry.state is not State.CURRENT or entry.questioned_by:
            return _CURRENT | {"held_at": now}
        case "superseded" if entry.questioned_by:
            replaced = {"replaced_by": entry.questioned_by, "superseded_at": now}
            return _CURRENT | {"state": State.SUPERSEDED, **replaced}
        case "superseded" if entry.state is not State.SUPERSEDED:
            raise Conflict("nothing that you said later replaces that entry; dismiss it instead")
    return {}


def _undo_request(
    tx: Transaction, profile: Profile, request: Entry, members: list[Statement], now: datetime
) -> None:
    """A request to forget is no fact, so it goes, and what it had dismissed comes back."""
    tx.execute(delete(entries).where(entries.c.id == request.id))
    sources.hide(tx, profile.id, [id for each in members for id in each.source_ids], hidden=False)
    asking = entries.c.forget_source_id.in_(sources.numbers(request.source_ids))
    for id in tx.scalars(select(entries.c.id).where(asking)):
        for entry in entry_queries.get(tx, profile.id, [id]):
            change(tx, profile, entry, EntryChanges(state="current"), now)


def _show_again(tx: Transaction, profile: Profile, entry: Entry, members: list[Statement]) -> None:
    """The exchanges that a request to forget has hidden, unless they hold something else of it."""
    forgotten = select(statements.c.entry_id).join(links, links.c.earlier_id == statements.c.id)
    forgotten = forgotten.join(entries).where(links.c.kind == Link.FORGETS)
    dismissed = (entries.c.profile_id == profile.id, entries.c.state == State.DISMISSED)
    ids = set(tx.scalars(forgotten.where(*dismissed)))
    if entry.id in ids or entry.forget_source_id:
        others = {id for each in ids - {entry.id} for id in erasure.cited(tx, each)}
        own = {id for each in members for id in each.source_ids}
        sources.hide(tx, profile.id, own - others, hidden=False)


def _undo_correction(tx: Transaction, profile: Profile, entry: Entry) -> None:
    if entry.corrected_from is None:
        raise Conflict("that entry has no correction to undo")
    tx.execute(delete(statements).where(statements.c.id == _owners_statements(tx, entry.id)[-1]))
    left = statement_store.of_entry(tx, profile, entry.id)
    before = [each for each in left if each.text == entry.corrected_from][-1]
    released = {} if before.by is By.OWNER else {"held_at": None}
    tx.update_all(
        entries,
        {
            entry.id: worded(before)
            | _filing(entry, EntryChanges())
            | released
            | {"corrected_from": None}
        },
    )
    indexing.note_entries(tx, {entry.id: profile.id})
    settle(tx, profile, [entry.id])


def _owners_statements(tx: Transaction, entry_id: int) -> list[int]:
    own = select(statements.c.id).filter_by(entry_id=entry_id, by=By.OWNER)
    return tx.scalars(own.order_by(statements.c.id))


def _correction(profile: Profile, entry: Entry, changes: EntryChanges) -> Statement | None:
    """It counts as said when the entry was: its dates count from then, and it ends no newer one."""
    text, zone = secrets.mask(changes.text or entry.text), profile.settings.zone
    when = dates_of(entry)
    if _date_words(text) != _date_words(entry.text):
        when = dates.when(text, entry.last_at.astimezone(zone))
    when = redated(when, changes)
    if (text, when) == (entry.text, dates_of(entry)):
        return None
    kept = entry.model_dump(include={"topic", "attribute", "about", "sort"})
    fields = Fields(**kept, event_name=entry.event_name if text == entry.text else None)
    times, set_dates = (entry.first_at, entry.last_at), timing.given(when, text)
    return Statement(text, By.OWNER, (), *times, zone, entry.asked, fields, set_dates)


def _store(tx: Transaction, profile: Profile, written: Statement, entry_id: int) -> None:
    """It takes over what a chat model said that the entry replaces."""
    written.entry_id = entry_id
    given = select(links.c.earlier_id, links.c.kind).where(
        links.c.later_id == statements.c.id, statements.c.entry_id == entry_id, ~links.c.learned
    )
    taken_over = tx.execute(given).all()
    statement_store.store(tx, [(profile, written)])
    new = [(earlier_id, written.id, kind) for earlier_id, kind in taken_over]
    statement_store.link(tx, profile.id, new, learned=False)
    indexing.note_entries(tx, {entry_id: profile.id})


def _date_words(text: str) -> list[str]:
    return [text[start:end].casefold() for start, end in dates.date_phrases(text)]
