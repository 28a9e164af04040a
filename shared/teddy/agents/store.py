"""An agent's conversations, as following and importing read them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from teddy.contracts.feeds import DirectChat, Trouble
from teddy.contracts.messages import Message
from teddy.conversations.import_records import Skipped
from teddy.conversations.intake import IntakeStep
from teddy.errors import TeddyError


class StoreUnavailable(TeddyError):
    def __init__(self, message: str, trouble: Trouble) -> None:
        super().__init__(message)
        self.trouble = trouble


@dataclass(frozen=True)
class Part:
    """As much as is taken in by one transaction."""

    take: IntakeStep
    """`operations.messages.of` makes one from messages."""
    cursor: str
    """Where to go on after this part. Only the agent reads it, and it holds no conversation."""
    is_last: bool
    position: int = 0
    """How much of the store's `size` has been read."""
    skipped: Sequence[Skipped] = ()
    messages: Callable[[datetime], Sequence[Message]] = lambda _: ()
    """All of them after a time, known or not, so that an import can restore what has expired."""


class Store(Protocol):
    def direct_chats(self) -> list[DirectChat]:
        """Those in which one person writes, the latest first."""

    def size(self) -> int:
        """In any unit, for showing progress."""

    def has_backlog(self, cursor: str | None) -> bool:
        """Whether so much lies past the cursor that Ambient should wait for the end of it."""

    def parts(
        self,
        chats: Collection[str],
        since: datetime,
        cursor: str | None,
        clock: Callable[[], datetime],
    ) -> Iterator[Part]:
        """What the owner said after `since`, in the terminal and in these chats.

        With no cursor, or one from a store that has been replaced, it starts at the start. There
        is always a last part. A profile's agents share its sessions and routes, so the keys of
        both must differ from every other agent's.
        """
