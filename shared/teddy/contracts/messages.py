"""What every source of conversation yields."""

from enum import StrEnum, auto
from typing import Annotated

from pydantic import Field, StringConstraints, field_validator

from teddy.contracts.values import Contract, Instant, Text

Key = Annotated[
    str,
    StringConstraints(min_length=1, max_length=256, pattern=r"^[^\x00-\x1f]+$"),
    Field(coerce_numbers_to_str=True),
]


class Role(StrEnum):
    USER = auto()
    ASSISTANT = auto()
    DELIVERY = auto()
    """The mirror of a message that Teddy sent."""


class Message(Contract):
    id: Key
    session: Key
    role: Role
    text: Text
    at: Instant
    route: Key | None = None
    """Where the session lives, such as `telegram:123:7`."""
    position: Annotated[int, Field(ge=0, le=2**52)] | None = None
    """The agent's own order within the session; if absent, the session's highest plus one."""

    @field_validator("text")
    @classmethod
    def _says_something(cls, text: str) -> str:
        if not text.strip():
            raise ValueError("the text is blank")
        return text
