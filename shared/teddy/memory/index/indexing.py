"""Keeping the index up with the sources and entries. Profiles take turns."""

import secrets
from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from itertools import islice
from typing import TYPE_CHECKING, Any

from sqlalchemy import Select, Table, case, exists, false, func, or_, select, text, update

from teddy.db.database import Database, Insert, Transaction
from teddy.logs import log
from teddy.memory.index import documents
from teddy.memory.index.documents import INDEXES, Document
from teddy.memory.index.tables import WORDS_ALONE, entry_index, indexes, source_index
from teddy.models.encoder_files import ENGLISH, Files
from teddy.profiles import profiles

if TYPE_CHECKING:
    from teddy.models.encoder import Encoder

_TURN = timedelta(seconds=30)
"""How long other workers leave a profile to the one that took it."""

# As the partial indexes spell it: SQLite does not see that `waiting = 1` is the same.
_WAITING = text("waiting")
_UNREADABLE = dict.fromkeys(("sketch", "terms", "vectors"))


def note_sources(tx: Transaction, profile_id: int, source_ids: Collection[int]) -> None:
    """Queues new sources. The profile is locked."""
    if source_ids:
        _queue(tx, source_index, dict.fromkeys(source_ids, profile_id))


def note_entries(tx: Transaction, owners: Mapping[int, int]) -> None:
    """Makes new or edited entries findable by their words at once.

    `owners` gives the id of each entry's profile, which is locked.
    """
    if owners:
        salts = _queue(tx, entry_index, owners)
        noted = documents.load(tx, entry_index, list(owners))
        described = {each.id: _describe(each, salts[each.profile_id], None) for each in noted}
        tx.update_all(entry_index, described)


def unindexed(profile_id: int) -> Select[int]:
    """The ids of the sources that wait."""
    return select(source_index.c.id).where(source_index.c.profile_id == profile_id, _WAITING)


def words_alone(tx: Transaction, profile_id: int) -> bool:
    """Whether the worker that last indexed for this profile had no encoder."""
    query = select(indexes.c.encoder).where(indexes.c.profile_id == profile_id)
    return tx.scalars(query) == [WORDS_ALONE]


def is_due(db: Database, tag: int) -> bool:
    """Whether `step` would have anything to do with the encoder of this tag."""
    with db.read() as tx:
        return bool(tx.scalars(_due(tx.now(), tag).limit(1)) or tx.scalars(_outdated(tag).limit(1)))


def step(db: Database, encoder: "Encoder | None", most: int = 20, files: Files = ENGLISH) -> int:
    """Indexes up to `most` sources and entries of the profiles that have chosen this encoder.

    It says how many, and zero means that none is due. `files` names an encoder that is missing.
    """
    tag = encoder.tag if encoder else WORDS_ALONE
    while salts := _take_turns(db, (encoder or files).tag, tag, most):
        with db.read() as tx:
            share = most // len(salts)
            waiting = [each for id in salts for each in _next_of(tx, id, share)]
        rows = {each: _describe(each, salts[each.profile_id], encoder) for each in waiting}
        with db.write() as tx:
            _store(tx, list(salts), rows, tag)
        if rows:
            return len(rows)
    return 0


def _queue(tx: Transaction, index: Table, owners: Mapping[int, int]) -> dict[int, str]:
    """Gives each profile's salt."""
    rows = [{"id": id, "profile_id": owner, "waiting": True} for id, owner in owners.items()]
    tx.upsert_all(index, rows)
    now = tx.now()
    states = [
        {"profile_id": id, "salt": secrets.token_hex(16), "due_at": now, "chosen": ENGLISH.tag}
        for id in sorted(set(owners.values()))
    ]
    return {row.profile_id: row.salt for row in tx.insert_all(indexes, states, _or_join_the_line)}


def _or_join_the_line(insert: Insert) -> Any:
    place = {"due_at": func.coalesce(indexes.c.due_at, insert.excluded.due_at)}
    upsert = insert.on_conflict_do_update(index_elements=[indexes.c.profile_id], set_=place)
    return upsert.returning(indexes.c.profile_id, indexes.c.salt)


