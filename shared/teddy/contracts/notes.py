"""Memory's contract with a reader: claimed sources go in, notes come out."""

from typing import Annotated

from pydantic import Field

from teddy.contracts.ambient import LoreEntry
from teddy.contracts.values import Contract

MOST_NOTES = 24
MOST_REPLACED = 4


class Note(LoreEntry):
    replaces: Annotated[tuple[int, ...], Field(max_length=MOST_REPLACED)] = ()
    """The ids of shown entries that it cannot be true beside."""


class Notes(Contract):
    """A chat model's answer."""

    reading_id: str
    notes: Annotated[tuple[Note, ...], Field(max_length=MOST_NOTES)]


class Quote(Contract):
    text: str
    source_id: str


class Quotes(Contract):
    """The embedded reader's answer."""

    reading_id: str
    quotes: tuple[Quote, ...]
    unreadable: tuple[str, ...]
    """The ids of sources on which it failed."""
    left: tuple[str, ...] = ()
    """Those that it has left for the next run, as it had enough to file."""
