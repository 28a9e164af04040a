"""Reading the field book. `add_statements` is the one way into it."""

import json
from collections import defaultdict
from collections.abc import Collection
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, func, select, text

from teddy.contracts.memory import Entry, State
from teddy.contracts.statements import About
from teddy.db.database import Transaction
from teddy.language.dates import When, next_occurrence
from teddy.memory.tables import lore

_FIELDS = [name for name in Entry.model_fields if name != "about"]
ENTRIES = select(*lore.c[*_FIELDS, "relation", "name"])
CURRENT = lore.c.state == State.CURRENT

# Word for word as in the partial indexes, or SQLite does not use them.
_CURRENT_EVENT = text("kind = 'event' AND state = 'current'")
_MOST_QUESTIONS = 8
_LATEST_FIRST = (lore.c.last_at.desc(), lore.c.id.desc())


def entry(row: Row[*tuple[Any, ...]]) -> Entry:
    """From a row that has the columns of `ENTRIES`."""
    fields = {name: row._mapping[name] for name in _FIELDS}
    fields |= {"source_ids": json.loads(row.source_ids)}
    return Entry(**fields, about=About(relation=row.relation, name=row.name))


def get(tx: Transaction, profile_id: int, ids: Collection[int]) -> list[Entry]:
    """In the order of `ids`, without those that are not this profile's."""
    storable = [id for id in ids if id.bit_length() < 63]
    found = {each.id: each for each in _of(tx, profile_id, ENTRIES.where(lore.c.id.in_(storable)))}
    return [found[id] for id in ids if id in found]


def events(
    tx: Transaction, profile_ids: Collection[int], first_day: date, last_day: date
) -> defaultdict[int, list[Entry]]:
    """Each profile's current events that touch these days, soonest first.

    A yearly one keeps the date of one of its turns; `dates.next_occurrence` gives the others.
    """
    touches = (lore.c.on <= last_day) & (func.coalesce(lore.c.until, lore.c.on) >= first_day)
    query = ENTRIES.add_columns(lore.c.profile_id).where(
        lore.c.profile_id.in_(profile_ids), _CURRENT_EVENT, lore.c.yearly | touches
    )
    turns = [
        (day, row.id, row)
        for row in tx.execute(query)
        if (day := next_occurrence(When(row.on, row.until, row.yearly), first_day))
        and day <= last_day
    ]
    found: defaultdict[int, list[Entry]] = defaultdict(list)
    for _, _, row in sorted(turns):
        found[row.profile_id].append(entry(row))
    return found


def page(
    tx: Transaction,
    profile_id: int,
    states: Collection[State],
    limit: int | None,
    before: int | None,
    *where: ColumnElement[bool],
) -> list[Entry]:
    """The last to be noted first."""
    query = ENTRIES.where(lore.c.state.in_(states), *where)
    if before is not None:
        query = query.where(lore.c.id < before)
    return _of(tx, profile_id, query.order_by(lore.c.id.desc()).limit(limit))


def as_said(
    tx: Transaction,
    profile_id: int,
    states: Collection[State],
    limit: int,
    skipped: int,
    also: int | None,
    *where: ColumnElement[bool],
) -> list[Entry]:
    """The pinned ones, and then the last to be said first."""
    listed = lore.c.state.in_(states) | (lore.c.id == also)
    query = ENTRIES.where(listed, *where).order_by(lore.c.pinned.desc(), *_LATEST_FIRST)
    return _of(tx, profile_id, query.limit(limit).offset(skipped))


def replaced_by(tx: Transaction, profile_id: int, ids: Collection[int]) -> list[Entry]:
    """The entries that these have replaced, latest first."""
    return _of(tx, profile_id, ENTRIES.where(lore.c.replaced_by.in_(ids)).order_by(*_LATEST_FIRST))


def forgotten(tx: Transaction, profile_id: int) -> list[Entry]:
    """By request, and each request after what it dismissed."""
    asked = ENTRIES.where(lore.c.forget_source_id.is_not(None))
    return _of(tx, profile_id, asked.order_by(lore.c.forget_source_id, lore.c.last_at))


def questioned(tx: Transaction, profile_id: int) -> list[Entry]:
    asked = ENTRIES.where(lore.c.questioned_by.is_not(None), CURRENT)
    return _of(tx, profile_id, asked.order_by(*_LATEST_FIRST).limit(_MOST_QUESTIONS))


def counts(tx: Transaction, profile_id: int) -> dict[State, int]:
    query = select(lore.c.state, func.count()).filter_by(profile_id=profile_id)
    found = {row[0]: row[1] for row in tx.execute(query.group_by(lore.c.state))}
    return {state: found.get(state, 0) for state in State}


def _of(tx: Transaction, profile_id: int, query: Select[*tuple[Any, ...]]) -> list[Entry]:
    return [entry(row) for row in tx.execute(query.where(lore.c.profile_id == profile_id))]
