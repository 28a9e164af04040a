"""Which of a session's events are the owner's questions, and the answers to them alone.

By default all direct chats share one session, so each message is judged by itself.
"""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from teddy.contracts.messages import Message, Role
from teddy.contracts.values import Instant
from teddy.conversations.import_records import Skip
from teddy.integrations.openclaw.channel import WEB_CHAT
from teddy.integrations.openclaw.state import Event, instant

_PEOPLES_CLIENTS = ("webchat", "ui", "cli")
"""The other modes are those of programs."""
_NOT_SHOWN = re.compile(
    r"\[\[[\w :.-]+\]\]|^ *MEDIA:.*|\b(?:NO_REPLY|HEARTBEAT_OK)\b", re.MULTILINE
)
_INSTANT = TypeAdapter[datetime](Instant)


class Open(NamedTuple):
    """What the next answer in a session will answer."""

    session: str | None = None
    """Teddy's, of the owner's last question."""
    shared: bool = False
    """Somebody else has asked too, so the answer may hold their words."""
    failed: bool = False
    """The model failed. Another may yet answer, but a new question starts afresh."""


def hear(event: Event, waiting: Open, routes: Mapping[str, str]) -> tuple[Open, Message | Skip]:
    """`routes` are those of the owner's conversations, by id."""
    match event.body:
        case None:
            return waiting._replace(shared=True), Skip.INVALID_MESSAGE
        case {"type": "reset"}:
            return Open(), Skip.NOT_CONVERSATION
        case {"type": "message", "message": {"role": "user"} as message}:
            waiting = Open() if waiting.failed else waiting
            if (session := _owners_session(message, routes)) is None:
                return waiting._replace(shared=True), Skip.NOT_THE_OWNERS
            return waiting._replace(session=session), _said(event, message, Role.USER, session)
        case {"type": "message", "message": {"role": "assistant"} as message}:
            return _answer(event, message, waiting)
    return waiting, Skip.NOT_CONVERSATION


def _answer(event: Event, message: dict[str, Any], waiting: Open) -> tuple[Open, Message | Skip]:
    # OpenClaw itself is the provider of what it records as delivered.
    if message.get("provider") == "openclaw" or message.get("stopReason") == "toolUse":
        return waiting, Skip.NOT_CONVERSATION
    if message.get("stopReason") != "stop":
        return waiting._replace(failed=True), Skip.UNFINISHED_REPLY
    if waiting.shared or waiting.session is None:
        return Open(), Skip.NOT_THE_OWNERS
    return Open(), _said(event, message, Role.ASSISTANT, waiting.session)


def _owners_session(message: dict[str, Any], routes: Mapping[str, str]) -> str | None:
    match None if message.get("provenance") else message.get("__openclaw"):
        case {"senderIsOwner": True, "transport": {"conversationRef": str(conversation)}}:
            return routes.get(conversation)
        case {"senderIsOwner": True, "transport": {"clients": [{"mode": mode}, *_]}}:
            return WEB_CHAT if mode in _PEOPLES_CLIENTS else None
    return None


def _said(event: Event, message: dict[str, Any], role: Role, session: str) -> Message | Skip:
    text = _text_of(message.get("content"))
    if not (text := (text if role is Role.USER else _NOT_SHOWN.sub("", text)).strip()):
        return Skip.NO_TEXT
    try:
        stamp = (event.body or {}).get("timestamp")
        return Message(
            id=event.id,
            session=session,
            role=role,
            text=text,
            at=_INSTANT.validate_python(stamp or instant(message.get("timestamp"))),
            route=None if session == WEB_CHAT else session,
        )
    except ValidationError:
        return Skip.INVALID_MESSAGE


def _text_of(content: object) -> str:
    texts = []
    for part in content if isinstance(content, list) else [content]:
        match part:
            case str(text) | {"type": "text", "text": str(text)}:
                texts.append(text)
    return "\n".join(texts)
