"""One profile's stored statements, found by their keys and loaded only when they are needed."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Executable, bindparam, delete, select, union_all

from teddy.contracts.memory import By
from teddy.conversations import sources
from teddy.db.database import Insert, Transaction
from teddy.db.rows import AnyRow
from teddy.language import meaning, superseding
from teddy.language.meaning import Meaning
from teddy.memory.rules.grouping import Statement
from teddy.memory.tables import statement_keys, statements
from teddy.profiles.profiles import Profile

MEANING = TypeAdapter(Meaning)

NEAREST = 40
"""Of the statements that share a key, so many before and after are compared. This keeps the cost
of filing one the same however many there are."""

_UNREAD = statements.c.meaning.is_(None)


def _nearest() -> Executable:
    key, at = statement_keys.c, bindparam("at", type_=statement_keys.c.said_at.type)
    keyed = select(key.statement_id).where(
        key.profile_id == bindparam("owner"), key.key == bindparam("key")
    )
    before = keyed.where(key.said_at <= at).order_by(key.said_at.desc(), key.statement_id.desc())
    after = keyed.where(key.said_at > at).order_by(key.said_at, key.statement_id)
    ids = union_all(*(select(each.limit(NEAREST).subquery()) for each in (before, after)))
    return select(statements).where(statements.c.id.in_(ids))


_NEAREST = _nearest()
_OF_ENTRY = select(statements).where(statements.c.entry_id == bindparam("entry"))


class Statements:
    """Changes are kept in memory until `file` stores them. The profile is locked."""

    def __init__(self, tx: Transaction, profile: Profile) -> None:
        self._tx, self._profile = tx, profile
        self._loaded: dict[int, Statement] = {}
        self._ids: dict[Statement, int] = {}
        """Of those that are stored."""
        self._entries: dict[Statement, int] = {}
        self._of_entry: defaultdict[int, set[Statement]] = defaultdict(set)
        self._whole_entries: set[int] = set()
        self._by_key: defaultdict[str, dict[Statement, None]] = defaultdict(dict)
        self._looked_up: set[str] = set()
        self._reread: list[Statement] = []

    def entry_id(self, said: Statement) -> int | None:
        return self._entries.get(said)

    def of_entry(self, entry_id: int) -> list[Statement]:
        """In the order in which they were stored."""
        if entry_id not in self._whole_entries:
            self._whole_entries.add(entry_id)
            self._load(_OF_ENTRY, entry=entry_id)
        return sorted(self._of_entry[entry_id], key=lambda said: self._ids.get(said, 2**63))

    def sharing_a_key(self, said: Statement, entry_id: int | None = None) -> list[Statement]:
        """With an entry's id, also those of which a model says that they replace it."""
        found: dict[Statement, None] = {}
        for key in (*superseding.keys(said.meaning), *([f"#{entry_id}"] if entry_id else [])):
            if key not in self._looked_up:
                self._looked_up.add(key)
                near = self._load(_NEAREST, owner=self._profile.id, key=key, at=said.said_at)
                self._by_key[key] |= dict.fromkeys(near)
            found |= self._by_key[key]
        return list(found)

    def add(self, said: Statement, entry_id: int | None = None) -> None:
        for key in _keys(said):
            self._by_key[key][said] = None
        if entry_id is not None:
            self._place(said, entry_id)

    def read_anew(self) -> list[Statement]:
        """Works out the meanings that a migration or a change of zone has left open."""
        unread = select(statements).where(statements.c.profile_id == self._profile.id, _UNREAD)
        self._reread = self._load(unread)
        for said in self._reread:
            self.add(said)
        return self._reread

    def file(self, places: Mapping[Statement, int]) -> None:
        """Puts each statement under its entry."""
        new = [(self._profile, said, id) for said, id in places.items() if said not in self._ids]
        moved = {
            self._ids[said]: {"entry_id": id}
            for said, id in places.items()
            if said in self._ids and self._entries[said] != id
        }
        self._tx.update_all(statements, moved)
        for (_, said, _), id in zip(new, store(self._tx, new), strict=True):
            self._loaded[id], self._ids[said] = said, id
        for said, entry_id in places.items():
            self._place(said, entry_id)
        if reread := {self._ids[said]: said for said in self._reread}:
            self._tx.update_all(statements, {id: _row(said) for id, said in reread.items()})
            keyed = delete(statement_keys).where(statement_keys.c.statement_id == bindparam("id"))
            self._tx.execute(keyed, [{"id": id} for id in reread])
            _store_keys(self._tx, ((self._profile, said, id) for id, said in reread.items()))

    def _place(self, said: Statement, entry_id: int) -> None:
        if said in self._entries:
            self._of_entry[self._entries[said]].remove(said)
        self._entries[said] = entry_id
        self._of_entry[entry_id].add(said)

    def _load(self, query: Executable, **values: object) -> list[Statement]:
        rows = self._tx.execute(query, values).all()
        for row in (row for row in rows if row.id not in self._loaded):
            said = self._said(row)
            self._loaded[row.id], self._ids[said] = said, row.id
            self._place(said, row.entry_id)
        return [self._loaded[row.id] for row in rows]

    def _said(self, row: AnyRow) -> Statement:
        cited, said_at = tuple(json.loads(row.source_ids)), row.said_at
        if row.meaning:
            meant = MEANING.validate_json(row.meaning)
        else:
            if row.times_noted:  # It was dated when it was noted, which may be long after.
                kept = sources.get(self._tx, cited).values()
                said_at = max((each.source.completed_at for each in kept), default=said_at)
            local = said_at.astimezone(self._profile.settings.zone)
            meant = meaning.of(row.text, local, quoted=row.by != By.MODEL)
        return Statement(
            row.text,
            By(row.by),
            cited,
            min(row.first_at, said_at),
            said_at,
            meant,
            tuple(json.loads(row.replaces)),
            row.times_noted,
            row.dated_by_owner,
        )


