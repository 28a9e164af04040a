"""Selects the entries for the field book's first page."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta

from sqlalchemy import ColumnElement, case, func, select

from teddy.contracts.memory import Entry, State
from teddy.contracts.statements import Relation, Topic
from teddy.db.database import Transaction
from teddy.memory import entry_queries
from teddy.memory.rules.portrait import is_coming
from teddy.memory.tables import lore

MOST_EACH, _MOST_PEOPLE, _MOST_CHANGES = 8, 16, 5
_LATELY = timedelta(days=45)

# A name stands for one person, whichever relation each entry was given.
_PERSON = func.coalesce(func.lower(lore.c.name), lore.c.relation)
IS_THE_OWNERS = lore.c.relation == Relation.OWNER


@dataclass
class Section:
    entries: list[Entry] = field(default_factory=list)
    total: int = 0


@dataclass(frozen=True)
class Overview:
    coming: list[Entry]
    changed: list[Entry]
    """Those that have lately replaced another."""
    topics: dict[Topic, Section]
    people: list[Section]

    @property
    def entries(self) -> list[Entry]:
        sections = (*self.topics.values(), *self.people)
        return [*self.coming, *self.changed, *(e for each in sections for e in each.entries)]


def of(tx: Transaction, profile_id: int, today: date, also: int | None) -> Overview:
    """`also` is an entry to show whatever its state."""
    events = entry_queries.events(tx, [profile_id], today, today + timedelta(days=60))[profile_id]
    coming = [each for each in events if is_coming(each, today)][: 2 * MOST_EACH]
    own = (lore.c.profile_id == profile_id, lore.c.id.not_in([each.id for each in coming]))
    group = case((IS_THE_OWNERS, "/" + lore.c.topic), else_=_PERSON)
    order = [each.desc() for each in (lore.c.pinned, lore.c.kind, lore.c.last_at, lore.c.id)]
    ranked = select(
        lore.c.id,
        group.label("group"),
        func.row_number().over(partition_by=group, order_by=order).label("rank"),
        func.count().over(partition_by=group).label("total"),
    ).where(*own, entry_queries.CURRENT | (lore.c.id == also))
    listed = ranked.subquery()
    first = select(listed).where((listed.c.rank <= MOST_EACH) | (listed.c.id == also))
    ids: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
    for row in tx.execute(first.order_by(listed.c.total.desc(), listed.c.group, listed.c.rank)):
        ids[row.group, row.total].append(row.id)
    topics, people = {}, list[Section]()
    for (name, total), some in ids.items():
        if name.startswith("/"):
            topics[name[1:]] = Section(entry_queries.get(tx, profile_id, some), total)
        elif len(people) < _MOST_PEOPLE:
            people.append(Section(entry_queries.get(tx, profile_id, some), total))
    in_order = {topic: topics[topic] for topic in Topic if topic in topics}
    return Overview(coming, _changed(tx, profile_id), in_order, people)


def is_about(who: str) -> ColumnElement[bool]:
    """By relation or by name."""
    return (lore.c.relation == who.lower()) | (func.lower(lore.c.name) == func.lower(who))


def shares_its_person(entry: Entry) -> ColumnElement[bool]:
    return func.lower(entry.about.name or entry.about.relation.value) == _PERSON


def _changed(tx: Transaction, profile_id: int) -> list[Entry]:
    lately = (lore.c.profile_id == profile_id, lore.c.superseded_at > tx.now() - _LATELY)
    ended = select(lore.c.replaced_by).where(*lately, lore.c.replaced_by.is_not(None))
    ids = tx.scalars(ended.order_by(lore.c.superseded_at.desc()).limit(_MOST_CHANGES))
    found = entry_queries.get(tx, profile_id, dict.fromkeys(ids))
    return [each for each in found if each.state is State.CURRENT]
