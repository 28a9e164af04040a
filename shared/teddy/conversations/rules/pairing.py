"""How a session's messages become source records."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from teddy.contracts.ambient import SIDE_LENGTH
from teddy.contracts.messages import Message, Role
from teddy.contracts.values import CLOCK_TOLERANCE


@dataclass(frozen=True, slots=True)
class Session:
    """What intake remembers of a session between requests."""

    active_at: datetime
    """When it opened, or when the owner last wrote in it. A route's latest is its current one."""
    route: str | None = None
    high_water: int = 0
    owner_wrote_at: datetime | None = None
    unanswered: str | None = None
    """The owner's messages since the last reply, joined."""


@dataclass(frozen=True, slots=True)
class Exchange:
    completed_at: datetime
    user: str
    assistant: str


def future_dated(message: Message, now: datetime) -> bool:
    return message.at > now + CLOCK_TOLERANCE


def in_order(high_water: int, messages: Iterable[Message]) -> list[tuple[int, Message]]:
    """One session's messages with their positions, in the agent's own order."""
    placed = []
    for message in messages:
        position = high_water + 1 if message.position is None else message.position
        high_water = max(high_water, position)
        placed.append((position, message))
    return sorted(placed, key=lambda entry: entry[0])


def reached(session: Session, route: str | None, position: int) -> Session:
    high_water = max(session.high_water, position)
    return replace(session, route=route or session.route, high_water=high_water)


def written_in(session: Session, at: datetime) -> Session:
    """The session after the owner wrote in it."""
    wrote_at = max(session.owner_wrote_at or at, at)
    return replace(session, active_at=max(session.active_at, at), owner_wrote_at=wrote_at)


def hear(session: Session, position: int, message: Message) -> tuple[Session, Exchange | None]:
    """The session after one more message, and the exchange that the message closes, if any."""
    session = reached(session, message.route, position)
    text = message.text.strip()
    if message.role is Role.USER:
        joined = f"{session.unanswered}\n{text}" if session.unanswered else text
        return replace(written_in(session, message.at), unanswered=joined[:SIDE_LENGTH]), None
    if message.role is Role.ASSISTANT and session.unanswered:
        exchange = Exchange(message.at, session.unanswered, text[:SIDE_LENGTH])
        return replace(session, unanswered=None), exchange
    return session, None
