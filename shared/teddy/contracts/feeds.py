"""Which part of an agent's home is a profile's."""

import re
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from teddy.contracts.values import LONG_AGO, Contract, Instant


def _is_a_chat(chat: str) -> str:
    if not (re.fullmatch(r"[a-z][a-z0-9_-]*:\S+", chat) and chat.isprintable()):
        raise ValueError("expected a platform and a chat id, such as telegram:123")
    return chat


def _is_absolute(path: Path) -> Path:
    if not (path.is_absolute() and str(path).isprintable() and len(str(path)) <= 1_024):
        raise ValueError("expected an absolute path")
    return path


Chat = Annotated[str, Field(max_length=200), AfterValidator(_is_a_chat)]
"""A direct chat with all its threads, such as `telegram:123`."""
AbsolutePath = Annotated[Path, AfterValidator(_is_absolute)]


class Feed(Contract):
    """The owner's terminal sessions and these direct chats, from `since` on."""

    home: AbsolutePath
    chats: tuple[Chat, ...] = Field((), max_length=50)
    since: Instant = LONG_AGO


class Trouble(StrEnum):
    """Why a store is unavailable."""

    ABSENT = auto()
    LOCKED = auto()
    UNREADABLE = auto()
    UNKNOWN_LAYOUT = auto()


class FeedHealth(Contract):
    """Fit for status: it holds no path and no chat."""

    trouble: Trouble | None
    read_at: Instant | None
    """When intake last reached the end of the store."""
    lag_seconds: int
    """Since then, or since following began. Whatever was said in this time may be missing."""


class DirectChat(Contract):
    chat: Chat
    name: str | None
    sessions: int
    last_active_at: Instant
