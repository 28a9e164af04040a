"""ChatGPT's export: each conversation is a tree of nodes, under `mapping`."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from teddy.contracts.messages import Key, Message, Role
from teddy.contracts.values import UNDATED, Instant
from teddy.conversations.formats.branches import branch
from teddy.conversations.formats.records import Record
from teddy.conversations.formats.turns import Lost, Read, Wordless, each_conversation, invalid
from teddy.conversations.import_records import Skip, Skipped

NAME = "chatgpt"

# The app draws these as links and cards. Only an entity's name is part of the sentence.
_ENTITY = re.compile('\ue200entity\ue202\\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201')
_MARKUP = re.compile(" ?(?:\ue200[^\ue200\ue201]*\ue201|【[0-9:]+†[^【】]*】)|[\ue203-\ue206]")
_BLOCK = re.compile(r":::\w+\{[^\n]*\}\s*(.*?)\s*(?::::|\Z)", re.DOTALL)


class _Node(BaseModel):
    parent: str | None = None
    message: Any = None


class _Conversation(BaseModel):
    id: Key = Field(validation_alias=AliasChoices("conversation_id", "id"))
    mapping: dict[str, _Node | None] = {}
    current_node: str | None = None
    create_time: Instant | None = None
    update_time: Instant | None = None
    is_do_not_remember: bool = False


class _Author(BaseModel):
    role: Literal["user", "assistant", "system", "developer", "tool", "critic"]


class _Content(BaseModel):
    content_type: str = "text"
    parts: list[Any] | None = None


class _Metadata(BaseModel):
    is_visually_hidden_from_conversation: bool | None = None
    is_user_system_message: bool | None = None
    is_thinking_preamble_message: bool | None = None
    finish_details: dict[str, Any] | None = None


class _Entry(BaseModel):
    author: _Author
    content: _Content | None = None
    metadata: _Metadata | None = None
    create_time: Instant | None = None
    update_time: Instant | None = None
    recipient: str | None = None
    channel: str | None = None
    status: str | None = None
    end_turn: bool | None = None

    @property
    def is_conversation(self) -> bool:
        metadata = self.metadata or _Metadata()
        return (
            self.author.role in ("user", "assistant")
            and (self.content or _Content()).content_type in ("text", "multimodal_text")
            and self.recipient in (None, "all")
            and self.channel in (None, "final")
            and not metadata.is_visually_hidden_from_conversation
            and not metadata.is_user_system_message
            and not metadata.is_thinking_preamble_message
        )

    @property
    def is_unfinished_reply(self) -> bool:
        finish = (self.metadata or _Metadata()).finish_details or {}
        # A spoken reply is whole even where it does not end the turn.
        is_typed = (self.content or _Content()).content_type == "text"
        return self.author.role == "assistant" and (
            self.status not in (None, "finished", "finished_successfully")
            or (self.end_turn is False and is_typed)
            or finish.get("type") == "interrupted"
        )

    @property
    def shows_a_picture(self) -> bool:
        parts = (self.content or _Content()).parts or []
        kinds = (part.get("content_type") for part in parts if isinstance(part, dict))
        return self.author.role != "user" and "image_asset_pointer" in kinds

    @property
    def text(self) -> str:
        texts = []
        for part in (self.content or _Content()).parts or []:
            match part:
                case str(text) | {"content_type": "audio_transcription", "text": str(text)} if text:
                    texts.append(text)
        text = _without_markup("\n".join(texts))
        return text if self.author.role == "user" else _without_blocks(text)


def recognises(value: Any) -> bool:
    match value:
        case {"mapping": _, "current_node": _}:
            return True
        case {"mapping": dict(nodes)}:
            return any(isinstance(node, dict) and "message" in node for node in nodes.values())
    return False


def messages(records: Iterable[Record | Skipped], now: datetime) -> Iterator[Message | Skipped]:
    return each_conversation(records, _conversation, now)


def _conversation(record: Record, _: datetime) -> Iterator[Read]:
    conversation = _Conversation.model_validate(_without_nulls(record.value))
    nodes = {key: node for key, node in conversation.mapping.items() if node}
    if conversation.is_do_not_remember or not nodes:
        yield Skipped(Skip.DO_NOT_REMEMBER if nodes else Skip.NO_TEXT, record.where)
        return
    leaf = conversation.current_node if conversation.current_node in nodes else _last_leaf(nodes)
    keys = branch({key: node.parent for key, node in nodes.items()}, leaf)
    others = [key for key in nodes.keys() - keys if nodes[key].message]
    if keys and nodes[keys[0]].parent is None:
        yield from [Skipped(Skip.OTHER_BRANCH, record.where)] * len(others)
    else:
        detail = "the chain of parents is broken"
        yield from [Skipped(Skip.INVALID_MESSAGE, record.where, detail)] * len(others)
    at = conversation.create_time or conversation.update_time or UNDATED
    for number, key in enumerate((key for key in keys if nodes[key].message is not None), 1):
        where = f"{record.where}, message {number}"
        read = _message(nodes[key].message, key, f"{NAME}:{conversation.id}", where, at)
        at = read.at if isinstance(read, Message) else at
        yield read


def _without_markup(text: str) -> str:
    # Most texts have none, and the patterns would take a third of the whole reading time.
    if not any(opener in text for opener in "\ue200\ue203【"):
        return text
    return _MARKUP.sub("", _ENTITY.sub(r"\1", text))


def _without_blocks(text: str) -> str:
    """The app draws a letter or an essay in a box of its own."""
    return _BLOCK.sub(r"\1", text) if ":::" in text else text


def _without_nulls(value: Any) -> Any:
    return {k: v for k, v in value.items() if v is not None} if isinstance(value, dict) else value


def _last_leaf(nodes: dict[str, _Node]) -> str | None:
    """Where an export names no current node, the branch that was written last stands in."""

    def written(key: str) -> float:
        match nodes[key].message:
            case {"create_time": int(time) | float(time)}:
                return time
        return 0

    parents = {node.parent for node in nodes.values()}
    return max((key for key in reversed(nodes) if key not in parents), key=written, default=None)


def _message(value: Any, key: str, session: str, where: str, at: datetime) -> Read:
    try:
        entry = _Entry.model_validate(value)
        if not entry.is_conversation:
            skipped = Skipped(Skip.NOT_CONVERSATION, where)
            return Wordless(skipped) if entry.shows_a_picture else skipped
        if entry.is_unfinished_reply:
            return Skipped(Skip.UNFINISHED_REPLY, where)
        if not (text := entry.text).strip():
            skipped = Skipped(Skip.NO_TEXT, where)
            return Wordless(skipped) if entry.shows_a_picture else skipped
        at = entry.create_time or entry.update_time or at
        return Message(id=key, session=session, role=Role(entry.author.role), text=text, at=at)
    except ValidationError as error:
        skipped = invalid(Skip.INVALID_MESSAGE, where, error)
    match value:
        case {"author": {"role": "user"}}:
            return Lost(skipped, by_user=True)
    return Lost(skipped)
