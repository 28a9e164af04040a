"""OpenAI chat JSONL: a conversation a record, with no ids and no times.

An exchange (a reply, with the user's messages before it) is known by the digest of its
conversation up to that reply. So its ids outlast renaming, reordering and appending.
"""

import hashlib
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from teddy.contracts.messages import Message, Role
from teddy.contracts.values import Text
from teddy.conversations.formats.records import Record
from teddy.conversations.formats.turns import Lost, invalid, whole_turns, with_plain_role
from teddy.conversations.import_records import Skip, Skipped

NAME = "openai"

Exchange = list[Message]


class _Part(BaseModel):
    type: str = "text"
    text: Text | None = None


class _Entry(BaseModel):
    role: Literal["user", "assistant"]
    content: Text | list[_Part | Text] | None = None
    tool_calls: Any = None
    function_call: Any = None

    @property
    def text(self) -> str:
        parts = self.content if isinstance(self.content, list) else [self.content]
        texts = (
            part.text if isinstance(part, _Part) else part
            for part in parts
            if not isinstance(part, _Part) or part.type in ("text", "input_text", "output_text")
        )
        text = "\n".join(filter(None, texts))
        if self.role == "assistant" and text.lstrip().startswith("<think>"):
            return text.partition("</think>")[2].lstrip()
        return text


def recognises(value: Any) -> bool:
    match value:
        case {"messages": list(entries)}:
            return any(isinstance(entry, dict) and "role" in entry for entry in entries)
    return False


def messages(records: Iterable[Record | Skipped], now: datetime) -> Iterator[Message | Skipped]:
    with closing(_Seen()) as seen:
        for record in records:
            match record:
                case Skipped():
                    yield record
                case Record(where, {"messages": list(entries)}):
                    yield from _conversation(entries, where, now, seen)
                case Record(where):
                    yield Skipped(Skip.INVALID_CONVERSATION, where, "it has no list of messages")


def _conversation(
    entries: list[Any], where: str, now: datetime, seen: "_Seen"
) -> Iterator[Message | Skipped]:
    read = (_message(each, f"{where}, message {n}", now) for n, each in enumerate(entries, 1))
    exchanges: dict[str, Exchange] = {}
    exchange: Exchange = []
    so_far = hashlib.sha256()
    for record in whole_turns(read, where, now):
        if isinstance(record, Skipped):
            yield record
            continue
        exchange.append(record)
        so_far.update(f"{record.role}\0{unicodedata.normalize('NFKC', record.text)}\0".encode())
        if record.role is Role.ASSISTANT:
            exchanges[so_far.hexdigest()[:32]], exchange = exchange, []
    digests = list(exchanges)
    for digest, occurrence in zip(digests, seen.count(digests), strict=True):
        for index, message in enumerate(exchanges[digest]):
            keys = {"session": f"{NAME}:{digests[0]}", "id": f"{digest}:{occurrence}:{index}"}
            yield message.model_copy(update=keys) if occurrence else Skipped(Skip.REPEATED, where)


def _message(value: Any, where: str, now: datetime) -> Message | Skipped | Lost:
    value = with_plain_role(value)
    role = value.get("role") if isinstance(value, dict) else None
    if role in ("system", "developer", "tool", "function"):
        return Skipped(Skip.NOT_CONVERSATION, where)
    try:
        entry = _Entry.model_validate(value)
    except ValidationError as error:
        return Lost(invalid(Skip.INVALID_MESSAGE, where, error), by_user=role == "user")
    if entry.tool_calls or entry.function_call:
        return Skipped(Skip.NOT_CONVERSATION, where)
    if not (text := entry.text).strip():
        return Skipped(Skip.NO_TEXT, where)
    # The keys depend on the reply, so `_conversation` sets them.
    return Message(id=NAME, session=NAME, role=Role(entry.role), text=text, at=now)


class _Seen:
    """The exchanges of one reading, in a temporary database: a large file has millions."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute(
            "CREATE TABLE seen (digest TEXT PRIMARY KEY, times INT, is_last INT) WITHOUT ROWID"
        )

    def count(self, digests: list[str]) -> list[int]:
        """How many conversations have now held each exchange, or 0 where it is a repeat.

        Conversations that open alike and then part each count in full. One that starts with the
        whole of an earlier one continues it, as in a log that writes the history at every turn.
        """
        times, repeated = [], 0
        for length, digest in enumerate(digests, 1):
            query = "SELECT times, is_last FROM seen WHERE digest = ?"
            before, is_last = self._database.execute(query, [digest]).fetchone() or (0, False)
            times.append(before)
            repeated = length if is_last else repeated
        times[repeated:] = [before + 1 for before in times[repeated:]]
        rows = [(d, n, d == digests[-1]) for d, n in zip(digests, times, strict=True)]
        self._database.executemany(
            "REPLACE INTO seen VALUES (?, ?, ?)", rows[max(repeated - 1, 0) :]
        )
        return [0] * repeated + times[repeated:]

    def close(self) -> None:
        self._database.close()
