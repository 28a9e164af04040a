"""Reading the field book, and keeping it by hand."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from sqlalchemy import select

from teddy.contracts.memory import By, Entry, EntryChanges, FieldBook, Listed, NewEntry, State
from teddy.contracts.recall import LONGEST_QUERY
from teddy.contracts.values import storable
from teddy.conversations import quota, sources, tombstones
from teddy.db.database import Transaction
from teddy.errors import NotFound, TeddyError
from teddy.memory import entry_queries, owner_edits
from teddy.memory.add_statements import NewStatement, admit
from teddy.memory.erasure import note_key
from teddy.memory.index import search
from teddy.memory.tables import statements
from teddy.models import encoders
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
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
    kept: set[str]
    """The ids of their sources that can still be shown."""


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
        found = entry_queries.page(
            tx, profiles.get(tx, name).id, listed.states, limit and limit + 1, before
        )
    shown = found[:limit]
    return FieldBook(items=shown, next=shown[-1].id if shown and shown != found else None)


def page(
    runtime: Runtime,
    name: str,
    listed: Listed,
    query: str,
    size: int,
    skipped: int,
    also: int | None = None,
) -> Page:
    """In the order in which they were last said, which a late import does not upset.

    `also` is an entry to list whatever its state.
    """
    found = _found(runtime, name, listed, query, also)[skipped:] if query.strip() else None
    with runtime.db.read() as tx:
        profile_id = profiles.get(tx, name).id
        if found is None:
            found = entry_queries.as_said(tx, profile_id, listed.states, size + 1, skipped, also)
        shown = found[:size]
        earlier = entry_queries.replaced_by(tx, profile_id, [entry.id for entry in shown])
        later = entry_queries.get(tx, profile_id, {e.replaced_by for e in shown if e.replaced_by})
        kept = sources.kept(
            tx, profile_id, {id for e in shown for id in e.source_ids}, hidden_too=False
        )
        counts = entry_queries.counts(tx, profile_id)
        return Page(shown, len(found) > size, earlier + later, counts, set(map(str, kept)))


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
            return _entry(tx, profile, owner_edits.add(tx, profile, new, tx.now()))
    raise refusal


def take_notes(runtime: Runtime, name: str, notes: Sequence[str], noted_at: datetime) -> None:
    """An agent's own. They count as a model's, so what the owner says later supersedes them."""
    with runtime.db.write() as tx:
        profile, at = profiles.get(tx, name, lock=True), min(noted_at, tx.now())
        admit(tx, [(profile, [NewStatement(note, (), By.MODEL, noted_at=at) for note in notes])])


def unknown(runtime: Runtime, name: str, notes: Sequence[str]) -> list[str]:
    """Those of the notes that have been neither taken nor deleted."""
    with runtime.db.read() as tx:
        profile = profiles.get(tx, name)
        known = set(tx.scalars(select(statements.c.text).filter_by(profile_id=profile.id)))
        gone = tombstones.spans(tx, profile.id, [note_key(note) for note in notes])
    return [note for note in notes if note not in known and note_key(note) not in gone]


def change(runtime: Runtime, name: str, entry_id: int, changes: EntryChanges) -> Entry:
    with runtime.db.write() as tx:
        profile = profiles.get(tx, name, lock=True)
        old = _entry(tx, profile, entry_id)
        owner_edits.change(tx, profile, old, changes, tx.now())
        # With its old words back, it may have joined an entry that has them too.
        left = entry_queries.get(tx, profile.id, [entry_id])
        return left[0] if left else old


def _found(
    runtime: Runtime, name: str, listed: Listed, query: str, also: int | None = None
) -> list[Entry]:
    if len(query) > LONGEST_QUERY:
        raise TeddyError(f"a search has at most {LONGEST_QUERY:,} characters")
    query, encoder = storable(query), encoders.for_memory(runtime.settings)
    sense = encoder.sense(query) if encoder else None
    with runtime.db.read() as tx:
        profile = profiles.get(tx, name)
        find = partial(search.entries, tx, profile, query, with_dismissed=True)
        by_meaning = find(sense, MOST_FOUND, bearing=True)
        # Every entry is near a query to some degree, so only a shared word can widen the list.
        by_words = find(None, MOST_FOUND)
        found = entry_queries.get(tx, profile.id, dict.fromkeys(by_meaning + by_words))
    return [entry for entry in found if entry.state in listed.states or entry.id == also]


def _entry(tx: Transaction, profile: Profile, entry_id: int) -> Entry:
    if not (found := entry_queries.get(tx, profile.id, [entry_id])):
        raise NotFound(f"the field book has no entry {entry_id}")
    return found[0]
