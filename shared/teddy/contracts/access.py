"""Tokens, and what they allow."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto
from typing import Annotated

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from teddy.contracts.values import Contract, PositiveDuration, Text


class Scope(StrEnum):
    INGEST = auto()
    SCENE = auto()
    LORE = auto()
    STATUS = auto()
    CONTROL = auto()
    METRICS = auto()
    """Only for a token of all profiles."""
    RECALL = auto()
    """Reaches conversation text: recall and the journal."""
    CHAT = auto()
    """Reaches the relay for chat apps, and nothing else."""


@dataclass(frozen=True, slots=True)
class Grant:
    """What the holder of a token, or of a login that was made with it, may do."""

    scopes: frozenset[Scope]
    profile: str | None = None
    """The only profile that it reaches; with none, it reaches all."""
    token_id: str | None = None
    admin: bool = False
    person: frozenset[str] = frozenset()
    """Digests of what a chat app calls the one whose token it is."""

    def reaches(self, profile: str | None) -> bool:
        """With no profile, the question is about all of them."""
        return self.profile in (None, profile)

    @property
    def embeds(self) -> bool:
        """Whether its token may stand in an address, where others will see it."""
        return self.profile is not None and self.scopes == {Scope.SCENE}


ADMIN = Grant(frozenset(Scope), admin=True)


class TokenRequest(Contract):
    scopes: Annotated[list[Scope], Field(min_length=1, max_length=20)]
    label: Text = Field("", max_length=100)
    expires_in: PositiveDuration | None = None
    user: Annotated[Text, Field(max_length=200)] | None = None
    """For the scope chat: the owner's email address or id in the app."""


class Token(Contract):
    id: str
    profile: str | None
    """Null for a token of all profiles."""
    scopes: list[Scope]
    label: str
    created_at: datetime
    expires_at: datetime | None
    person: SkipJsonSchema[frozenset[str]] = Field(frozenset(), exclude=True)

    @property
    def grant(self) -> Grant:
        return Grant(frozenset(self.scopes), self.profile, self.id, person=self.person)


class NewToken(Token):
    token: str = Field(repr=False)
    """Shown this once, and stored nowhere."""
    embed_url: str | None = Field(repr=False)
    """The live picture's address, if the token reaches one profile's scene and nothing else."""


class Link(Contract):
    url: str = Field(repr=False)
    expires_at: datetime
