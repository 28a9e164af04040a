"""Taking a chat model's notes to the field book, whether Ambient or Memory asked for them."""

from collections.abc import Sequence

from teddy.contracts.ambient import LoreEntry
from teddy.contracts.memory import By
from teddy.contracts.notes import Note
from teddy.conversations import earlier
from teddy.db.database import Transaction
from teddy.memory.admission import Admitted, Statement, admit
from teddy.memory.rules import voice
from teddy.profiles.profiles import Profile


def take(tx: Transaction, noted: Sequence[tuple[Profile, Sequence[LoreEntry]]]) -> list[Admitted]:
    """The profiles are locked, and each note is known to cite only its profile's sources.

    A source counts only if the owner says something in it in their own voice.
    """
    cited = {id for _, notes in noted for note in notes for id in note.source_ids}
    if not cited:
        return [Admitted()] * len(noted)
    own = {
        source.id: source
        for source, before in earlier.of(tx, cited).items()
        if voice.own_words(source.shortened(), before)
    }

    def statements(notes: Sequence[LoreEntry]) -> list[Statement]:
        return [
            Statement(
                note.text,
                sources,
                By.MODEL,
                note.replaces if isinstance(note, Note) else (),
            )
            for note in notes
            if (sources := [own[id] for id in dict.fromkeys(note.source_ids) if id in own])
        ]

    return admit(tx, [(profile, statements(notes)) for profile, notes in noted])
