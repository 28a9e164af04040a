"""Selects what may be told unasked: entries that are current and not private, and their like."""

from collections.abc import Collection, Sequence
from datetime import date

from sqlalchemy import ColumnElement, Select, func, select

from teddy.contracts.ambient import Source
from teddy.contracts.memory import By, Entry
from teddy.contracts.statements import Relation
from teddy.db.database import Transaction
from teddy.memory import entry_queries
from teddy.memory.rules import portrait
from teddy.memory.tables import lore, statements
from teddy.profiles.profiles import Profile

_OF_EACH_KIND = 12
"""More of one attribute would not fit beside the others."""


def among(profile: Profile, entries: Sequence[Entry]) -> list[Entry]:
    private = profile.settings.memory.private_topics
    return [e for e in entries if e.state == "current" and not (e.private or e.topic in private)]


def for_the_portrait(tx: Transaction, profile: Profile, today: date) -> list[Entry]:
    """The pinned ones, what is coming up, and the weightiest of each kind."""
    is_the_owners = lore.c.relation == Relation.OWNER
    weight = (is_the_owners, lore.c.times_noted > 1, lore.c.last_at, lore.c.id)
    rank = func.row_number().over(
        partition_by=(lore.c.topic, lore.c.attribute, lore.c.kind),
        order_by=[each.desc() for each in weight],
    )
    own = (lore.c.profile_id == profile.id, entry_queries.CURRENT, ~_is_private(profile))
    ranked = select(lore.c.id, lore.c.pinned, rank.label("rank")).where(*own).subquery()
    ids = tx.scalars(select(ranked.c.id).where((ranked.c.rank <= _OF_EACH_KIND) | ranked.c.pinned))
    coming = entry_queries.events(tx, [profile.id], today, today + portrait.AHEAD)[profile.id]
    listed = [*entry_queries.get(tx, profile.id, ids), *among(profile, coming)[:_OF_EACH_KIND]]
    return discreet(tx, profile, list({each.id: each for each in listed}.values()))


def to_the_chat_reader(profile: Profile) -> Select[int]:
    """The ids of the entries that it may see, and so replace. None is the owner's own."""
    own = select(lore.c.id).where(lore.c.profile_id == profile.id, entry_queries.CURRENT)
    return own.where(lore.c.held_at.is_(None), ~_is_private(profile))


def discreet(tx: Transaction, profile: Profile, entries: Sequence[Entry]) -> list[Entry]:
    """An entry may carry the words before it, and loses them here if they are private."""
    own = select(lore.c.text).where(lore.c.profile_id == profile.id, _is_private(profile))
    private = [t.rstrip(".!") for t in tx.scalars(own)] if any(e.asked for e in entries) else []
    return [
        each.model_copy(update={"asked": None})
        if each.asked and any(text in each.asked for text in private)
        else each
        for each in entries
    ]


def exchanges(
    tx: Transaction, profile: Profile, found: Collection[Source], *, outdated_too: bool = False
) -> list[Source]:
    """Without those in which something private was said, or something that no longer holds."""
    unfit = _is_private(profile) if outdated_too else _is_private(profile) | ~entry_queries.CURRENT
    if not (times := [each.completed_at for each in found]):
        return []
    # A model's note is dated by the last of the sources that it cites.
    citing_several = (statements.c.first_at < statements.c.said_at) & (statements.c.by == By.MODEL)
    then = statements.c.said_at.in_(times) | (citing_several & (statements.c.said_at > min(times)))
    citing = select(statements.c.source_ids).join(lore).where(statements.c.profile_id == profile.id)
    lists = tx.scalars(citing.where(then, unfit))
    return [each for each in found if not any(f'"{each.id}"' in cited for cited in lists)]


def _is_private(profile: Profile) -> ColumnElement[bool]:
    return lore.c.private | lore.c.topic.in_(profile.settings.memory.private_topics)
