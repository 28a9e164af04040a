"""Taking a chat model's notes to the field book, whether Ambient or Memory asked for them."""

from collections.abc import Sequence

from teddy.contracts.ambient import LoreEntry
from teddy.contracts.memory import By
from teddy.contracts.notes import Note
from teddy.conversations import preceding
from teddy.db.database import Transaction
from teddy.language import own_words
from teddy.memory.add_statements import NewStatement, admit
from teddy.memory.rules.statement import Statement
from teddy.profiles.profiles import Profile


def take(tx: Transaction, noted: Sequence[tuple[Profile, Sequence[LoreEntry]]]) -> list[Statement]:
    """The profiles are locked, and each note is known to cite only its profile's sources.

    A source counts only if the owner says something in it in their own voice.
    """
    cited = {id for _, notes in noted for note in notes for id in note.source_ids}
    if not cited:
        return []
    own = {
        source.id: source
        for source, before in preceding.of(tx, cited).items()
        if own_words.own_words(source.shortened(), before)
    }

    def statements(notes: Sequence[LoreEntry]) -> list[NewStatement]:
        return [
            NewStatement(
                note.text,
                sources,
                By.MODEL,
                fields=note.fields if isinstance(note, Note) else None,
                links=note.links if isinstance(note, Note) else {},
            )
            for note in notes
            if (sources := [own[id] for id in dict.fromkeys(note.source_ids) if id in own])
        ]

    return admit(tx, [(profile, statements(notes)) for profile, notes in noted])
