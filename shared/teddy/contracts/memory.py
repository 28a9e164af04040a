"""The field book's entries."""

from datetime import date, datetime, time
from enum import StrEnum, auto
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StrictBool

from teddy.contracts.ambient import LORE_LENGTH
from teddy.contracts.statements import About, Name, Sort, Standing, Topic
from teddy.contracts.values import Contract, Instant, Text, storable

EXPORTED_BOOK = "field-book.json"
"""Its name in an export."""


class Kind(StrEnum):
    FACT = auto()
    EVENT = auto()


class State(StrEnum):
    CURRENT = auto()
    SUPERSEDED = auto()
    LAPSED = auto()
    DISMISSED = auto()


class By(StrEnum):
    QUOTE = auto()
    MODEL = auto()
    OWNER = auto()


class Listed(StrEnum):
    """Which entries a list holds."""

    CURRENT = auto()
    SUPERSEDED = auto()
    LAPSED = auto()
    DISMISSED = auto()
    ALL = auto()

    @property
    def states(self) -> list[State]:
        return list(State) if self is Listed.ALL else [State(self.value)]


class Entry(Contract):
    id: int
    text: str
    source_ids: list[str]
    """The latest of the sources that said it. An entry outlives them."""
    first_at: datetime
    """When it was first said, or when the owner wrote it."""
    last_at: datetime
    times_noted: int
    kind: Kind = Kind.FACT
    on: date | None = None
    """An event's local date, if that could be resolved."""
    until: date | None = None
    """Its last day, if it is a span or vague."""
    yearly: bool = False
    state: State = State.CURRENT
    replaced_by: int | None = None
    """Null for a superseded entry too, once the one that replaced it is deleted."""
    by: By = By.QUOTE
    pinned: bool = False
    corrected_from: str | None = None
    """Its words before the last correction, while that can be undone."""
    asked: str | None = None
    """The question, or the owner's earlier words, without which `text` means nothing."""
    topic: Topic = Topic.OTHER
    attribute: str | None = None
    """Finer than the topic, such as `allergy`, if the embedded reader gave one."""
    about: About = About()
    filed_by_owner: bool = False
    """Whether the owner chose its topic, and whom it is about."""
    private: bool = False
    """It is in no portrait, context or message. Recall finds it."""
    expires_on: date | None = None
    """The last day of a state that passes. After it, the entry has lapsed."""
    at: time | None = None
    """An event's local time of day, if one was said."""
    sort: Sort | None = None
    event_name: str | None = None
    standing: Standing | None = None
    questioned_by: int | None = None
    """A later entry that would replace this one, were it not the owner's own."""
    forget_source_id: int | None = None
    """The exchange in which the owner asked to forget it, until they confirm or undo that."""

    @property
    def in_full(self) -> str:
        """Its words, after those that they depend on."""
        return f"({self.asked}) {self.text}" if self.asked else self.text


class FieldBook(Contract):
    items: list[Entry]
    next: int | None


def _on_one_line(text: object) -> object:
    if not isinstance(text, str):
        return text
    if len(text) > 4 * LORE_LENGTH or len(line := " ".join(text.split())) > LORE_LENGTH:
        raise ValueError(f"an entry has at most {LORE_LENGTH} characters; make it two")
    if not any(map(str.isalnum, line)):
        raise ValueError("an entry needs some words")
    return storable(line)


EntryText = Annotated[
    str, Field(min_length=1, max_length=LORE_LENGTH), BeforeValidator(_on_one_line)
]
StoredText = Annotated[Text, Field(min_length=1, max_length=2 * LORE_LENGTH)]
"""A mask may be longer than the secret that it stands for."""
Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2199, 12, 31))]


class Dating(Contract):
    """What is left out is worked out from the text, or stays as it is."""

    kind: Kind | None = None
    on: Day | None = None
    """Null takes the date away."""
    until: Day | None = None
    yearly: StrictBool = False


class NewEntry(Dating):
    text: EntryText
    pinned: StrictBool = False


class EntryChanges(Dating):
    text: EntryText | None = None
    pinned: StrictBool | None = None
    private: StrictBool | None = None
    topic: Topic | None = None
    about: About | None = None
    state: Literal["current", "dismissed", "superseded"] | None = None
    """Restores an entry or dismisses it. `superseded` lets a questioned one be replaced."""
    undo: StrictBool = False
    """Takes back the last correction."""


class Wording(Contract):
    text: StoredText
    by: By
    at: Instant
    asked: StoredText | None = None


class ExportedEntry(Entry):
    text: StoredText
    asked: StoredText | None = None
    event_name: Name | None = None
    attribute: Name | None = None
    first_at: Instant
    last_at: Instant
    times_noted: Annotated[int, Field(ge=0, le=2**31 - 1)]
    held_at: Instant | None = None
    """When the owner wrote, corrected or restored it."""
    superseded_at: Instant | None = None
    dismissed_at: Instant | None = None
    wordings: list[Wording] = Field(default_factory=list)
    in_conversations: bool = False
    """Whether the export has an exchange that it cites."""


class ExportedBook(Contract):
    items: list[ExportedEntry]
