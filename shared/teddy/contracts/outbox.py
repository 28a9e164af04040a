"""A message of Teddy's, as a bot gets it."""

from dataclasses import dataclass, field
from enum import Enum, auto

from pydantic import Field

from teddy.contracts.receipts import Origin
from teddy.contracts.values import Contract

LONGEST_WAIT = 60


class Outgoing(Contract):
    """Also the body of a webhook."""

    run_id: str
    profile: str
    route: str | None = Field(repr=False)
    session: str | None = Field(repr=False)
    text: str = Field(repr=False)


class Take(Contract):
    wait: float = Field(0, ge=0, le=LONGEST_WAIT, strict=True)
    """For how many seconds to wait if there is no message."""


class Outbox(Contract):
    items: list[Outgoing]


@dataclass(frozen=True, slots=True)
class Letter:
    """A message, as a channel is given it to send."""

    run_id: str
    profile: str
    origin: Origin | None = field(repr=False)
    text: str = field(repr=False)

    def for_a_bot(self) -> Outgoing:
        return Outgoing(
            run_id=self.run_id,
            profile=self.profile,
            route=self.origin.route if self.origin else None,
            session=self.origin.session if self.origin else None,
            text=self.text,
        )


class Attempt(Enum):
    """What a channel knows after one try."""

    ACCEPTED = auto()
    NOT_SENT = auto()
    """Certainly not sent, and worth another try."""
    BUSY = auto()
    """The same, since the receiver answered 429."""
    REJECTED = auto()
    DENIED = auto()
    """Rejected with 401 or 403."""
    NO_SUCH_ADDRESS = auto()
    """Rejected with 404 or 410."""
    UNKNOWN = auto()
