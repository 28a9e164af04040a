"""The one way into the field book, for every reader."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from teddy.contracts.ambient import LORE_LENGTH, Source
from teddy.contracts.memory import By
from teddy.contracts.values import storable
from teddy.db.database import Transaction
from teddy.language import meaning, secrets
from teddy.memory import entry_queries
from teddy.memory.rules.grouping import Statement
from teddy.memory.statement_store import unrelated
from teddy.memory.update_entries import Changes, EntryUpdater, open_entries
from teddy.profiles.profiles import Profile


@dataclass(frozen=True, slots=True)
class NewStatement:
    text: str
    sources: Sequence[Source]
    by: By
    replaces: Sequence[int] = ()
    """Entries that a model says it replaces. Only this profile's earlier ones count."""
    noted_at: datetime | None = None
    """For a note of the agent's own, which has no sources."""


@dataclass(frozen=True, slots=True)
class Admitted:
    added: int = 0
    repeated: int = 0
    superseded: int = 0
    refused: int = 0


def admit(
    tx: Transaction, proposed: Sequence[tuple[Profile, Sequence[NewStatement]]]
) -> list[Admitted]:
    """What became of each profile's statements. The profiles are locked."""
    allowed = {
        profile.id: [_said(tx, profile, each) for each in statements if _is_fit(each)]
        for profile, statements in proposed
    }
    apart = unrelated(tx, {id: own for id, own in allowed.items() if own})
    admitted = []
    for profile, statements in proposed:
        own = allowed[profile.id]
        is_simple = not own or profile.id in apart
        changes = Changes(added=len(own)) if is_simple else _file(EntryUpdater(tx, profile), own)
        repeated, refused = max(len(own) - changes.added, 0), len(statements) - len(own)
        admitted.append(Admitted(changes.added, repeated, changes.superseded, refused))
    open_entries(
        tx, [(each, said) for each, _ in proposed if each.id in apart for said in allowed[each.id]]
    )
    return admitted


def _file(book: EntryUpdater, allowed: Sequence[Statement]) -> Changes:
    new = []
    for said in allowed:
        if not any(_is_a_rereading(said, known) for known in book.statements.sharing_a_key(said)):
            book.statements.add(said)
            new.append(said)
    return book.settle(new)


def _is_fit(statement: NewStatement) -> bool:
    text = statement.text.strip()
    is_dated = statement.sources or statement.noted_at
    well_formed = 0 < len(text) <= LORE_LENGTH and is_dated and statement.by is not By.OWNER
    return bool(well_formed) and secrets.is_fit_to_tell(text) and not _is_the_agents(statement)


def _is_the_agents(statement: NewStatement) -> bool:
    """Small models copy a sentence of the reply."""
    text, cited = statement.text.strip(), statement.sources
    copied = len(text.split()) > 2 and any(text in each.assistant for each in cited)
    return copied and not any(text in each.user for each in cited)


def _said(tx: Transaction, profile: Profile, statement: NewStatement) -> Statement:
    text = storable(statement.text.strip())
    cited = sorted(statement.sources, key=lambda each: (each.completed_at, len(each.id), each.id))
    first_at = statement.noted_at or cited[0].completed_at
    said_at = statement.noted_at or cited[-1].completed_at
    local = said_at.astimezone(profile.settings.zone)
    replaced = entry_queries.get(tx, profile.id, statement.replaces) if statement.replaces else []
    return Statement(
        text,
        statement.by,
        tuple(dict.fromkeys(source.id for source in cited)),
        first_at,
        said_at,
        meaning.of(text, local, quoted=statement.by is By.QUOTE),
        replaces=tuple(sorted({entry.id for entry in replaced})),
    )


def _is_a_rereading(said: Statement, known: Statement) -> bool:
    return said.place == known.place and set(said.replaces) <= set(known.replaces)
