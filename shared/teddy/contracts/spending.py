"""What a profile has used of the chat model."""

from datetime import date

from teddy.contracts.runs import Job
from teddy.contracts.values import Contract


class Use(Contract):
    day: date
    job: Job
    calls: int
    prompt_tokens: int
    reply_tokens: int


class Spending(Contract):
    items: list[Use]
    """By the profile's own days, the latest first."""
    daily_tokens: int | None
    """The budget that holds for the profile: its own or the installation's, whichever is less."""
