"""Brings a profile's entries into line with its statements. The profile is locked."""

import json
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from typing import Any

from sqlalchemy import delete, or_, select, update

from teddy.contracts.memory import By, Kind, State
from teddy.contracts.statements import Fields, Link, Sort, Standing
from teddy.conversations import sources
from teddy.db.database import Transaction
from teddy.db.rows import AnyRow
from teddy.db.sets import split
from teddy.language.digests import gist_digest
from teddy.memory import statement_store
from teddy.memory.index import indexing
from teddy.memory.rules import entry_state, grouping
from teddy.memory.rules.grouping import Group
from teddy.memory.rules.statement import Statement
from teddy.memory.statement_store import Loaded
from teddy.memory.tables import lore, statements
from teddy.profiles.profiles import Profile

FILING = ("topic", "attribute", "relation", "name", "filed_by_owner")
_POINTERS = (lore.c.replaced_by, lore.c.questioned_by)


def settle(tx: Transaction, profile: Profile, entry_ids: Collection[int]) -> None:
    """Regroups and judges these entries, and those that they bear on."""
    if entry_ids:
        _Update(tx, profile).run(entry_ids)


class _Update:
    def __init__(self, tx: Transaction, profile: Profile) -> None:
        self._tx, self._profile = tx, profile
        self._book, self._rows = Loaded(tx, profile), dict[int, AnyRow]()

    def run(self, entry_ids: Collection[int]) -> None:
        book = self._book
        book.reach(entry_ids)
        pointing = or_(*(self._tx.among(each, book.entries) for each in _POINTERS))
        book.reach({*book.affected, *self._tx.scalars(select(lore.c.id).where(pointing))})
        self._load(book.entries)
        fixed = [group for id in sorted(book.entries) if (group := self._fixed(id))]
        kept = {each for group in fixed for each in group.members}
        loose = (each for own in book.entries.values() for each in own if each not in kept)
        groups = grouping.groups(loose, fixed, book.links)
        self._store(groups)
        self._rows.clear()
        self._load({each.entry_id for later in book.links.values() for each in later})
        self._load({group.shown.entry_id for group in groups})
        for group in groups:
            self._judge(group)

    def _fixed(self, entry_id: int) -> Group | None:
        """An entry keeps its id and words if the owner touched it, or it predates schema 0007."""
        row, members = self._rows.get(entry_id), self._book.entries[entry_id]
        if row and members and (row.held_at or row.dismissed_at):
            shown = [each for each in members if (each.text, each.by) == (row.text, row.by)]
            closed_at = row.dismissed_at or row.superseded_at
            return Group((shown or members)[-1], list(members), entry_id, closed_at)
        old = next((each for each in members if each.times_noted), None)
        return Group(old, [old], entry_id) if old else None

    def _store(self, groups: Sequence[Group]) -> None:
        """A group takes the oldest id that one of its statements had."""
        spare, heirs = self._rows.keys() - {group.entry_id for group in groups}, {}
        for group in groups:
            had = {each.entry_id for each in group.members}
            group.entry_id = group.entry_id or min(had & spare, default=None)
            spare.discard(group.entry_id or 0)
            entry_id = self._write(group, _owners_choices([self._rows[id] for id in sorted(had)]))
            moved = [each for each in group.members if each.entry_id != entry_id]
            self._tx.update_all(statements, {each.id: {"entry_id": entry_id} for each in moved})
            for each in moved:
                heirs[each.entry_id], each.entry_id = entry_id, entry_id
        for id in spare:
            for pointer in _POINTERS:
                pointing = update(lore).where(pointer == id)
                self._tx.execute(pointing.values({pointer: heirs.get(id)}))
            self._tx.execute(delete(lore).where(lore.c.id == id))

    def _write(self, group: Group, chosen: dict[str, Any]) -> int:
        values = _values(group) | chosen
        if group.entry_id is None:
            (entry_id,) = self._tx.add_all(lore, [values | {"profile_id": self._profile.id}])
            indexing.note_entries(self._tx, {entry_id: self._profile.id})
            return entry_id
        row = self._rows[group.entry_id]
        if row.held_at or row.dismissed_at:
            values = worded(group.shown) | chosen | ({"expires_on": None} if row.held_at else {})
        self._change(row, values)
        if (values["text"], values["asked"]) != (row.text, row.asked):
            indexing.note_entries(self._tx, {row.id: self._profile.id})
        return group.entry_id

    def _judge(self, group: Group) -> None:
        row = self._rows[group.shown.entry_id]
        if row.dismissed_at:
            requests = group.later(self._book.links, Link.FORGETS)
            if any(requests) or entry_state.is_request_to_forget(group.shown):
                self._hide_exchanges(group)
            return
        links, state = self._book.links, dict[str, Any](questioned_by=None)
        verdict = entry_state.judge(group, links, row.held_at, lambda new: self._counts(new, row))
        if request := verdict.forgotten_by:
            self._forget(group, request)
            return
        new, standing = verdict.replaced_by, verdict.standing
        if new and row.held_at and row.state == State.CURRENT:
            is_news = new.said_at > row.held_at
            if not (is_news and new.by is By.OWNER):
                state["questioned_by"] = new.entry_id if is_news else None
                new, standing = None, Standing.ON
        # Deleting "The wedding is off" must not put the wedding back on.
        if (
            not new
            and not row.replaced_by
            and row.superseded_at
            and row.superseded_at >= row.last_at
        ):
            return
        today = entry_state.today_everywhere(self._tx.now())
        otherwise = State.LAPSED if (row.expires_on or date.max) < today else State.CURRENT
        state |= {
            "state": State.SUPERSEDED if new else otherwise,
            "replaced_by": new and new.entry_id,
            "superseded_at": new and new.said_at,
            "standing": standing if row.kind == Kind.EVENT else None,
        }
        self._change(row, state)

    def _forget(self, group: Group, request: Statement) -> None:
        """Its exchanges are hidden and not erased, since the reader may be wrong."""
        forgotten = {
            "state": State.DISMISSED,
            "dismissed_at": request.said_at,
            "forget_source_id": int(request.source_ids[-1]),
            **dict.fromkeys(("replaced_by", "superseded_at", "questioned_by")),
        }
        self._tx.update_all(lore, {group.shown.entry_id: forgotten})
        self._hide_exchanges(group)

    def _hide_exchanges(self, group: Group) -> None:
        cited = {id for each in group.members for id in each.source_ids}
        sources.hide(self._tx, self._profile.id, cited)
        hidden = (f"{each.user} {each.assistant}" for each in sources.whole(self._tx, cited))
        statement_store.drop_asked(self._tx, self._profile, hidden)

    def _counts(self, new: Statement, old: AnyRow) -> bool:
        """A corrected wording supersedes nothing, and a dismissed one nothing more."""
        row = self._rows[new.entry_id]
        if row.dismissed_at:
            return bool(old.replaced_by == row.id)
        return bool(new.text != row.corrected_from or new.text == row.text)

    def _load(self, entry_ids: Iterable[int]) -> None:
        for some in split([id for id in entry_ids if id not in self._rows], 5_000):
            rows = self._tx.execute(select(lore).where(self._tx.among(lore.c.id, some)))
            self._rows |= {row.id: row for row in rows}

    def _change(self, row: AnyRow, values: dict[str, Any]) -> None:
        if any(getattr(row, name) != value for name, value in values.items()):
            self._tx.update_all(lore, {row.id: values})