def unrelated(tx: Transaction, new: Mapping[int, Sequence[Statement]]) -> set[int]:
    """The profiles whose new statements bear neither on one another nor on any that is stored."""
    keys = {
        id: set(listed)
        for id, own in new.items()
        if len(listed := [key for said in own for key in _keys(said)]) == len(set(listed))
        if not any(said.replaces for said in own)
    }
    if not keys:
        return set()
    stored = select(statement_keys.c.profile_id, statement_keys.c.key).where(
        tx.among(statement_keys.c.profile_id, keys),
        tx.among(statement_keys.c.key, set[str]().union(*keys.values())),
    )
    unread = select(statements.c.profile_id).where(tx.among(statements.c.profile_id, keys), _UNREAD)
    related = {id for id, key in tx.execute(stored.distinct()) if key in keys[id]}
    return keys.keys() - related - set(tx.scalars(unread))


def store(tx: Transaction, new: Sequence[tuple[Profile, Statement, int]]) -> list[int]:
    """Each statement comes with its entry's id. Gives their own ids."""
    rows = [_row(said) | {"profile_id": each.id, "entry_id": id} for each, said, id in new]
    ids = sorted(row.id for row in tx.insert_all(statements, rows, _with_id))
    _store_keys(tx, ((each, said, id) for (each, said, _), id in zip(new, ids, strict=True)))
    return ids


def _with_id(insert: Insert) -> Any:
    return insert.returning(statements.c.id)


def _store_keys(tx: Transaction, stored: Iterable[tuple[Profile, Statement, int]]) -> None:
    rows = [
        {"statement_id": id, "key": key, "profile_id": profile.id, "said_at": said.said_at}
        for profile, said, id in stored
        for key in _keys(said)
    ]
    tx.insert_all(statement_keys, rows)


def _keys(said: Statement) -> list[str]:
    return [*superseding.keys(said.meaning), *(f"#{id}" for id in said.replaces)]


def _row(said: Statement) -> dict[str, Any]:
    return {
        "text": said.text,
        "by": said.by,
        "source_ids": json.dumps(said.source_ids),
        "first_at": said.first_at,
        "said_at": said.said_at,
        "replaces": json.dumps(said.replaces),
        "times_noted": said.times_noted,
        "dated_by_owner": said.dated_by_owner,
        "meaning": MEANING.dump_json(said.meaning, exclude_defaults=True).decode(),
    }
