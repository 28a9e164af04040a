"""Whether it is the owner who speaks, in a place where nobody else reads along."""

import os
import sys
from collections.abc import Collection
from contextvars import ContextVar
from typing import Any, NamedTuple

from . import surfaces
from .client import home_of


class _Sender(NamedTuple):
    platform: str
    user: str
    direct_chat: str | None
    hermes_profile: str | None
    local_chat: str | None


# Hermes tells neither a turn's hook nor a command which chat it serves. But it handles each
# message in a task of its own, whose context both of them inherit.
_sender: ContextVar[_Sender | None] = ContextVar("teddy_sender", default=None)


def note_sender(event: Any, **_: object) -> None:
    _sender.set(None)  # If this message cannot be read, an inherited sender must not stand in.
    source = event.source
    platform = source.platform.value
    direct_chat = f"{platform}:{source.chat_id}" if source.chat_type == "dm" else None
    local_chat = source.chat_id if surfaces.is_local(str(source.chat_id)) else None
    user = str(source.user_id or "")
    _sender.set(_Sender(platform, user, direct_chat, source.profile, local_chat))


def hermes_profile() -> str | None:
    sender = _sender.get() or _of_a_local_session()
    return sender.hermes_profile if sender else None


def has_the_turn(chats: Collection[str], platform: str, user: str, session: str) -> bool:
    """A subagent or a scheduled job may inherit the sender, but has a platform of its own."""
    sender = _sender.get()
    if sender and not sender.local_chat:
        is_the_sender = (platform, str(user)) == (sender.platform, sender.user)
        return is_the_sender and sender.direct_chat in chats
    if platform not in (*surfaces.TERMINALS, "local"):
        return False
    if sender:
        return _is_at_a_terminal(sender, platform)
    stored = surfaces.looked_up(home_of(None), session)
    return platform != "local" and _outside_the_gateway() if stored is None else stored


def gave_the_command(chats: Collection[str]) -> bool:
    if (sender := _sender.get() or _of_a_local_session()) is None:
        return _outside_the_gateway()
    if sender.local_chat:
        return _is_at_a_terminal(sender, sender.platform)
    return sender.direct_chat in chats


def _of_a_local_session() -> _Sender | None:
    """For a command from the terminal or the desktop app, newer gateways call no hook first."""
    bound = getattr(sys.modules.get("gateway.session_context"), "get_session_env", None)
    if bound is None or not surfaces.is_local(chat := bound("HERMES_SESSION_CHAT_ID", "")):
        return None
    platform, profile = bound("HERMES_SESSION_PLATFORM", ""), bound("HERMES_SESSION_PROFILE", "")
    return _Sender(platform, "", None, profile or None, chat)


def _is_at_a_terminal(sender: _Sender, platform: str) -> bool:
    stored = surfaces.looked_up(home_of(sender.hermes_profile), sender.local_chat or "")
    return platform in surfaces.TERMINALS if stored is None else stored


def _outside_the_gateway() -> bool:
    return os.environ.get("_HERMES_GATEWAY") != "1"
