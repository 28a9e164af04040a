"""The owner's view of Dreaming: what it means to bring up, and what it wrote."""

from datetime import date, datetime
from typing import Literal

from teddy.contracts.ambient import Source
from teddy.contracts.dreaming import Feedback
from teddy.contracts.memory import Entry
from teddy.contracts.runs import Category, Fault, Reason
from teddy.contracts.values import Contract


class AgendaItem(Contract):
    id: str
    kind: Literal["event", "follow_up", "reminder"]
    text: str
    on: date
    """For a yearly event, its next turn."""
    until: date | None = None
    yearly: bool = False
    when: str
    """Its distance from today in words."""
    said_at: datetime
    entry_id: int | None = None
    at: datetime | None = None
    """This and the next two are a reminder's."""
    repeats: str | None = None
    warning: str | None = None


class Agenda(Contract):
    items: list[AgendaItem]


class JournalItem(Contract):
    run_id: str
    at: datetime
    category: Category
    outcome: Reason
    fault: Fault | None
    """The rule that a refused draft broke."""
    meaning: str
    message: str
    """Empty if the writer kept silent."""
    reason: str
    """The writer's own."""
    entries: list[Entry]
    """What it rested on, as far as that is still kept."""
    sources: list[Source]
    dropped: list[Entry]
    quiet_until: datetime | None
    revisit_at: datetime | None
    feedback: Feedback | None


class Journal(Contract):
    items: list[JournalItem]
    next: str | None


class Opinion(Contract):
    feedback: Feedback | None
    """Null takes it back."""
