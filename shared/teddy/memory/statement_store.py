"""Storing and loading statements, and the links between them."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, select, update

from teddy.contracts.memory import By
from teddy.contracts.statements import Fields, Link, Timing
from teddy.db.database import Insert, Transaction
from teddy.db.rows import AnyRow
from teddy.db.sets import split
from teddy.memory.index import indexing
from teddy.memory.rules.grouping import REPEATING
from teddy.memory.rules.statement import Statement
from teddy.memory.tables import links, lore, statements
from teddy.profiles.profiles import Profile

NewLink = tuple[int, int, Link]
"""The ids of the earlier and the later statement, and what the later does."""

_AT_ONCE = 5_000
_COLUMNS = [column for column in statements.c if column.name != "vector"]


class Loaded:
    """Some of a profile's entries, each with all its statements and their links."""

    def __init__(self, tx: Transaction, profile: Profile) -> None:
        self._tx, self._profile = tx, profile
        self._by_id: dict[int, Statement] = {}
        self.entries: dict[int, list[Statement]] = {}
        self.links: defaultdict[Statement, dict[Statement, Link]] = defaultdict(dict)
        self.affected: set[int] = set()
        """The entries that these have links to."""

    def reach(self, entry_ids: Iterable[int]) -> None:
        """Loads these entries, and whichever may say the same."""
        waiting = set(entry_ids)
        while waiting := waiting - self.entries.keys():
            own = self._load(statements.c.entry_id, waiting)
            self.entries |= {id: [] for id in waiting}
            for each in own:
                self.entries[each.entry_id].append(each)
            alike = self._load(statements.c.gist, {each.gist for each in own})
            waiting = {each.entry_id for each in (*alike, *self._link(own))}

    def _link(self, own: Sequence[Statement]) -> list[Statement]:
        """Gives those that repeat one of these, or that one of these repeats."""
        rows = [
            row
            for some in split([each.id for each in own], _AT_ONCE)
            for end in (links.c.earlier_id, links.c.later_id)
            for row in self._tx.execute(select(links).where(self._tx.among(end, some)))
        ]
        ends = {id for row in rows for id in (row.earlier_id, row.later_id)}
        self._load(statements.c.id, ends - self._by_id.keys())
        repeats = []
        for row in rows:
            earlier, later = self._by_id[row.earlier_id], self._by_id[row.later_id]
            self.links[earlier][later] = Link(row.kind)
            self.affected.add(earlier.entry_id)
            repeats += [earlier, later] if row.kind in REPEATING else []
        return repeats

    def _load(self, column: ColumnElement[Any], values: Collection[Any]) -> list[Statement]:
        return [
            self._by_id.setdefault(each.id, each)
            for some in split(list(values), _AT_ONCE)
            for each in load(self._tx, self._profile, self._tx.among(column, some))
        ]


def load(tx: Transaction, profile: Profile, *where: ColumnElement[bool]) -> list[Statement]:
    """In the order in which they were stored."""
    query = select(*_COLUMNS).where(statements.c.profile_id == profile.id, *where)
    return sorted((_of(row, profile) for row in tx.execute(query)), key=lambda each: each.id)


def of_entry(tx: Transaction, profile: Profile, entry_id: int) -> list[Statement]:
    return load(tx, profile, statements.c.entry_id == entry_id)


def store(tx: Transaction, new: Sequence[tuple[Profile, Statement]]) -> None:
    """Each has its entry's id, and gets its own."""
    rows = [row_of(each) | {"profile_id": profile.id} for profile, each in new]
    for (_, each), id in zip(new, tx.add_all(statements, rows), strict=True):
        each.id = id


def link(tx: Transaction, profile_id: int, new: Iterable[NewLink], *, learned: bool) -> None:
    """A link that is there already stands."""
    same = {"profile_id": profile_id, "learned": learned}
    rows = {(a, b): {"earlier_id": a, "later_id": b, "kind": kind, **same} for a, b, kind in new}
    tx.insert_all(links, list(rows.values()), _unless_there)


def drop_asked(tx: Transaction, profile: Profile, texts: Iterable[str]) -> None:
    """A statement may carry words of the exchange before it, which must go when these texts do."""
    gone = " ".join(" ".join(texts).split())
    for each in load(tx, profile, statements.c.asked.is_not(None)) if gone else ():
        if " ".join((each.asked or "").lstrip("…").split()) in gone:
            tx.update_all(
                statements, {each.id: row_of(replace(each, asked=None)) | {"vector": None}}
            )
            carrying = update(lore).filter_by(id=each.entry_id, asked=each.asked).values(asked=None)
            if tx.execute(carrying).rowcount:
                indexing.note_entries(tx, {each.entry_id: profile.id})


def row_of(statement: Statement) -> dict[str, Any]:
    fields, dates = statement.fields, statement.set_dates
    return {
        "entry_id": statement.entry_id,
        "text": statement.text,
        "asked": statement.asked,
        "gist": statement.gist,
        "by": statement.by,
        "source_ids": json.dumps(statement.source_ids),
        "first_at": statement.first_at,
        "said_at": statement.said_at,
        "times_noted": statement.times_noted,
        "fields": fields and fields.model_dump_json(exclude_defaults=True),
        "set_dates": dates and dates.model_dump_json(exclude_defaults=True),
    }


def _of(row: AnyRow, profile: Profile) -> Statement:
    return Statement(
        row.text,
        By(row.by),
        tuple(json.loads(row.source_ids)),
        row.first_at,
        row.said_at,
        profile.settings.zone,
        row.asked,
        row.fields and Fields.model_validate_json(row.fields),
        row.set_dates and Timing.model_validate_json(row.set_dates),
        row.times_noted,
        row.id,
        row.entry_id,
    )


def _unless_there(insert: Insert) -> Insert:
    return insert.on_conflict_do_nothing()
