"""Reading the field book, and keeping it by hand."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import or_, select

from teddy.contracts.memory import By, Entry, EntryChanges, FieldBook, Listed, NewEntry, State
from teddy.contracts.recall import LONGEST_QUERY
from teddy.contracts.values import storable
from teddy.conversations import quota
from teddy.db.database import Transaction
from teddy.db.scrub import scrub
from teddy.dreaming import follow_ups, journal
from teddy.errors import NotFound, TeddyError
from teddy.memory import editing, lore
from teddy.memory.admission import Statement, admit
from teddy.memory.deleted import Deleted
from teddy.memory.index import search
from teddy.memory.rules import meaning
from teddy.memory.tables import statements
from teddy.models import encoders
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.runs import expiry
from teddy.runs.tables import executions, outputs
from teddy.runtime import Runtime

MOST_FOUND = 100


@dataclass(frozen=True, slots=True)
class Page:
    """Entries as the owner reads them."""

    entries: list[Entry]
    more: bool
    linked: list[Entry]
    """Those that these replaced, or were replaced by."""
    counts: dict[State, int]


def entries(
    runtime: Runtime,
    name: str,
    *,
    listed: Listed = Listed.CURRENT,
    query: str = "",
    limit: int | None = None,
    before: int | None = None,
) -> FieldBook:
    """The last to be noted first. With a query, the best first, and only one page."""
    if query.strip():
        return FieldBook(items=_found(runtime, name, listed, query)[:limit], next=None)
    with runtime.db.read() as tx:
        found = lore.page(tx, profiles.get(tx, name).id, listed.states, limit and limit + 1, before)
    shown = found[:limit]
    return FieldBook(items=shown, next=shown[-1].id if shown and shown != found else None)


def page(runtime: Runtime, name: str, listed: Listed, query: str, size: int, skipped: int) -> Page:
    """In the order in which they were last said, which a late import does not upset."""
    found = _found(runtime, name, listed, query)[skipped:] if query.strip() else None
    with runtime.db.read() as tx:
        profile_id = profiles.get(tx, name).id
        if found is None:
            found = lore.as_said(tx, profile_id, listed.states, size + 1, skipped)
        shown = found[:size]
        earlier = lore.replaced_by(tx, profile_id, [entry.id for entry in shown])
        later = lore.get(tx, profile_id, {e.replaced_by for e in shown if e.replaced_by})
        return Page(shown, len(found) > size, earlier + later, lore.counts(tx, profile_id))


def entry(runtime: Runtime, name: str, entry_id: int) -> Entry:
    with runtime.db.read() as tx:
        return _entry(tx, profiles.get(tx, name), entry_id)


def add(runtime: Runtime, name: str, new: NewEntry) -> Entry:
    with runtime.db.write() as tx:
        profile = profiles.get(tx, name, lock=True)
        if not (
            refusal := quota.refusal(tx, profile.id, runtime.settings.profile_quota_mb, tx.now())
        ):
            quota.add(tx, profile.id, [new.text])
            return _entry(tx, profile, editing.add(tx, profile, new, tx.now()))
    raise refusal


def take_notes(runtime: Runtime, name: str, notes: Sequence[str], noted_at: datetime) -> None:
    """An agent's own. They count as a model's, so what the owner says later supersedes them."""
    with runtime.db.write() as tx:
        profile, at = profiles.get(tx, name, lock=True), min(noted_at, tx.now())
        admit(tx, [(profile, [Statement(note, (), By.MODEL, noted_at=at) for note in notes])])


def unknown(runtime: Runtime, name: str, notes: Sequence[str]) -> list[str]:
    """Those of the notes that have been neither taken nor deleted."""
    with runtime.db.read() as tx:
        profile = profiles.get(tx, name)
        known = set(tx.scalars(select(statements.c.text).filter_by(profile_id=profile.id)))
        gone = Deleted.of(tx, [profile.id])[profile.id]
        now = tx.now().astimezone(profile.settings.zone)
    new = (note for note in notes if note not in known)
    return [note for note in new if not gone.covers(meaning.of(note, now, quoted=False).gist)]


def change(runtime: Runtime, name: str, entry_id: int, changes: EntryChanges) -> Entry:
    with runtime.db.write() as tx:
        profile = profiles.get(tx, name, lock=True)
        editing.change(tx, profile, _entry(tx, profile, entry_id), changes, tx.now())
        return _entry(tx, profile, entry_id)


def delete(runtime: Runtime, name: str, entry_id: int) -> None:
    """For good: it does not come back until the owner adds it by hand."""
    with runtime.db.write() as tx:
        profile = profiles.get(tx, name, lock=True)
        wordings = editing.remove(tx, profile, gone := _entry(tx, profile, entry_id))
        follow_ups.remove_citing(tx, profile.id, gone.source_ids)
        journal.erase_reasons(tx, profile.id, wordings)
        _erase_answers(tx, profile, wordings)
    scrub(runtime.db)


def _found(runtime: Runtime, name: str, listed: Listed, query: str) -> list[Entry]:
    if len(query) > LONGEST_QUERY:
        raise TeddyError(f"a search has at most {LONGEST_QUERY:,} characters")
    query, encoder = storable(query), encoders.for_memory(runtime.settings)
    sense = encoder.sense(query) if encoder else None
    with runtime.db.read() as tx:
        profile = profiles.get(tx, name)
        by_meaning = search.entries(tx, profile, query, sense, MOST_FOUND, bearing=True)
        # Every entry is near a query to some degree, so only a shared word can widen the list.
        by_words = search.entries(tx, profile, query, None, MOST_FOUND)
        found = lore.get(tx, profile.id, dict.fromkeys(by_meaning + by_words))
    return [entry for entry in found if entry.state in listed.states]


def _entry(tx: Transaction, profile: Profile, entry_id: int) -> Entry:
    if not (found := lore.get(tx, profile.id, [entry_id])):
        raise NotFound(f"the field book has no entry {entry_id}")
    return found[0]


def _erase_answers(tx: Transaction, profile: Profile, wordings: list[str]) -> None:
    """The stored answers that proposed it, which hold it as JSON."""
    spelt = {
        json.dumps(each, ensure_ascii=flag)[1:-1] for each in wordings for flag in (True, False)
    }
    holding = or_(*(outputs.c.text.contains(each, autoescape=True) for each in spelt))
    theirs = outputs.c.run_id.in_(select(executions.c.id).filter_by(profile_id=profile.id))
    expiry.answers(tx, tx.now(), theirs, holding, *expiry.closed(outputs.c.run_id))
