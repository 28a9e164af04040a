"""The field book in an export, and what an import takes of it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from sqlalchemy import select

from teddy.contracts.memory import By, ExportedEntry, State, Wording
from teddy.contracts.statements import Fields, Link
from teddy.conversations import tombstones
from teddy.conversations.tables import sources
from teddy.db.database import Transaction
from teddy.language import secrets, timing
from teddy.memory import entry_queries, erasure, statement_store
from teddy.memory.index import indexing
from teddy.memory.rules.grouping import in_order
from teddy.memory.rules.owner_dates import dates_of
from teddy.memory.rules.statement import Statement
from teddy.memory.tables import lore as entries
from teddy.memory.tables import statements
from teddy.memory.update_entries import settle, worded
from teddy.profiles.profiles import Profile

_OWNERS_TIMES = ("held_at", "superseded_at", "dismissed_at")


def exported(tx: Transaction, profile_id: int) -> list[ExportedEntry]:
    wordings: defaultdict[int, dict[tuple[str, str], Wording]] = defaultdict(dict)
    own = select(statements).filter_by(profile_id=profile_id).order_by(statements.c.said_at)
    for row in tx.execute(own):
        wording = Wording(text=row.text, by=row.by, at=row.said_at, asked=row.asked)
        wordings[row.entry_id][row.text, row.by] = wording
    shown = select(sources.c.id).where(sources.c.profile_id == profile_id, ~sources.c.hidden)
    kept = set(map(str, tx.scalars(shown)))
    rows = tx.execute(select(entries).filter_by(profile_id=profile_id).order_by(entries.c.id))
    return [
        ExportedEntry(
            **dict(entry := entry_queries.entry(row)),
            **{name: getattr(row, name) for name in _OWNERS_TIMES},
            wordings=list(wordings[row.id].values()),
            in_conversations=not kept.isdisjoint(entry.source_ids),
        )
        for row in rows
    ]


def take(tx: Transaction, profile: Profile, came: Sequence[ExportedEntry]) -> int:
    """Adds those that reading the conversations would not give, and says how many were new."""
    gone = tombstones.spans(tx, profile.id, [erasure.ENTRIES])[erasure.ENTRIES]
    forgotten_until, added = profile.forgotten_by(tx.now()), 0
    read_again = _given_by_reading(came)
    for entry in came:
        is_erased = tombstones.covers(gone, entry.first_at, *(each.at for each in entry.wordings))
        is_wanted = entry.last_at > forgotten_until and not is_erased
        if is_wanted and entry.id not in read_again and not _is_known(tx, profile, entry):
            _add(tx, profile, entry)
            added += 1
    return added


def _given_by_reading(came: Sequence[ExportedEntry]) -> set[int]:
    """The untouched quotes. One that is superseded needs its replacement to be read too."""
    quotes = {
        each.id: each
        for each in came
        if each.in_conversations and each.by is By.QUOTE
        if not (
            each.pinned or each.private or each.filed_by_owner or each.held_at or each.dismissed_at
        )
    }
    return {
        id
        for id, each in quotes.items()
        if each.state is not State.SUPERSEDED or each.replaced_by in quotes
    }


def _is_known(tx: Transaction, profile: Profile, entry: ExportedEntry) -> bool:
    """By its time, and any of its wordings, since it may have been corrected after the export."""
    texts = [secrets.mask(text) for text in (entry.text, *(each.text for each in entry.wordings))]
    same = (entries.c.profile_id == profile.id, entries.c.last_at >= entry.last_at)
    found = select(statements.c.id).join(entries).where(*same, statements.c.text.in_(texts))
    return bool(tx.scalars(found.limit(1)))


def _add(tx: Transaction, profile: Profile, entry: ExportedEntry) -> None:
    """Its earlier wordings come too, so that reading them again makes no second entry."""
    zone, text, last_at = profile.settings.zone, secrets.mask(entry.text), entry.last_at
    first_at, asked = min(entry.first_at, last_at), entry.asked and secrets.mask(entry.asked)
    dates = timing.given(dates_of(entry), text).model_copy(update={"expires_on": entry.expires_on})
    fields = Fields(
        **entry.model_dump(include={"topic", "attribute", "about", "sort", "event_name"})
    )
    given = fields if "topic" in entry.model_fields_set else None
    members = [Statement(text, entry.by, (), first_at, last_at, zone, asked, given, dates)]
    for each in entry.wordings:
        if (earlier := secrets.mask(each.text)) != text:
            asked = each.asked and secrets.mask(each.asked)
            members.append(Statement(earlier, each.by, (), each.at, each.at, zone, asked))
    row = worded(members[0]) | {
        "profile_id": profile.id,
        "source_ids": "[]",
        "first_at": first_at,
        "held_at": entry.held_at or (last_at if entry.by is By.OWNER else None),
        "superseded_at": entry.superseded_at or last_at
        if entry.state is State.SUPERSEDED
        else None,
        "dismissed_at": entry.dismissed_at or last_at if entry.state is State.DISMISSED else None,
        **entry.model_dump(
            include={"last_at", "times_noted", "state", "pinned", "private", "filed_by_owner"}
        ),
    }
    (entry_id,) = tx.scalars(entries.insert().returning(entries.c.id), row)
    indexing.note_entries(tx, {entry_id: profile.id})
    statement_store.store(tx, [(profile, replace(each, entry_id=entry_id)) for each in members])
    stored = pairwise(in_order(statement_store.of_entry(tx, profile, entry_id)))
    statement_store.link(
        tx, profile.id, [(a.id, b.id, Link.SAME) for a, b in stored], learned=False
    )
    settle(tx, profile, [entry_id])
