"""Open WebUI's export: each chat has a tree of messages under `history`, or only their list."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from pydantic import BaseModel, ValidationError

from teddy.contracts.messages import Key, Message, Role
from teddy.contracts.values import UNDATED, Instant, Text, digest
from teddy.conversations.formats.branches import branch
from teddy.conversations.formats.records import Record
from teddy.conversations.formats.turns import (
    Lost,
    Read,
    Wordless,
    each_conversation,
    invalid,
    with_plain_role,
)
from teddy.conversations.import_records import Skip, Skipped

NAME = "open_webui"

_WORK = re.compile(
    r"""<details\s[^>]*?type=["'](?:reasoning|tool_calls|code_interpreter).*?(?:</details>|\Z)"""
    r"|\A\s*<think>.*?(?:</think>|\Z)",
    re.DOTALL,
)


class _History(BaseModel):
    messages: dict[str, Any] | None = None
    currentId: str | None = None  # noqa: N815


class _Chat(BaseModel):
    history: _History | None = None
    messages: list[Any] | None = None
    timestamp: Instant | None = None


class _Export(BaseModel):
    chat: _Chat
    created_at: Instant | None = None


class _Entry(BaseModel):
    id: Key | None = None
    role: str
    content: Text | list[dict[str, Any]] | None = None
    output: list[dict[str, Any]] | None = None
    timestamp: Instant | None = None
    done: bool | None = None
    error: Any = None
    files: list[Any] | None = None

    @property
    def text(self) -> str:
        """Newer releases may keep a reply only as the items of `output`."""
        parts: list[Any] = self.content if isinstance(self.content, list) else []
        for item in [] if self.content else self.output or []:
            match item:
                case {"type": "message", "content": list(said)}:
                    parts += said
        texts = (part.get("text") for part in parts if isinstance(part, dict))
        text = "\n".join(each for each in (self.content, *texts) if each and isinstance(each, str))
        return (text if self.role == Role.USER else _WORK.sub("", text)).strip()


def recognises(value: Any) -> bool:
    match value:
        case {"chat": {"history": _} | {"messages": list()}} | {"history": {"messages": _}}:
            return True
        case {"messages": [{"role": _, "parentId": _}, *_]}:
            return True
    return False


def messages(records: Iterable[Record | Skipped], now: datetime) -> Iterator[Message | Skipped]:
    return each_conversation(records, _conversation, now)


def _conversation(record: Record, _: datetime) -> Iterator[Read]:
    is_wrapped = isinstance(record.value, dict) and "chat" in record.value
    export = _Export.model_validate(record.value if is_wrapped else {"chat": record.value})
    values, others = _showing(export.chat)
    yield from [Skipped(Skip.OTHER_BRANCH, record.where)] * others
    if not values:
        yield Skipped(Skip.NO_TEXT, record.where)
        return
    # A chat gets a new id when it is cloned or imported, and its messages keep theirs.
    opening = values[0].get("id") if isinstance(values[0], dict) else None
    session = f"{NAME}:{digest(ascii(opening or values[0]))[:32]}"
    at = export.chat.timestamp or export.created_at or UNDATED
    for number, value in enumerate(values, 1):
        read = _message(value, number, session, f"{record.where}, message {number}", at)
        at = read.at if isinstance(read, Message) else at
        yield read


def _showing(chat: _Chat) -> tuple[list[Any], int]:
    """The messages of the branch that was showing, and how many others there are."""
    history = chat.history or _History()
    nodes = {key: node for key, node in (history.messages or {}).items() if isinstance(node, dict)}
    if not nodes:
        return chat.messages or [], 0
    parents = {key: str(node.get("parentId")) for key, node in nodes.items()}
    keys = branch(parents, history.currentId if history.currentId in nodes else [*nodes][-1])
    return [{"id": key} | nodes[key] for key in keys], len(nodes) - len(keys)


def _message(value: Any, number: int, session: str, where: str, at: datetime) -> Read:
    value = with_plain_role(value)
    try:
        entry = _Entry.model_validate(value)
    except ValidationError as error:
        by_user = isinstance(value, dict) and value.get("role") == Role.USER
        return Lost(invalid(Skip.INVALID_MESSAGE, where, error), by_user)
    if entry.role not in (Role.USER, Role.ASSISTANT):
        return Skipped(Skip.NOT_CONVERSATION, where)
    if entry.role == Role.ASSISTANT and (entry.done is False or entry.error):
        return Skipped(Skip.UNFINISHED_REPLY, where)
    if not (text := entry.text):
        skipped = Skipped(Skip.NO_TEXT, where)
        return Wordless(skipped) if entry.role == Role.ASSISTANT and entry.files else skipped
    id, role = entry.id or str(number), Role(entry.role)
    return Message(id=id, session=session, role=role, text=text, at=entry.timestamp or at)
