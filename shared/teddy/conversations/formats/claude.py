"""Claude.ai's export: each conversation lists its `chat_messages`."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from teddy.contracts.messages import Key, Message, Role
from teddy.contracts.values import UNDATED, Instant, Text, storable
from teddy.conversations.formats.branches import branch
from teddy.conversations.formats.records import Record
from teddy.conversations.formats.turns import Lost, Read, Wordless, each_conversation, invalid
from teddy.conversations.import_records import Skip, Skipped

NAME = "claude"
MEMORIES = "memories.json"

_NO_PARENT = "00000000-0000-4000-8000-000000000000"
_LONGEST_NOTES = 200_000
_NOT_SAID = ("thinking", "tool_use", "tool_result")


class _Conversation(BaseModel):
    uuid: Key
    chat_messages: list[Any] | None = None
    current_leaf_message_uuid: str | None = None
    created_at: Instant | None = None
    updated_at: Instant | None = None


class _Block(BaseModel):
    type: str = "text"
    text: Text | None = None


class _Entry(BaseModel):
    uuid: Key | None = None
    sender: Literal["human", "assistant"]
    content: list[_Block | None] | None = None
    text: Text | None = None
    created_at: Instant | None = None
    stop_reason: str | None = None

    @property
    def has_work(self) -> bool:
        return any(block.type in _NOT_SAID for block in self.content or [] if block)

    @property
    def said(self) -> str:
        """`text` flattens every block, thoughts and tools too, so it is the last resort."""
        blocks = [block for block in self.content or [] if block and block.type == "text"]
        said = "\n\n".join(block.text for block in blocks if block.text)
        return said if said or self.has_work else self.text or ""


def recognises(value: Any) -> bool:
    return isinstance(value, dict) and "chat_messages" in value


def notes(value: Any) -> str:
    """Of a record in `MEMORIES`. What it holds on each project is about the work, and left out."""
    match value:
        case {"conversations_memory": str(text)}:
            return storable(text[:_LONGEST_NOTES])
    return ""


def messages(records: Iterable[Record | Skipped], now: datetime) -> Iterator[Message | Skipped]:
    return each_conversation(records, _conversation, now)


def _conversation(record: Record, _: datetime) -> Iterator[Read]:
    conversation = _Conversation.model_validate(record.value)
    if not conversation.chat_messages:
        yield Skipped(Skip.NO_TEXT, record.where)
        return
    others = _other_branches(conversation.chat_messages, conversation.current_leaf_message_uuid)
    at = conversation.created_at or conversation.updated_at or UNDATED
    for number, value in enumerate(conversation.chat_messages, 1):
        where = f"{record.where}, message {number}"
        if number in others:
            yield Skipped(Skip.OTHER_BRANCH, where)
            continue
        read = _message(value, number, f"{NAME}:{conversation.uuid}", where, at)
        at = read.at if isinstance(read, Message) else at
        yield read


def _other_branches(values: list[Any], leaf: str | None) -> set[int]:
    """The numbers of the messages that were replaced. Older exports name no parents."""
    numbers: dict[str, int] = {}
    parents: dict[str, str] = {}
    for number, value in enumerate(values, 1):
        match value:
            case {"uuid": str(key), "parent_message_uuid": str(parent)}:
                numbers[key], parents[key] = number, parent
    if parents.keys().isdisjoint(parents.values()):
        return set()
    keys = branch(parents, leaf if leaf in parents else next(reversed(parents)))
    # Above a gap in the chain, nothing says which messages were replaced.
    known_from = 0 if parents[keys[0]] == _NO_PARENT else numbers[keys[0]]
    return {numbers[key] for key in parents.keys() - keys if numbers[key] > known_from}


def _message(value: Any, number: int, session: str, where: str, at: datetime) -> Read:
    try:
        entry = _Entry.model_validate(value)
        if entry.stop_reason in ("user_canceled", "error"):
            return Skipped(Skip.UNFINISHED_REPLY, where)
        if not (text := entry.said).strip():
            skipped = Skipped(Skip.NOT_CONVERSATION if entry.has_work else Skip.NO_TEXT, where)
            return Wordless(skipped) if entry.has_work and entry.sender == "assistant" else skipped
        return Message(
            id=entry.uuid or str(number),
            session=session,
            role=Role.USER if entry.sender == "human" else Role.ASSISTANT,
            text=text,
            at=entry.created_at or at,
        )
    except ValidationError as error:
        by_user = isinstance(value, dict) and value.get("sender") == "human"
        return Lost(invalid(Skip.INVALID_MESSAGE, where, error), by_user)