def _due(now: datetime, chosen: int) -> Select[int]:
    """One that is due later than any turn ends was queued before the clock was put back.

    The `+ 0` keeps the database to the index of those that are due.
    """
    due = or_(indexes.c.due_at <= now, indexes.c.due_at > now + _TURN)
    return (
        select(indexes.c.profile_id)
        .where(due, indexes.c.chosen + 0 == chosen)
        .order_by(indexes.c.due_at)
    )


def _outdated(tag: int) -> Select[int]:
    other = or_(indexes.c.encoder < tag, indexes.c.encoder > tag)  # Unlike !=, this uses the index.
    theirs = select(indexes.c.profile_id).where(indexes.c.chosen == tag)
    return theirs.where(other if tag != WORDS_ALONE else false())


def _take_turns(db: Database, chosen: int, tag: int, most: int) -> dict[int, str]:
    """The profiles that have waited longest, each with its salt."""
    with db.read() as tx:
        due = tx.scalars(_due(tx.now(), chosen).limit(most))
        outdated = tx.scalars(_outdated(tag).limit(1))
    if not due and not outdated:
        return {}
    with db.write() as tx:
        profiles.lock(tx, due + outdated)
        now, locked = tx.now(), indexes.c.profile_id.in_(due + outdated)
        for profile_id in tx.scalars(_outdated(tag).where(locked)):
            queue_again(tx, profile_id, tag, now)
        ours = _due(now, chosen).where(locked).limit(most)
        taken = update(indexes).where(indexes.c.profile_id.in_(tx.scalars(ours)))
        taken = taken.values(due_at=now + _TURN).returning(indexes.c.profile_id, indexes.c.salt)
        return {row.profile_id: row.salt for row in tx.execute(taken)}


def queue_again(tx: Transaction, profile_id: int, tag: int, now: datetime) -> None:
    """What another encoder read keeps its words, so recall works meanwhile."""
    for index in INDEXES:
        outdated = update(index).where(index.c.profile_id == profile_id, index.c.encoder != tag)
        tx.execute(outdated.values(waiting=True))
    state = update(indexes).where(indexes.c.profile_id == profile_id)
    tx.execute(state.values(encoder=tag, due_at=now))


def _waiting(index: Table, profile_id: Any) -> Select[int]:
    """Without the rows that a deletion by hand has orphaned, which would wait for ever."""
    (key,) = index.c.id.foreign_keys
    kept = select(index.c.id).join(key.column.table)
    return kept.where(index.c.profile_id == profile_id, _WAITING)


def _next_of(tx: Transaction, profile_id: int, most: int) -> list[Document]:
    """The newest first, so that today's talk does not wait for a backlog."""
    newest = (_waiting(each, profile_id).order_by(each.c.id.desc()).limit(most) for each in INDEXES)
    found = (
        document
        for index, ids in zip(INDEXES, newest, strict=True)
        for document in documents.load(tx, index, ids)
    )
    return list(islice(found, most))


def _describe(document: Document, salt: str, encoder: "Encoder | None") -> dict[str, Any]:
    try:
        return documents.describe(document, salt, encoder)
    except Exception as error:
        extra = {"profile_id": document.profile_id, "error": type(error).__name__}
        log.error("a text could not be indexed in full", extra=extra)
        return _describe(document, salt, None) if encoder else _UNREADABLE


def _store(
    tx: Transaction, profile_ids: list[int], rows: dict[Document, dict[str, Any]], tag: int
) -> None:
    """Leaves out what was edited or deleted while the encoder read it."""
    profiles.lock(tx, profile_ids)
    done = {"waiting": False, "encoder": tag}
    for index in INDEXES:
        if ids := [each.id for each in rows if each.index is index]:
            present = documents.load(tx, index, ids)
            tx.update_all(index, {each.id: rows[each] | done for each in present if each in rows})
    more = or_(*(exists(_waiting(index, indexes.c.profile_id)) for index in INDEXES))
    alike = func.coalesce(indexes.c.encoder, tag) == tag
    states = update(indexes).where(indexes.c.profile_id.in_(profile_ids))
    tx.execute(
        states.values(due_at=case((more, tx.now())), encoder=case((alike, tag), else_=WORDS_ALONE))
    )
