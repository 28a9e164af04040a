"""How a session's messages become source records."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from teddy.contracts.messages import Message, Role
from teddy.contracts.values import CLOCK_TOLERANCE
from teddy.conversations.rules import screening
from teddy.language import secrets

_ONE_SITTING = timedelta(hours=1)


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
    asked_for_secret: bool = False
    """Whether the last reply did, so that the next message may give one without naming it."""
    secret_traces: str = ""
    """Of the secrets given in this sitting, by which later messages are masked too."""
    secret_given_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Exchange:
    completed_at: datetime
    user: str
    assistant: str


class Heard(NamedTuple):
    position: int
    message: Message
    closes: Exchange | None
    is_cut: bool = False
    is_off_the_record: bool = False
    """Whether it is the reply that ends such an exchange."""

    @property
    def may_be_early(self) -> bool:
        """Whether it is a reply whose question may yet come. Without positions, none can."""
        is_placed = self.message.position is not None
        is_answer = self.closes or self.is_off_the_record
        return self.message.role is Role.ASSISTANT and is_placed and not is_answer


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


def hear(session: Session, position: int, message: Message) -> tuple[Session, Heard]:
    """The session after one more message."""
    session, message = reached(session, message.route, position), screening.screen(message)
    if _is_over(session.secret_given_at, message.at):
        session = replace(session, secret_traces="", secret_given_at=None)
    if message.role is Role.USER:
        return _hear_owner(session, position, message)
    if message.role is not Role.ASSISTANT or not (question := session.unanswered):
        return session, Heard(position, message, None)
    reply = secrets.mask_traced(message.text, session.secret_traces)
    session = replace(session, unanswered=None, asked_for_secret=secrets.asks_for_secret(reply))
    if question == screening.OFF_THE_RECORD:
        return session, Heard(position, message, None, is_off_the_record=True)
    reply = secrets.mask_reply(reply) if secrets.MASK in question else reply
    return session, Heard(position, message, Exchange(message.at, question, reply), message.is_cut)


def _hear_owner(
    session: Session, position: int, message: screening.Screened
) -> tuple[Session, Heard]:
    """Going off the record covers its own sitting, and neither an earlier nor a later one."""
    text, told, earlier, closed = message.text, message.told, session.unanswered, None
    if text != screening.OFF_THE_RECORD:
        text = secrets.mask_traced(text, session.secret_traces)
        if session.asked_for_secret:
            text, answered = secrets.masked_answer(text)
            told += tuple(answered)
    if earlier and (wrote_at := session.owner_wrote_at) and _is_over(wrote_at, message.at):
        if earlier == screening.OFF_THE_RECORD:
            earlier = None
        elif text == screening.OFF_THE_RECORD:
            closed, earlier = Exchange(wrote_at, earlier, screening.NO_REPLY), None
    if told:
        traces = secrets.traces.added(session.secret_traces, told)
        session = replace(session, secret_traces=traces, secret_given_at=message.at)
    session = replace(
        session,
        unanswered=screening.joined(earlier, text),
        asked_position=session.asked_position if earlier else position,
        asked_for_secret=False,
    )
    is_cut = message.is_cut or len(earlier or "") + len(text) > screening.LONGEST_SIDE
    return written_in(session, message.at), Heard(position, message, closed, is_cut)


def _is_over(sitting: datetime | None, now: datetime) -> bool:
    return sitting is not None and now - sitting > _ONE_SITTING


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
        session, each = hear(session, position, message)
        heard.append(each)
    return _reopened(session, was_open) if was_open else session, heard


def _reopened(session: Session, was_open: Session) -> Session:
    joined = screening.joined(session.unanswered, was_open.unanswered)
    first = session.asked_position if session.unanswered else was_open.asked_position
    return replace(session, unanswered=joined, asked_position=first)
