"""A message that the owner asked for at a time."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from teddy.contracts.values import Contract, Instant, Text

MOST_REMINDERS = 200
"""Of one profile."""
REMINDER_LENGTH = 500

Words = Annotated[Text, Field(min_length=1, max_length=REMINDER_LENGTH)]


class ReminderChanges(Contract):
    text: Words | None = None
    at: Instant | None = None
    when: Words | None = None
    """The time in words, such as "every weekday at 8"."""


class NewReminder(ReminderChanges):
    """With neither `at` nor `when`, the time is read from the text."""

    text: Words


class Reminder(Contract):
    id: int
    text: str
    at: datetime
    """Its next time, in the owner's zone."""
    repeats: str | None
    """Such as "every weekday at 08:00"."""
    when: str
    """The time that was understood, in words."""
    set_at: datetime
    warning: str | None
    """Why it cannot be sent as things stand, and what to do."""


class Reminders(Contract):
    items: list[Reminder]
    """Soonest first."""
