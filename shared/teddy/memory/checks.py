"""Whether the field book agrees with itself, and with the statements that it is made of."""

from collections.abc import Iterator

from sqlalchemy import Text, cast, exists, or_

from teddy.contracts.findings import Finding, Problem
from teddy.contracts.memory import By, Kind, State
from teddy.conversations.tables import sources
from teddy.db.database import Transaction
from teddy.db.rows import wherever
from teddy.memory.tables import lore, statements


def findings(tx: Transaction) -> Iterator[Finding]:
    superseded = lore.c.state == State.SUPERSEDED
    invalid = or_(
        lore.c.kind.not_in(list(Kind)),
        lore.c.state.not_in(list(State)),
        lore.c.by.not_in(list(By)),
        lore.c.first_at > lore.c.last_at,
        lore.c.until < lore.c.on,
        lore.c.on.is_(None) & (lore.c.until.is_not(None) | lore.c.yearly),
        lore.c.on.is_not(None) & (lore.c.kind == Kind.FACT),
        (lore.c.state == State.DISMISSED) != lore.c.dismissed_at.is_not(None),
        superseded != lore.c.superseded_at.is_not(None),
        (lore.c.by == By.OWNER) & lore.c.held_at.is_(None),
    )
    yield from wherever(tx, Problem.ENTRY_INVALID, lore, invalid)

    other = lore.alias()
    replacer = exists().where(
        other.c.id == lore.c.replaced_by,
        other.c.profile_id == lore.c.profile_id,
        other.c.id != lore.c.id,
    )
    broken = lore.c.replaced_by.is_not(None) & ~(superseded & replacer)
    yield from wherever(tx, Problem.REPLACEMENT_BROKEN, lore, broken)

    said = exists().where(
        statements.c.entry_id == lore.c.id,
        statements.c.profile_id == lore.c.profile_id,
        statements.c.text == lore.c.text,
        statements.c.by == lore.c.by,
    )
    yield from wherever(tx, Problem.ENTRY_UNSAID, lore, ~said)

    own = statements.c.entry_id == lore.c.id
    edited = exists().where(own, statements.c.by == By.OWNER)
    yield from wherever(tx, Problem.EDIT_LOST, lore, edited, lore.c.by != By.OWNER)

    shown = exists().where(
        own,
        sources.c.profile_id == lore.c.profile_id,
        sources.c.completed_at == statements.c.said_at,
        statements.c.source_ids.contains('"' + cast(sources.c.id, Text) + '"'),
        ~sources.c.hidden,
    )
    asked_to_forget = lore.c.forget_source_id.is_not(None)
    yield from wherever(tx, Problem.FORGOTTEN_SHOWN, lore, asked_to_forget, shown)
