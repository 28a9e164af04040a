"""A receipt says what came of a Dreaming run. A change adds a revision; none is overwritten."""

from datetime import datetime, timedelta
from enum import StrEnum, auto
from typing import Any, Self

from teddy.contracts.runs import Reason, Word
from teddy.contracts.values import Contract, Instant, canonical

_FIRST_RETRY = timedelta(seconds=15)


class Result(StrEnum):
    SILENT = auto()
    FAILED = auto()
    HANDOFF = auto()


class Delivery(Word):
    NONE = auto()
    """The run made no handoff."""
    WAITING = auto()
    SENDING = auto()
    ACCEPTED = auto()
    """The channel took it, and the mirror is still to come."""
    UNCERTAIN = auto()
    """It may or may not have been sent, so it is never sent again."""
    DELIVERED = auto()
    SENT = auto()
    UNCONFIRMED = auto()
    NOT_SENT = auto()
    UNKNOWN = auto()

    @property
    def open(self) -> bool:
        return self in (Delivery.WAITING, Delivery.SENDING, Delivery.ACCEPTED, Delivery.UNCERTAIN)


class Decision(StrEnum):
    """What an operator decides where Teddy cannot know. No decision sends anything."""

    ASSUME_SENT = auto()
    ASSUME_NOT_SENT = auto()
    RELEASE = auto()
    """For a batch: close it with no scene, and release its sources."""


class Origin(Contract):
    route: str
    session: str
    high_water: int


class Handoff(Contract):
    at: Instant
    text_digest: str
    origin: Origin | None
    """Null for a channel that reaches the owner outside every session."""
    channel_digest: str
    expects_mirror: bool


class Confirmation(Contract):
    mirror_id: int
    at: Instant


class Receipt(Contract):
    run_id: str
    profile_id: int
    revision: int = 1
    at: Instant
    result: Result
    reason: Reason
    delivery: Delivery = Delivery.NONE
    source_count: int = 0
    handoff: Handoff | None = None
    attempts: int = 0
    deadline: Instant | None = None
    """When an open handoff stops waiting for its send, or for its mirror."""
    confirmation: Confirmation | None = None
    decision: Decision | None = None

    @property
    def next_attempt_at(self) -> datetime | None:
        if self.delivery is not Delivery.WAITING:
            return None
        return self.at + _FIRST_RETRY * ((1 << self.attempts) // 2)

    def revised(self, at: datetime, delivery: Delivery, reason: Reason, **changes: Any) -> Self:
        changes |= {"revision": self.revision + 1, "at": at, "delivery": delivery, "reason": reason}
        return self.model_copy(update=changes if delivery.open else changes | {"deadline": None})

    def canonical(self) -> str:
        return canonical(self.model_dump(mode="json"))
