"""One profile's stored statements, found by their words and read only when they are needed."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Self

from pydantic import TypeAdapter
from sqlalchemy import select

from teddy.contracts.memory import By
from teddy.conversations import sources
from teddy.db.database import Transaction
from teddy.db.rows import AnyRow, by_profile
from teddy.memory.rules import meaning, superseding
from teddy.memory.rules.filing import Said
from teddy.memory.rules.meaning import Meaning
from teddy.memory.tables import statements
from teddy.profiles.profiles import Profile

MEANING = TypeAdapter(Meaning)

_IDS_AT_ONCE = 5_000
_LISTED = select(*statements.c["profile_id", "id", "entry_id", "found_by"])


class Statements:
    """Changes are kept in memory until `file` stores them. The profile is locked."""

    def __init__(self, tx: Transaction, profile: Profile, listed: Iterable[AnyRow]) -> None:
        self._tx, self._profile = tx, profile
        self._loaded: dict[int, Said] = {}
        self._ids: dict[Said, int] = {}
        """One that is not yet stored has a negative id."""
        self._entries: dict[int, int] = {}
        self._of_entry: defaultdict[int, set[int]] = defaultdict(set)
        self._by_key: defaultdict[str, list[int]] = defaultdict(list)
        self._unread: list[int] = []
        self._reread: list[Said] = []
        for _, id, entry_id, keys in listed:
            self._place(id, entry_id)
            self._index(id, (keys or "").split())
            if keys is None:
                self._unread.append(id)

    @classmethod
    def of(cls, tx: Transaction, profiles: Sequence[Profile]) -> dict[int, Self]:
        listed = by_profile(tx, _LISTED, [profile.id for profile in profiles])
        return {profile.id: cls(tx, profile, listed[profile.id]) for profile in profiles}

    def are_unrelated(self, new: Sequence[Said]) -> bool:
        """Whether these bear neither on one another nor on any that is stored."""
        keys = [key for said in new for key in _keys(said)]
        if self._unread or any(said.replaces for said in new):
            return False
        return len(keys) == len(set(keys)) and self._by_key.keys().isdisjoint(keys)

    def entry_id(self, said: Said) -> int | None:
        return self._entries.get(self._ids[said])

    def of_entry(self, entry_id: int) -> list[Said]:
        """In the order in which they were stored."""
        return self._get(sorted(self._of_entry[entry_id], key=lambda id: (id < 0, abs(id))))

    def sharing_a_key(self, said: Said, entry_id: int | None = None) -> list[Said]:
        """With an entry's id, also those of which a model says that they replace it."""
        keys = (*superseding.keys(said.meaning), f"#{entry_id}")
        return self._get({id for key in keys for id in self._by_key.get(key, ())})

    def add(self, said: Said, entry_id: int | None = None) -> None:
        id = -len(self._ids) - 1
        self._loaded[id], self._ids[said] = said, id
        self._index(id, _keys(said))
        if entry_id is not None:
            self._place(id, entry_id)

    def read_anew(self) -> list[Said]:
        """Works out the meanings that a migration or a change of zone has left open."""
        unread, self._unread = self._unread, []
        found = self._get(unread)
        for id, said in zip(unread, found, strict=True):
            self._index(id, _keys(said))
        self._reread = found
        return found

    def file(self, places: Mapping[Said, int]) -> None:
        """Puts each statement under its entry."""
        new, moved = [], {}
        for said, entry_id in places.items():
            id = self._ids[said]
            if id < 0:
                new.append(row_of(said, self._profile.id, entry_id))
            elif self._entries[id] != entry_id:
                moved[id] = {"entry_id": entry_id}
            self._place(id, entry_id)
        self._tx.insert_all(statements, new)
        self._tx.update_all(statements, moved)
        self._tx.update_all(statements, {self._ids[said]: _row(said) for said in self._reread})

    def _place(self, id: int, entry_id: int) -> None:
        if id in self._entries:
            self._of_entry[self._entries[id]].remove(id)
        self._entries[id] = entry_id
        self._of_entry[entry_id].add(id)

    def _index(self, id: int, keys: Iterable[str]) -> None:
        for key in keys:
            self._by_key[key].append(id)

    def _get(self, ids: Collection[int]) -> list[Said]:
        missing = [id for id in ids if id not in self._loaded]
        for start in range(0, len(missing), _IDS_AT_ONCE):
            some = statements.c.id.in_(missing[start : start + _IDS_AT_ONCE])
            for row in self._tx.execute(select(statements).where(some)).all():
                said = self._said(row)
                self._loaded[row.id], self._ids[said] = said, row.id
        return [self._loaded[id] for id in ids]

    def _said(self, row: AnyRow) -> Said:
        cited, said_at = tuple(json.loads(row.source_ids)), row.said_at
        if row.meaning:
            meant = MEANING.validate_json(row.meaning)
        else:
            if row.times_noted:  # It was dated when it was noted, which may be long after.
                kept = sources.get(self._tx, cited).values()
                said_at = max((each.source.completed_at for each in kept), default=said_at)
            local = said_at.astimezone(self._profile.settings.zone)
            meant = meaning.of(row.text, local, quoted=row.by != By.MODEL)
        return Said(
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


def row_of(said: Said, profile_id: int, entry_id: int) -> dict[str, Any]:
    return _row(said) | {"profile_id": profile_id, "entry_id": entry_id}


def _keys(said: Said) -> list[str]:
    return [*sorted(superseding.keys(said.meaning)), *(f"#{id}" for id in said.replaces)]


def _row(said: Said) -> dict[str, Any]:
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
        "found_by": " ".join(_keys(said)),
    }
