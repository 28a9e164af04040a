"""What an import is given, whatever it reads: messages, and an account of all the rest."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from teddy.contracts.memory import ExportedEntry
from teddy.contracts.messages import Message


class Skip(StrEnum):
    """Why a record did not become a message."""

    NOT_CONVERSATION = auto()
    NO_TEXT = auto()
    UNFINISHED_REPLY = auto()
    UNANSWERED = auto()
    OTHER_BRANCH = auto()
    DO_NOT_REMEMBER = auto()
    REPEATED = auto()
    NOT_THE_OWNERS = auto()
    UNDONE = auto()
    UNKNOWN_KEY = auto()
    """Only the key is left out. It is told once for a whole import."""

    NOT_UTF8 = auto()
    NOT_JSON = auto()
    TOO_LARGE = auto()
    TOO_DEEP = auto()
    CUT_OFF = auto()
    UNREAD_FILE = auto()
    INVALID_CONVERSATION = auto()
    INVALID_MESSAGE = auto()
    REPLY_LOST = auto()
    FUTURE_DATED = auto()

    @property
    def is_damage(self) -> bool:
        """Whether something was lost, as opposed to left out by design."""
        return self not in _BY_DESIGN


_BY_DESIGN = {
    Skip.NOT_CONVERSATION,
    Skip.NO_TEXT,
    Skip.UNFINISHED_REPLY,
    Skip.UNANSWERED,
    Skip.OTHER_BRANCH,
    Skip.DO_NOT_REMEMBER,
    Skip.REPEATED,
    Skip.NOT_THE_OWNERS,
    Skip.UNDONE,
    Skip.UNKNOWN_KEY,
}


@dataclass(frozen=True)
class Skipped:
    reason: Skip
    where: str
    """Such as `line 12`."""
    detail: str = ""
    """Names the cause, and never holds conversation text."""


@dataclass(frozen=True)
class Reading:
    format: str
    size: int
    """Bytes in all."""
    position: Callable[[], int]
    """Bytes read so far."""
    records: Iterator[Message | Skipped]
    """Each session's messages come in order."""
    entries: Sequence[ExportedEntry] = ()
    """Of an export of Teddy's own."""
    notes: str = ""
    """What the assistant itself had noted of the owner."""
