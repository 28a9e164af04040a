"""How a session's rows become turns, and how a turn is known again when Hermes has copied it.

Row ids are no identity, since `/retry`, `/branch` and compaction write old turns anew. A turn is
known by its marks instead. They use the question's last line and the reply's first, which stay
as they are when Hermes merges neighbouring rows.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from teddy.contracts.values import digest
from teddy.conversations.import_records import Skip
from teddy.integrations.hermes import row_text
from teddy.integrations.hermes.owner import OwnSession
from teddy.integrations.hermes.state import Row, instant

_MARKED_LENGTH = 2_000
_BULK_PACE = 1e-5
"""Seconds between rows that Hermes inserts together, and dates itself."""
_BRANCH_PACE = 0.05
"""A branch is copied a row at a time, yet faster than any model answers."""


class Said(NamedTuple):
    row: int
    at: datetime
    text: str


@dataclass(frozen=True, slots=True)
class Turn:
    session: OwnSession
    questions: tuple[Said, ...]
    reply: Said
    moment: str
    """When it was answered. A copy that kept its timestamps has the same."""
    place: str
    """What was asked, and after which reply. A retry has the same, and a real repeat has not."""
    wording: str
    redated: bool
    """It is a copy with fresh timestamps, so only its wording can tell whether it is known."""

    @property
    def marks(self) -> set[str]:
        return {self.moment, self.place, self.wording}

    def is_among(self, marks: set[str]) -> bool:
        telling = {self.moment, self.place} | ({self.wording} if self.redated else set())
        return not telling.isdisjoint(marks)


@dataclass(frozen=True, slots=True)
class Mirror:
    """Hermes does not label one, so this is any assistant row that no model finished."""

    session: OwnSession
    said: Said
    key: str


def ends_a_turn(row: Row) -> bool:
    finished = row.role == "assistant" and row.finish_reason == "stop" and not row.calls_tools
    return finished and not (row.undone or row.hidden)


@dataclass(slots=True)
class Transcript:
    """One session, heard row by row."""

    session: OwnSession
    _questions: list[Said] = field(default_factory=list)
    _last_line: str = ""
    _follows: float | None = None
    """The timestamp of the latest reply or summary."""
    _summarised: bool = False
    """A summary stands after the questions, so their own reply may be gone."""
    _previous: float = 0.0

    def hear(self, row: Row) -> Said | Turn | Mirror | Skip:
        """A question of the owner's is `Said`, and comes again in the turn that answers it."""
        pace = _BRANCH_PACE if self.session.is_branch else _BULK_PACE
        redated, self._previous = 0 < row.stamp - self._previous < pace, row.stamp
        text = "" if row.hidden else row_text.text_of(row.content)
        if row_text.holds_summary(text):
            self._follows, self._summarised = row.stamp, True
            if row.role != "user":
                return Skip.NOT_CONVERSATION
        if row.role == "assistant" and text and not (row.finish_reason or row.calls_tools):
            return Skip.REPEATED if redated else self._mirror(row, text)
        if row.undone:
            return Skip.UNDONE
        if ends_a_turn(row):
            return self._answer(row, text, redated=redated)
        if row.role == "user" and (question := row_text.by_owner(text)):
            return self._ask(row, question)
        return Skip.NOT_CONVERSATION

    def _ask(self, row: Row, text: str) -> Said:
        if self._summarised:
            self._questions, self._summarised = [], False
        self._questions.append(Said(row.id, instant(row.stamp), text))
        self._last_line = text.rpartition("\n")[2].strip()[-_MARKED_LENGTH:]
        return self._questions[-1]

    def _answer(self, row: Row, text: str, *, redated: bool) -> Turn | Skip:
        questions, follows = tuple(self._questions), self._follows
        self._questions, self._follows = [], row.stamp
        if not (questions and text):
            return Skip.NOT_CONVERSATION
        if redated and self._summarised:
            return Skip.REPEATED
        first_line = text.partition("\n")[0].strip()
        return Turn(
            self.session,
            questions,
            Said(row.id, instant(row.stamp), text),
            moment=_mark("moment", row.stamp, first_line),
            place=_mark("place", follows or self.session.id, self._last_line),
            wording=_mark("wording", self._last_line, first_line),
            redated=redated,
        )

    def _mirror(self, row: Row, text: str) -> Mirror:
        said = Said(row.id, instant(row.stamp), text)
        return Mirror(self.session, said, _mark("mirror", row.stamp, text))


def _mark(kind: str, *facts: object) -> str:
    """Marks are stored, so what goes into one must never change."""
    return f"{kind}:{digest([str(fact) for fact in facts])[:32]}"
