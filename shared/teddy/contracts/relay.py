"""What Teddy makes of a chat app's request, and the endpoints that are set in a browser."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field, HttpUrl

from teddy.contracts.values import Contract

RELAYED = "app:"
"""Opens the key of a relayed chat's session."""
Line = Annotated[str, Field(max_length=4_000, pattern=r"^[ -~]*$")]


@dataclass(frozen=True, slots=True)
class Asker:
    names: frozenset[str] = field(repr=False)
    """Whatever the app calls them: an id, an email address. Empty if it does not say."""
    may_claim: bool = True
    """Whether a token that is nobody's yet may become theirs."""


@dataclass(frozen=True, slots=True)
class Question:
    """The owner's latest message, in its conversation."""

    text: str = field(repr=False)
    earlier: tuple[str, ...] = field(repr=False)
    """Their earlier messages."""
    last_answer: str = field(repr=False)
    chat_id: str | None


class SavedEndpoint(Contract):
    url: HttpUrl
    key: Line = Field("", repr=False)
    model: Line = ""


class SavedEndpoints(Contract):
    model: SavedEndpoint | None = None
    chat: SavedEndpoint | None = None
