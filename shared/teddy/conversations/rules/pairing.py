"""How a session's messages become source records."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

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
    asked_position: int | None = None
    """That of the first of them. A reply from before it answers something else."""


@dataclass(frozen=True, slots=True)
class Exchange:
    completed_at: datetime
    user: str
    assistant: str


class Heard(NamedTuple):
    position: int
    message: Message
    closes: Exchange | None

    @property
    def may_be_early(self) -> bool:
        """Whether it is a reply whose question may yet come. Without positions, none can."""
        is_placed = self.message.position is not None
        return self.message.role is Role.ASSISTANT and is_placed and self.closes is None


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
        first = session.asked_position if session.unanswered else position
        session = replace(session, unanswered=joined[:SIDE_LENGTH], asked_position=first)
        return written_in(session, message.at), None
    if message.role is Role.ASSISTANT and session.unanswered:
        exchange = Exchange(message.at, session.unanswered, text[:SIDE_LENGTH])
        return replace(session, unanswered=None), exchange
    return session, None


def first_late_question(session: Session, messages: Iterable[Message]) -> int | None:
    """Its position, if a question comes after something that the agent has put later."""
    asked = (each.position for each in messages if each.role is Role.USER)
    return min((at for at in asked if at is not None and at < session.high_water), default=None)


def pair(session: Session, messages: Iterable[Message]) -> tuple[Session, list[Heard]]:
    """Hears one session's messages in the agent's order.

    A question that is already open takes its own place among them, so that an earlier one which
    comes late does not join it.
    """
    placed = in_order(session.high_water, messages)
    was_open = session if session.unanswered else None
    session, heard = replace(session, unanswered=None), []
    for position, message in placed:
        if was_open and position >= (was_open.asked_position or 0):
            session, was_open = _reopened(session, was_open), None
        session, exchange = hear(session, position, message)
        heard.append(Heard(position, message, exchange))
    return _reopened(session, was_open) if was_open else session, heard


def _reopened(session: Session, was_open: Session) -> Session:
    joined = "\n".join(filter(None, [session.unanswered, was_open.unanswered]))[:SIDE_LENGTH]
    first = session.asked_position if session.unanswered else was_open.asked_position
    return replace(session, unanswered=joined, asked_position=first)
