"""Fits a new reading of a source to the entries that an earlier one made. The profile is locked."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from sqlalchemy import select

from teddy.contracts.ambient import Source
from teddy.contracts.memory import By, State
from teddy.db.database import Transaction
from teddy.db.rows import AnyRow
from teddy.memory import statement_store, update_entries
from teddy.memory.add_statements import NewStatement, statement_of
from teddy.memory.rules.statement import Statement
from teddy.memory.tables import lore, statements
from teddy.profiles.profiles import Profile


def still_new(
    tx: Transaction,
    profile: Profile,
    read: Sequence[Source],
    found: Sequence[NewStatement],
    telling_nothing: Collection[str],
    now: datetime,
) -> list[NewStatement]:
    """Gives the statements that no earlier quote has.

    An earlier quote takes the new words and fields, and so its entry keeps its id. One that the
    owner has touched stays as it is. A scrap is dismissed, so that the owner can restore it.
    """
    sources: dict[tuple[str, ...], Source] = {(each.id,): each for each in read}
    at_those_times = statements.c.said_at.in_({each.completed_at for each in read})
    quotes = statement_store.load(tx, profile, statements.c.by == By.QUOTE, at_those_times)
    quotes = [each for each in quotes if each.source_ids in sources]
    entries = select(lore).where(lore.c.id.in_({each.entry_id for each in quotes}))
    rows, left = {row.id: row for row in tx.execute(entries)}, list(found)
    for old in quotes:
        source, row = sources[old.source_ids], rows[old.entry_id]
        shared = [new for new in left if _overlap(old, new, source)]
        if row.held_at or row.dismissed_at or row.pinned:
            left = [new for new in left if new not in shared]
        elif shared:
            left.remove(new := max(shared, key=lambda each: _overlap(old, each, source)))
            renewed = replace(statement_of(profile, new), entry_id=old.entry_id)
            tx.update_all(statements, {old.id: statement_store.row_of(renewed) | {"vector": None}})
            if renewed.timing.on != row.on:
                tx.update_all(lore, {row.id: {"found_on": profile.today(now)}})
        elif source.id in telling_nothing and _may_be_a_scrap(row):
            tx.update_all(lore, {row.id: {"state": State.DISMISSED, "dismissed_at": now}})
    update_entries.settle(tx, profile, rows.keys())
    return left


def _may_be_a_scrap(entry: AnyRow) -> bool:
    is_untouched = not (entry.private or entry.filed_by_owner)
    return is_untouched and (entry.times_noted, entry.state) == (1, State.CURRENT)


def _overlap(old: Statement, new: NewStatement, source: Source) -> int:
    """How many of the message's characters both quote."""
    one, other = source.user.find(old.text), source.user.find(new.text)
    if one < 0 or new.sources[0].id != source.id:
        return 0
    return max(0, min(one + len(old.text), other + len(new.text)) - max(one, other))
