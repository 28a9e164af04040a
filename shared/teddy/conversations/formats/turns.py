"""Keeps a damaged record from pairing its neighbours wrongly.

Consecutive user messages join. So if the reply between two of them is lost, the earlier one would
be stored as part of a question that it never belonged to.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pydantic import ValidationError

from teddy.contracts.messages import Message, Role
from teddy.conversations.formats.records import Record
from teddy.conversations.import_records import Skip, Skipped
from teddy.conversations.rules.pairing import future_dated
from teddy.errors import describe

_MOST_PROBLEMS = 1_000


@dataclass(frozen=True)
class Lost:
    """A damaged record that may have been a message."""

    skipped: Skipped
    by_user: bool = False


@dataclass(frozen=True)
class Wordless:
    """A reply such as a picture. Unless words follow, it is what answers the question."""

    skipped: Skipped


Read = Message | Skipped | Lost | Wordless

NO_WORDS = "[a reply without words]"


@dataclass
class Turn:
    """One session's user messages, held back until it is clear what became of their reply."""

    waiting: list[Message] = field(default_factory=list)
    lost_reply: Skipped | None = None

    def take(self, record: Message | Lost) -> Iterator[Message | Skipped]:
        match record:
            case Lost(skipped, by_user=True):
                yield skipped
                yield from self._drop_if_answered()
            case Lost(skipped):
                yield skipped
                self.lost_reply = skipped
            case Message(role=Role.USER):
                yield from self._drop_if_answered()
                self.waiting.append(record)
            case Message():
                yield from self.waiting
                yield record
                self.waiting, self.lost_reply = [], None

    def release(self) -> Iterator[Message | Skipped]:
        """What still waits goes out as it is, since its reply may come in a later import."""
        yield from self._drop_if_answered()
        yield from self.waiting

    def _drop_if_answered(self) -> Iterator[Skipped]:
        if self.lost_reply:
            detail = "the user's message before it is left out too"
            yield from [Skipped(Skip.REPLY_LOST, self.lost_reply.where, detail)] * len(self.waiting)
            self.waiting, self.lost_reply = [], None


def unless_future_dated(message: Message, where: str, now: datetime) -> Message | Lost:
    if not future_dated(message, now):
        return message
    skipped = Skipped(Skip.FUTURE_DATED, where, f"it is dated {message.at:%Y-%m-%d %H:%M %Z}")
    return Lost(skipped, by_user=message.role is Role.USER)


def each_conversation(
    records: Iterable[Record | Skipped],
    read: Callable[[Record, datetime], Iterable[Read]],
    now: datetime,
) -> Iterator[Message | Skipped]:
    """For a format in which a record is one conversation. `read` starts by validating it."""
    for record in records:
        if isinstance(record, Skipped):
            yield record
            continue
        try:
            yield from whole_turns(read(record, now), record.where, now)
        except ValidationError as error:
            yield invalid(Skip.INVALID_CONVERSATION, record.where, error)


def whole_turns(
    conversation: Iterable[Read], where: str, now: datetime
) -> Iterator[Message | Skipped]:
    """A conversation up to its last reply. A later export may hold an edit of what follows."""
    turn, is_answered = Turn(), False
    for record in conversation:
        if isinstance(record, Skipped):
            yield record
        elif isinstance(record, Wordless):
            is_answered = True
            yield record.skipped
        elif isinstance(record, Lost):
            yield from turn.take(record)
        else:
            if is_answered and turn.waiting and record.role is Role.USER:
                yield from turn.take(_wordless_reply(turn.waiting[-1]))
            is_answered = False
            yield from turn.take(unless_future_dated(record, where, now))
    yield from [Skipped(Skip.UNANSWERED, where)] * len(turn.waiting)


def _wordless_reply(question: Message) -> Message:
    reply = {"id": f"{question.id[:240]}:reply", "role": Role.ASSISTANT, "text": NO_WORDS}
    return question.model_copy(update=reply)


def with_plain_role(value: Any) -> Any:
    """The record with its role in lower case: `User` can mean only one thing."""
    match value:
        case {"role": str(role)}:
            return {**value, "role": role.strip().lower()}
    return value


def invalid(reason: Skip, where: str, error: ValidationError) -> Skipped:
    """Pydantic's findings without the keys of unknown fields, unless they are plain names."""
    if error.error_count() > _MOST_PROBLEMS:  # Listing them would cost more than the import.
        return Skipped(reason, where, f"{error.error_count():,} of its values are wrong")
    problems = [
        {
            "loc": [step if is_plain(step) else "?" for step in problem["loc"]],
            "msg": "expected an object" if problem["type"] == "model_type" else problem["msg"],
        }
        for problem in error.errors(include_input=False)
    ]
    return Skipped(reason, where, describe(problems))


def is_plain(step: int | str) -> bool:
    return isinstance(step, int) or (step.isascii() and step.isidentifier() and len(step) <= 32)
