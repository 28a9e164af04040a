"""Brings a profile's entries into line with its statements, as far as a change reaches."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import delete, select, update

from teddy.contracts.memory import By, Kind, State
from teddy.db.database import Insert, Transaction
from teddy.db.rows import AnyRow
from teddy.language.dates import When
from teddy.language.digests import gist_digest
from teddy.language.sameness import same
from teddy.language.superseding import supersedes
from teddy.memory.index import indexing
from teddy.memory.rules import grouping
from teddy.memory.rules.grouping import Group, Moment, Statement
from teddy.memory.statement_store import Statements, store
from teddy.memory.tables import lore, statements
from teddy.profiles.profiles import Profile


@dataclass(frozen=True, slots=True)
class Changes:
    added: int = 0
    superseded: int = 0


class EntryUpdater:
    """Serves one call of `settle`. The profile is locked."""

    def __init__(self, tx: Transaction, profile: Profile) -> None:
        self._tx, self._profile = tx, profile
        self.statements = Statements(tx, profile)
        self._reread = self.statements.read_anew()
        self._rows: dict[int, AnyRow] = {}

    def settle(self, changed: Iterable[Statement]) -> Changes:
        """Files these statements, and all those that they bear on."""
        reached = self._reach([*changed, *self._reread])
        entry_ids = {id for said in reached if (id := self.statements.entry_id(said))}
        self._load(entry_ids)
        fixed = [group for id in sorted(entry_ids) if (group := self._fixed(id))]
        kept = {said for group in fixed for said in group.members}
        groups = grouping.groups(reached - kept, fixed, self._outdated)

        added = self._store(groups, entry_ids)
        return Changes(added, self._supersede(groups, entry_ids))

    def shown(self, entry_id: int) -> Statement:
        """The statement whose words the entry has."""
        self._load([entry_id])
        row, members = self._rows[entry_id], self.statements.of_entry(entry_id)
        wording = [said for said in members if (said.text, said.by) == (row.text, row.by)]
        return wording[-1] if row.by == By.OWNER else min(wording, key=lambda said: said.place)

    def _reach(self, changed: Sequence[Statement]) -> set[Statement]:
        """These, what they supersede, and whatever is the same as any of that or in its entry."""
        waiting = [*changed, *(old for said in changed for old in self._superseded_by(said))]
        reached: set[Statement] = set()
        entries, gists = set(), set()
        while waiting:
            reached.add(said := waiting.pop())
            if (entry_id := self.statements.entry_id(said)) and entry_id not in entries:
                entries.add(entry_id)
                waiting += self.statements.of_entry(entry_id)
            if (gist := said.meaning.gist) not in gists:
                gists.add(gist)
                others = self.statements.sharing_a_key(said)
                waiting += (other for other in others if same(gist, other.meaning.gist))
        return reached

    def _superseded_by(self, new: Statement) -> Iterator[Statement]:
        for old in self.statements.sharing_a_key(new):
            if old.moment < new.moment and supersedes(new.meaning, old.meaning):
                yield old
        for entry_id in new.replaces:
            yield from self.statements.of_entry(entry_id)

    def _outdated(self, old: Statement, after: Moment, before: Moment) -> bool:
        return any(
            after < new.moment < before and supersedes(new.meaning, old.meaning)
            for new in self.statements.sharing_a_key(old)
        )

    def _fixed(self, entry_id: int) -> Group | None:
        """An entry keeps its id and words if the owner has touched it, or it predates 0007."""
        row, members = self._rows[entry_id], self.statements.of_entry(entry_id)
        if row.held_at or row.dismissed_at:
            closed_at = row.dismissed_at or row.superseded_at
            return Group(self.shown(entry_id), members, entry_id, closed_at=closed_at)
        old = next((said for said in members if said.times_noted), None)
        return Group(old, [old], entry_id) if old else None

    def _store(self, groups: Sequence[Group], entry_ids: set[int]) -> int:
        """A group takes the oldest id that one of its statements had. Says how many are new."""
        spare = entry_ids - {group.entry_id for group in groups}
        added, reworded = 0, []
        for group in groups:
            had = {id for said in group.members if (id := self.statements.entry_id(said))}
            values = _values(group) | {"pinned": any(self._rows[id].pinned for id in had)}
            group.entry_id = group.entry_id or min(had & spare, default=None)
            if group.entry_id is None:
                insert = lore.insert().returning(lore.c.id)
                (group.entry_id,) = self._tx.scalars(
                    insert, values | {"profile_id": self._profile.id}
                )
                added += 1
                reworded.append(group.entry_id)
                continue
            spare.discard(group.entry_id)
            row = self._rows[group.entry_id]
            if row.held_at or row.dismissed_at:  # Only a new zone moves its date.
                values = dated(group.shown.meaning.when) | {"pinned": values["pinned"]}
            self._change(row, values)
            if values.get("text", row.text) != row.text:
                reworded.append(row.id)
        self.statements.file({said: g.entry_id or 0 for g in groups for said in g.members})
        if spare:
            self._tx.execute(delete(lore).where(lore.c.id.in_(spare)))
        indexing.note_entries(self._tx, dict.fromkeys(reworded, self._profile.id))
        return added

    def _supersede(self, groups: Sequence[Group], entry_ids: set[int]) -> int:
        """Judges these groups' entries, and those that they had replaced. Says how many ended."""
        replaced = select(lore.c.id).where(
            lore.c.profile_id == self._profile.id, lore.c.replaced_by.in_(entry_ids)
        )
        shown = {group.entry_id or 0: group.shown for group in groups}
        judged = {*shown, *(self._tx.scalars(replaced) if entry_ids else ())}
        self._rows.clear()
        self._load(judged)
        ended = 0
        for entry_id in sorted(judged):
            if (row := self._rows[entry_id]).dismissed_at:
                continue
            new = self._replacement(row, shown.get(entry_id) or self.shown(entry_id))
            # Deleting "The wedding is off" must not put the wedding back on.
            orphaned = (
                row.superseded_at and not row.replaced_by and row.superseded_at >= row.last_at
            )
            if new or not orphaned:
                state = {
                    "state": State.SUPERSEDED if new else State.CURRENT,
                    "replaced_by": new and self.statements.entry_id(new),
                    "superseded_at": new and new.said_at,
                }
                self._change(row, state)
                ended += bool(new) and row.state == State.CURRENT
        return ended

    def _replacement(self, row: AnyRow, old: Statement) -> Statement | None:
        """The first statement, of those said since the entry last was, that ends it."""
        said_again = (said.moment for said in self.statements.of_entry(row.id))
        since = (row.last_at, 0) if row.held_at else max(said_again)
        protected = row.held_at and row.state == State.CURRENT
        others = self.statements.sharing_a_key(old, row.id)
        if row.replaced_by:  # It may no longer be among the nearest.
            others += self.statements.of_entry(row.replaced_by)
        later = (
            new
            for new in sorted(
                (each for each in others if each.moment > since), key=lambda said: said.place
            )
            if self.statements.entry_id(new) != row.id
            if not protected or (new.by is By.OWNER and new.said_at > row.held_at)
            if row.id in new.replaces or supersedes(new.meaning, old.meaning)
        )
        return next((new for new in later if self._counts(new, row)), None)

    def _counts(self, said: Statement, old: AnyRow) -> bool:
        """A corrected wording supersedes nothing, and a dismissed one nothing more."""
        entry_id = self.statements.entry_id(said) or 0
        self._load([entry_id])
        if self._rows[entry_id].dismissed_at:
            return bool(old.replaced_by == entry_id)
        if self._rows[entry_id].by != By.OWNER:
            return True
        return same(said.meaning.gist, self.shown(entry_id).meaning.gist)

    def _load(self, entry_ids: Collection[int]) -> None:
        if missing := [id for id in entry_ids if id not in self._rows]:
            rows = self._tx.execute(select(lore).where(lore.c.id.in_(missing)))
            self._rows |= {row.id: row for row in rows}

    def _change(self, row: AnyRow, values: dict[str, Any]) -> None:
        if any(getattr(row, name) != value for name, value in values.items()):
            self._tx.update_all(lore, {row.id: values})


