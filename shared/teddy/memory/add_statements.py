"""The one way into the field book, for every reader."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import select

from teddy.contracts.ambient import LORE_LENGTH, Source
from teddy.contracts.memory import By
from teddy.contracts.statements import Fields, Link, Request
from teddy.contracts.values import storable
from teddy.db.database import Transaction
from teddy.language import secrets
from teddy.memory import statement_store, update_entries
from teddy.memory.rules.statement import Statement
from teddy.memory.statement_store import NewLink
from teddy.memory.tables import lore, statements
from teddy.profiles.profiles import Profile


@dataclass(frozen=True, slots=True)
class NewStatement:
    text: str
    sources: Sequence[Source]
    by: By
    asked: str | None = None
    fields: Fields | None = None
    links: Mapping[int, Link] = field(default_factory=dict)
    """By entry, what a model says that it does. Only this profile's earlier ones count."""
    noted_at: datetime | None = None
    """For a note of the agent's own, which has no sources."""


def admit(
    tx: Transaction, proposed: Sequence[tuple[Profile, Sequence[NewStatement]]]
) -> list[Statement]:
    """Gives those that made a new entry. The profiles are locked.

    Only identical words and a model's own links count at once. `link_statements` does the rest.
    """
    made = [
        (profile, statement_of(profile, each), each.links)
        for profile, own in proposed
        for each in own
        if is_fit(each)
    ]
    known = _known(tx, [(profile, each) for profile, each, _ in made])
    new, unsettled = [], []
    for profile, each, links in made:
        tellings = known.setdefault((profile.id, each.gist), set())
        if (telling := (each.by.value, json.dumps(each.source_ids))) not in tellings or links:
            new.append((profile, each))
            if tellings or links or _may_not_be_current(each):
                unsettled.append((profile, each, links))
            tellings.add(telling)
    update_entries.open_entries(tx, new)
    for profile in {each.id: each for each, _, _ in unsettled}.values():
        own = [(each, links) for whose, each, links in unsettled if whose.id == profile.id]
        given = [link for each, links in own for link in _links(tx, profile, each, links)]
        statement_store.link(tx, profile.id, given, learned=False)
        update_entries.settle(tx, profile, [each.entry_id for each, _ in own])
    own_entries = {each.entry_id for _, each in new}
    if unsettled:
        own_entries = set(tx.scalars(select(lore.c.id).where(tx.among(lore.c.id, own_entries))))
    return [each for _, each in new if each.entry_id in own_entries]


def statement_of(profile: Profile, new: NewStatement) -> Statement:
    cited = sorted(new.sources, key=lambda each: (each.completed_at, len(each.id), each.id))
    return Statement(
        storable(new.text.strip()),
        new.by,
        tuple(dict.fromkeys(source.id for source in cited)),
        new.noted_at or cited[0].completed_at,
        new.noted_at or cited[-1].completed_at,
        profile.settings.zone,
        new.asked and storable(new.asked),
        new.fields,
    )


def _may_not_be_current(new: Statement) -> bool:
    return bool(new.fields and (new.fields.request or new.timing.expires_on))


def _known(
    tx: Transaction, made: Sequence[tuple[Profile, Statement]]
) -> dict[tuple[int, str], set[tuple[str, str]]]:
    """By profile and wording, who has noted it from which sources."""
    found: dict[tuple[int, str], set[tuple[str, str]]] = {}
    query = select(*statements.c["profile_id", "gist", "by", "source_ids"]).where(
        tx.among(statements.c.profile_id, {profile.id for profile, _ in made}),
        tx.among(statements.c.gist, {each.gist for _, each in made}),
    )
    for row in tx.execute(query) if made else ():
        found.setdefault((row.profile_id, row.gist), set()).add((row.by, row.source_ids))
    return found


def _links(
    tx: Transaction, profile: Profile, new: Statement, links: Mapping[int, Link]
) -> Iterator[NewLink]:
    for entry_id, kind in links.items():
        own = statement_store.of_entry(tx, profile, entry_id)
        if earlier := [each for each in own if each.moment < new.moment]:
            yield max(earlier, key=lambda each: each.place).id, new.id, kind


def is_fit(statement: NewStatement) -> bool:
    text = statement.text.strip()
    is_dated = statement.sources or statement.noted_at
    has_words = any(map(str.isalnum, text)) and len(text) <= LORE_LENGTH
    well_formed = has_words and is_dated and statement.by is not By.OWNER
    is_reminder = statement.fields and statement.fields.request is Request.REMIND
    is_unfit = is_reminder or _is_the_agents(statement) or not secrets.is_fit_to_tell(text)
    return bool(well_formed) and not is_unfit


def _is_the_agents(statement: NewStatement) -> bool:
    """Small models copy a sentence of the reply."""
    text, cited = statement.text.strip(), statement.sources
    copied = len(text.split()) > 2 and any(text in each.assistant for each in cited)
    return copied and not any(text in each.user for each in cited)
