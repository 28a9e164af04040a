"""Teddy's own messages, one a record, or several under `messages` as the API takes them."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import Any

from pydantic import ValidationError

from teddy.contracts.messages import Message, Role
from teddy.conversations.formats.records import Record
from teddy.conversations.formats.turns import (
    Lost,
    Turn,
    invalid,
    is_plain,
    unless_future_dated,
    with_plain_role,
)
from teddy.conversations.import_records import Skip, Skipped

NAME = "teddy"

_MAX_HELD_BYTES = 16 * 2**20
_BYTES_A_MESSAGE = 1_500


def recognises(value: Any) -> bool:
    match value:
        case {"role": _, "text": _} | {"role": _, "session": _}:
            return True
        case {"messages": [{"session": _}, *_]}:
            return True
    return False


def messages(records: Iterable[Record | Skipped], now: datetime) -> Iterator[Message | Skipped]:
    sessions, noticed = _Sessions(), False
    for record in _unwrapped(records):
        if isinstance(record, Skipped):
            yield from sessions.take(Lost(record), session=None)
            continue
        value = with_plain_role(record.value)
        try:
            message = Message.model_validate(value, extra="ignore")
        except ValidationError as error:
            fields = value if isinstance(value, dict) else {}
            if fields.get("role") in ("system", "developer", "tool"):
                yield Skipped(Skip.NOT_CONVERSATION, record.where)
                continue
            skipped = invalid(Skip.INVALID_MESSAGE, record.where, error)
            lost = Lost(skipped, by_user=fields.get("role") == Role.USER)
            yield from sessions.take(lost, str(fields["session"]) if "session" in fields else None)
        else:
            if not noticed and (unknown := value.keys() - Message.model_fields.keys()):
                noticed = True
                names = sorted({key if is_plain(key) else "?" for key in islice(unknown, 5)})
                yield Skipped(Skip.UNKNOWN_KEY, record.where, ", ".join(names))
            yield from sessions.take(
                unless_future_dated(message, record.where, now), message.session
            )
    yield from sessions.release()


def _unwrapped(records: Iterable[Record | Skipped]) -> Iterator[Record | Skipped]:
    for record in records:
        match record:
            case Record(where, {"messages": list(values)}):
                for number, value in enumerate(values, 1):
                    yield Record(f"{where}, message {number}", value)
            case _:
                yield record


class _Sessions:
    """The open turns of sessions whose messages may be interleaved."""

    def __init__(self) -> None:
        self._turns: dict[str, Turn] = {}
        self._latest = ""
        self._held_bytes = 0

    def take(self, record: Message | Lost, session: str | None) -> Iterator[Message | Skipped]:
        """A record whose session cannot be read is counted against the one before it."""
        self._latest = session or self._latest
        turn = self._turns.pop(self._latest, Turn())
        yield from turn.take(record)
        if turn.waiting:
            self._turns[self._latest] = turn
        if isinstance(record, Message):
            self._held_bytes += len(record.text) + _BYTES_A_MESSAGE
            if not self._turns:
                self._held_bytes = 0
            elif self._held_bytes > _MAX_HELD_BYTES:
                yield from self.release()

    def release(self) -> Iterator[Message | Skipped]:
        for turn in self._turns.values():
            yield from turn.release()
        self._turns, self._held_bytes = {}, 0
