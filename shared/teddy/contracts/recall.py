"""Asking what was said, and what an agent is told on a turn."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from teddy.contracts.ambient import Source
from teddy.contracts.memory import Entry
from teddy.contracts.scene import SceneState
from teddy.contracts.values import Contract, Text

LONGEST_QUERY = 2_000
LONGEST_MESSAGE = 32_000
MOST_RESULTS = 100
MOST_TOLD = 200
LONGEST_CONTEXT = 16_000
OPENING, CLOSING = "<teddy-background>", "</teddy-background>"
"""They mark whatever Teddy tells an agent."""


class Query(Contract):
    query: Text = Field(min_length=1, max_length=LONGEST_QUERY, repr=False)
    """Plain words, in which no sign has a special meaning."""
    limit: int = Field(10, ge=1, le=MOST_RESULTS)


class Recalled(Contract):
    """Each list is best first."""

    lore: list[Entry]
    sources: list[Source]
    """Of a long side, the part that best answers the query."""


class InConversation(Contract):
    """A whole exchange, between its shortened neighbours."""

    source: Source
    before: list[Source]
    after: list[Source]


class Portrait(Contract):
    """Who the owner is today. It changes only when the field book or the day does."""

    text: str
    lore_ids: list[int]


class Turn(Contract):
    message: Text = Field("", max_length=LONGEST_MESSAGE, repr=False)
    """What the owner has just written."""
    told: list[Annotated[str, Field(max_length=LONGEST_CONTEXT)]] = Field(
        [], max_length=MOST_TOLD, repr=False
    )
    """Earlier contexts that the model still sees, oldest first. What they say is not repeated."""


class TurnContext(Contract):
    context: str | None
    """For the agent's prompt; null when there is nothing to tell."""
    lore_ids: list[int]
    """The entries that it holds."""
    state: SceneState
    expires_at: datetime | None
    """The end of the scene's lease."""
