"""Reading the field book, and keeping it by hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Annotated

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, select

from teddy.contracts.memory import By, Entry, EntryChanges, FieldBook, Listed, NewEntry, State
from teddy.contracts.recall import LONGEST_QUERY
from teddy.contracts.statements import Topic
from teddy.contracts.values import storable
from teddy.conversations import quota, sources, tombstones
from teddy.db.database import Transaction
from teddy.db.sets import split
from teddy.dreaming import memos
from teddy.dreaming.rules.memos import Event, is_declined
from teddy.errors import NotFound, TeddyError
from teddy.language import topics
from teddy.memory import book_overview, encoder_choice, entry_queries, link_statements, owner_edits
from teddy.memory.add_statements import NewStatement, admit
from teddy.memory.book_overview import Overview
from teddy.memory.erasure import note_key
from teddy.memory.index import search
from teddy.memory.tables import lore, statements
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.queues import Service
from teddy.runtime import Runtime

MOST_FOUND = 100


EntryId = Annotated[int | None, Field(ge=1, le=2**53)]


class Selection(BaseModel):
    """Which entries a page shows."""

    q: str = Field("", max_length=LONGEST_QUERY)
    show: Listed = Listed.CURRENT
    listed: bool = False
    """As one list, and not by topic and person."""
    topic: Topic | None = None
    like: EntryId = None
    """Those about the same person as this entry. A name would put text in an address."""
    only: EntryId = None
    dismissed: EntryId = Field(None, exclude=True)
    """An entry just dismissed. It keeps its place, so that no other slides under a tap."""

    @property
    def is_the_whole_book(self) -> bool:
        is_narrowed = self.listed or self.topic or self.like or self.only
        return self.show is Listed.CURRENT and not is_narrowed


@dataclass(frozen=True, slots=True)
class Page:
    """Entries as the owner reads them."""

    entries: list[Entry]
    overview: Overview | None
    more: bool
    linked: list[Entry]
    """Those that these replaced, or were replaced by."""
    counts: dict[State, int]
    forgotten: list[Entry]
    """Those that the owner asked in chat to forget, and the requests themselves."""
    questioned: list[Entry]
    private_topics: Sequence[Topic]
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
    topic: Topic | None = None,
    about: str = "",
) -> FieldBook:
    """The last to be noted first. With a query, the best first, and only one page."""
    where = [lore.c.topic == topic] if topic else []
    where += [book_overview.is_about(storable(about))] if about else []
    if query.strip():
        return FieldBook(items=_found(runtime, name, listed, query, None, where)[:limit], next=None)
    with runtime.db.read() as tx:
        profile_id, most = profiles.get(tx, name).id, limit and limit + 1
        found = entry_queries.page(tx, profile_id, listed.states, most, before, *where)
    shown = found[:limit]
    return FieldBook(items=shown, next=shown[-1].id if shown and shown != found else None)


def page(runtime: Runtime, name: str, asked: Selection, size: int, skipped: int = 0) -> Page:
    """In the order in which they were last said, which a late import does not upset."""
    found = _found(runtime, name, asked.show, asked.q, asked.dismissed) if asked.q.strip() else None
    with runtime.db.read() as tx:
        profile, overview = profiles.get(tx, name), None
        if found is not None:
            found = found[skipped:]
        elif asked.is_the_whole_book:
            overview = book_overview.of(tx, profile.id, profile.today(tx.now()), asked.dismissed)
            found, size = overview.entries, len(overview.entries)
        else:
            where, states = _narrowed(tx, profile, asked), asked.show.states
            found = entry_queries.as_said(
                tx, profile.id, states, size + 1, skipped, asked.dismissed, *where
            )
        shown, questioned = found[:size], entry_queries.questioned(tx, profile.id)
        later = {each.replaced_by or each.questioned_by or 0 for each in (*shown, *questioned)}
        linked = entry_queries.replaced_by(tx, profile.id, [entry.id for entry in shown])
        linked += entry_queries.get(tx, profile.id, later - {each.id for each in linked})
        cited = {id for each in shown for id in each.source_ids}
        return Page(
            entries=shown,
            overview=overview,
            more=len(found) > size,
            linked=linked,
            counts=entry_queries.counts(tx, profile.id),
            forgotten=entry_queries.forgotten(tx, profile.id),
            questioned=questioned,
            kept=set(map(str, sources.kept(tx, profile.id, cited, hidden_too=False))),
            private_topics=profile.settings.memory.private_topics,
        )


def _narrowed(tx: Transaction, profile: Profile, asked: Selection) -> list[ColumnElement[bool]]:
    if asked.topic:
        return [lore.c.topic == asked.topic, book_overview.IS_THE_OWNERS]
    if asked.only:
        return [lore.c.id == asked.only]
    others = entry_queries.get(tx, profile.id, [asked.like or 0])
    return [book_overview.shares_its_person(each) for each in others]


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
            added = _entry(tx, profile, owner_edits.add(tx, profile, new, tx.now()))
            memos.take_back(tx, profile.id, lambda memo: is_declined(Event(added), [memo]))
    if refusal:
        raise refusal
    return _related(runtime, name, added)


def take_notes(runtime: Runtime, name: str, notes: Sequence[str], noted_at: datetime) -> None:
    """An agent's own. They count as a model's, so what the owner says later supersedes them."""
    with runtime.db.write() as tx:
        profile, at = profiles.get(tx, name, lock=True), min(noted_at, tx.now())
        admit(tx, [(profile, [NewStatement(note, (), By.MODEL, noted_at=at) for note in notes])])
    runtime.nudge(Service.PROPOSAL)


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
    return _related(runtime, name, old)


def _related(runtime: Runtime, name: str, entry: Entry) -> Entry:
    """The entry once its new words have their fields and links. It may have joined another."""
    if runtime.settings.memory_reader != "off":
        link_statements.link(runtime, name, statements.c.entry_id == entry.id)
    with runtime.db.read() as tx:
        return next(iter(entry_queries.get(tx, profiles.get(tx, name).id, [entry.id])), entry)


def change_several(runtime: Runtime, name: str, changes: Mapping[int, EntryChanges]) -> list[Entry]:
    """Gives the entries as they were. One that is gone by now is passed over."""
    before = []
    for some in split(list(changes)):
        with runtime.db.write() as tx:
            profile = profiles.get(tx, name, lock=True)
            for old in (each for id in some for each in entry_queries.get(tx, profile.id, [id])):
                owner_edits.change(tx, profile, old, changes[old.id], tx.now())
                before.append(old)
    return before


def _found(
    runtime: Runtime,
    name: str,
    listed: Listed,
    query: str,
    also: int | None = None,
    where: Sequence[ColumnElement[bool]] = (),
) -> list[Entry]:
    if len(query) > LONGEST_QUERY:
        raise TeddyError(f"a search has at most {LONGEST_QUERY:,} characters")
    query, encoder = storable(query), encoder_choice.loaded(runtime, name)
    sense = encoder.sense(query) if encoder else None
    named = topics.named_by(encoder, sense.vector) if encoder and sense else []
    with runtime.db.read() as tx:
        profile = profiles.get(tx, name)
        find = partial(search.entries, tx, profile, query, with_dismissed=True)
        of_topic = lore.c.topic.in_(named) | (
            ~book_overview.IS_THE_OWNERS & (Topic.PEOPLE in named)
        )
        by_topic = entry_queries.as_said(
            tx, profile.id, listed.states, MOST_FOUND, 0, None, of_topic
        )
        by_meaning = find(sense, MOST_FOUND, bearing=True)
        # Every entry is near a query to some degree, so only a shared word can widen the list.
        ids = dict.fromkeys([*by_meaning, *find(None, MOST_FOUND), *(e.id for e in by_topic)])
        allowed = set(tx.scalars(select(lore.c.id).where(lore.c.id.in_(ids), *where)))
        found = entry_queries.get(tx, profile.id, [id for id in ids if id in allowed])
    return [entry for entry in found if entry.state in listed.states or entry.id == also]


def _entry(tx: Transaction, profile: Profile, entry_id: int) -> Entry:
    if not (found := entry_queries.get(tx, profile.id, [entry_id])):
        raise NotFound(f"the field book has no entry {entry_id}")
    return found[0]