def open_entries(tx: Transaction, new: Sequence[tuple[Profile, Statement]]) -> None:
    """Stores each statement with an entry of its own. Any number of profiles take one write."""
    rows = [_values(Group(each, [each])) | {"profile_id": profile.id} for profile, each in new]
    rows = [row | {"standing": Standing.ON if row["kind"] is Kind.EVENT else None} for row in rows]
    for (_, each), id in zip(new, tx.add_all(lore, rows), strict=True):
        each.entry_id = id
    statement_store.store(tx, new)
    indexing.note_entries(tx, {each.entry_id: profile.id for profile, each in new})


def date_again(tx: Transaction, old: Profile, new: Profile) -> None:
    """Most people import their history first, and set their time zone afterwards."""
    if old.settings.zone != new.settings.zone:
        events = tx.scalars(select(lore.c.id).filter_by(profile_id=new.id, kind=Kind.EVENT))
        for some in split(events, 500):
            settle(tx, new, some)


def worded(statement: Statement) -> dict[str, Any]:
    """What an entry takes from the statement whose words it has."""
    fields, timing = statement.fields or Fields(), statement.timing
    return {
        "text": statement.text,
        "asked": statement.asked,
        "gist": gist_digest(statement.text),
        "by": statement.by,
        "topic": fields.topic,
        "attribute": fields.attribute,
        **fields.about.model_dump(),
        "kind": Kind.EVENT if timing.is_event else Kind.FACT,
        "sort": (fields.sort or Sort.OTHER) if timing.is_event else None,
        "event_name": fields.event_name if timing.is_event else None,
        **timing.model_dump(exclude={"is_event"}),
    }


def _owners_choices(rows: Sequence[AnyRow]) -> dict[str, Any]:
    """They stand when entries merge, and whatever a reader says."""
    chosen = {name: any(row._mapping[name] for row in rows) for name in ("pinned", "private")}
    filed = [row._mapping for row in rows if row.filed_by_owner]
    return chosen | {name: each[name] for each in filed for name in FILING}


def _values(group: Group) -> dict[str, Any]:
    return worded(group.shown) | {
        "source_ids": json.dumps(group.source_ids),
        "first_at": min(each.first_at for each in group.members),
        "last_at": max(each.said_at for each in group.members),
        "times_noted": group.times_noted,
        "expires_on": entry_state.expiry(group),
    }
