"""Whether it is the owner who speaks, in a place where nobody else reads along."""

import os
from collections.abc import Collection
from contextvars import ContextVar
from typing import Any, NamedTuple

_TERMINALS = ("cli", "tui", "desktop")


class _Sender(NamedTuple):
    platform: str
    user: str
    direct_chat: str | None
    hermes_profile: str | None


# Hermes tells neither a turn's hook nor a command which chat it serves. But it handles each
# message in a task of its own, whose context both of them inherit.
_sender: ContextVar[_Sender | None] = ContextVar("teddy_sender", default=None)


def note_sender(event: Any, **_: object) -> None:
    _sender.set(None)  # If this message cannot be read, an inherited sender must not stand in.
    source = event.source
    platform = source.platform.value
    direct_chat = f"{platform}:{source.chat_id}" if source.chat_type == "dm" else None
    _sender.set(_Sender(platform, str(source.user_id or ""), direct_chat, source.profile))


def hermes_profile() -> str | None:
    sender = _sender.get()
    return sender.hermes_profile if sender else None


def has_the_turn(chats: Collection[str], platform: str, user: str) -> bool:
    if (sender := _sender.get()) is None:
        return platform in _TERMINALS and _outside_the_gateway()
    # A subagent or a scheduled job may inherit the sender, but has a platform of its own.
    return sender.direct_chat in chats and (platform, str(user)) == (sender.platform, sender.user)


def gave_the_command(chats: Collection[str]) -> bool:
    sender = _sender.get()
    return sender.direct_chat in chats if sender else _outside_the_gateway()


def _outside_the_gateway() -> bool:
    return os.environ.get("_HERMES_GATEWAY") != "1"
