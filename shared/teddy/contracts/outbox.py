"""A message of Teddy's, as a bot gets it."""

from pydantic import Field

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
