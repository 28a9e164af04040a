"""The field book's entries."""

from datetime import date, datetime
from enum import StrEnum, auto

from teddy.contracts.values import Contract


class Kind(StrEnum):
    FACT = auto()
    EVENT = auto()


class State(StrEnum):
    CURRENT = auto()
    SUPERSEDED = auto()


class By(StrEnum):
    QUOTE = auto()
    MODEL = auto()
    OWNER = auto()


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