def open_entries(tx: Transaction, unrelated: Sequence[tuple[Profile, Statement]]) -> None:
    """An entry for each statement that bears on no other. Any number of profiles take one write."""
    rows = [_values(Group(said, [said])) | {"profile_id": each.id} for each, said in unrelated]
    ids = {(row.profile_id, row.text): row.id for row in tx.insert_all(lore, rows, _with_ids)}
    store(tx, [(each, said, ids[each.id, said.text]) for each, said in unrelated])
    indexing.note_entries(tx, {id: profile_id for (profile_id, _), id in ids.items()})


def _with_ids(insert: Insert) -> Any:
    return insert.returning(lore.c.id, lore.c.profile_id, lore.c.text)


def date_again(tx: Transaction, old: Profile, new: Profile) -> None:
    """Most people import their history first, and set their time zone afterwards."""
    if old.settings.zone != new.settings.zone:
        events = select(lore.c.id).filter_by(profile_id=new.id, kind=Kind.EVENT)
        theirs = (statements.c.entry_id.in_(events), ~statements.c.dated_by_owner)
        if tx.execute(update(statements).where(*theirs).values(meaning=None)).rowcount:
            EntryUpdater(tx, new).settle([])


def dated(when: When | None) -> dict[str, Any]:
    return {"kind": Kind.EVENT if when else Kind.FACT, **asdict(when or When())}


def worded(said: Statement) -> dict[str, Any]:
    words = {"text": said.text, "gist": gist_digest(said.text), "by": said.by}
    return words | dated(said.meaning.when)


def _values(group: Group) -> dict[str, Any]:
    return worded(group.shown) | {
        "source_ids": json.dumps(group.source_ids),
        "first_at": min(said.first_at for said in group.members),
        "last_at": max(said.said_at for said in group.members),
        "times_noted": group.times_noted,
    }
