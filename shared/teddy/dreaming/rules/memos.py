"""What Dreaming has done about a subject, and what that leaves it free to do.

Entries are reworded, merged and replaced, so a memo keeps several signs of its subject: the entry,
its days, its sources, and salted digests of its words.
"""

import secrets
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import StrEnum, auto
from hashlib import blake2s

from teddy.contracts.dreaming import Phase
from teddy.contracts.memory import Entry
from teddy.dreaming.rules.occasions import HALF_A_YEAR, Turn, turn_near
from teddy.language import subjects

MOST_UNSENT = 3
"""After this many messages that never left, a chat model is not asked again for a while."""


class Did(StrEnum):
    RAISED = auto()
    REHEARSED = auto()
    UNSENT = auto()
    """It was raised, and the message certainly never left."""
    JUDGED = auto()
    """A chat model saw the occasion, and let it pass."""
    DROPPED = auto()
    """By the owner, wherever the event moves to."""
    DROPPED_DATE = auto()
    """By the writer. On a new date the event is back."""
    UNWELCOME = auto()


@dataclass(frozen=True, slots=True)
class Event:
    entry: Entry
    replaced: tuple[Entry, ...] = ()
    """The entries whose place it has taken: the same event before it was moved."""

    @property
    def entries(self) -> tuple[Entry, ...]:
        return (self.entry, *self.replaced)

    @property
    def source_ids(self) -> frozenset[str]:
        return frozenset(id for each in self.entries for id in each.source_ids)

    @property
    def words(self) -> frozenset[str]:
        return frozenset(word for each in self.entries for word in subjects.words(each.text))


@dataclass(frozen=True, slots=True)
class Memo:
    did: Did
    day: date
    run_id: str | None
    source_ids: frozenset[str]
    expires_at: datetime | None = None
    entry_id: int | None = None
    """None for a message about no event that was known then."""
    turn: Turn | None = None
    yearly: bool = False
    salt: str = ""
    digests: frozenset[str] = frozenset()

    def shared(self, stems: Set[str]) -> int:
        return len(self.digests & _digests(subjects.spellings(stems), self.salt))

    def is_subject_of(self, stems: Set[str]) -> bool:
        """Half of the shorter's words will do, as an unwelcome message costs more than none."""
        shared = self.shared(stems)
        return shared > 0 and 2 * shared >= min(len(self.digests), len(subjects.subject(stems)))


def signs(stems: Set[str]) -> tuple[str, frozenset[str]]:
    """A new salt, and the subject's digests under it."""
    salt = secrets.token_hex(8)
    return salt, _digests(subjects.subject(stems), salt)


def of_event(did: Did, event: Event, now: datetime, run_id: str | None = None) -> Memo:
    """`now` is in the owner's zone."""
    entry, today = event.entry, now.date()
    known = (entry.id, turn_near(entry, today), entry.yearly, *signs(event.words))
    return Memo(did, today, run_id, event.source_ids, _expiry(did, now), *known)


def of_message(
    did: Did, source_ids: Iterable[str], now: datetime, run_id: str, subject: Set[str] = frozenset()
) -> Memo:
    """For a message about no known event."""
    salt, digests = signs(subject)
    cited, expires_at = frozenset(source_ids), _expiry(did, now)
    return Memo(did, now.date(), run_id, cited, expires_at, salt=salt, digests=digests)


def of_follow_up(run_id: str, due_at: datetime, now: datetime) -> Memo:
    """The owner has dropped the one that this run booked."""
    return Memo(Did.DROPPED, now.date(), run_id, frozenset(), due_at + HALF_A_YEAR)


def _expiry(did: Did, now: datetime) -> datetime | None:
    if did is Did.JUDGED:  # Tomorrow may be a better day.
        return datetime.combine(now.date() + timedelta(days=1), time(), now.tzinfo)
    return now + HALF_A_YEAR if did in (Did.RAISED, Did.REHEARSED) else None


def is_declined(event: Event, memos: Iterable[Memo]) -> bool:
    """Whether it was dropped, or a message on its subject was unwelcome."""

    def declines(memo: Memo) -> bool:
        match memo.did:
            case Did.DROPPED:
                return _concerns(memo, event)
            case Did.DROPPED_DATE:
                return _concerns(memo, event) and _same_days(memo, event.entry)
            case Did.UNWELCOME:
                return _concerns(memo, event) or memo.is_subject_of(event.words)
        return False

    return any(map(declines, memos))


def is_unwelcome(text: str, source_ids: Collection[str], memos: Iterable[Memo]) -> bool:
    return any(
        not memo.source_ids.isdisjoint(source_ids) or memo.is_subject_of(subjects.words(text))
        for memo in memos
        if memo.did is Did.UNWELCOME
    )


def used_phases(event: Event, turn: Turn, memos: Iterable[Memo], *, rehearsing: bool) -> set[Phase]:
    """A yearly event has one message for both. A rehearsal uses up only other rehearsals."""
    counted = (Did.RAISED, Did.REHEARSED) if rehearsing else (Did.RAISED,)
    used = {
        (memo.turn or turn).phase_on(memo.day) for memo in _about(event, memos, counted, turn=turn)
    }
    return set(Phase) if used and event.entry.yearly else used


def is_judged(event: Event, turn: Turn, today: date, memos: Sequence[Memo]) -> bool:
    """Whether a chat model has had its say, so that the occasion alone is worth no other call."""
    unsent = [each for each in _about(event, memos, [Did.UNSENT], turn=turn) if each.day == today]
    return len(unsent) >= MOST_UNSENT or any(_about(event, memos, [Did.JUDGED], turn=turn))


def _about(
    event: Event, memos: Iterable[Memo], kinds: Collection[Did], *, turn: Turn
) -> Iterator[Memo]:
    for memo in memos:
        this_turn = abs((memo.turn.first if memo.turn else memo.day) - turn.first) < HALF_A_YEAR
        if memo.did in kinds and this_turn and _concerns(memo, event):
            yield memo


def _concerns(memo: Memo, event: Event) -> bool:
    same_source = not memo.source_ids.isdisjoint(event.source_ids)
    if memo.entry_id is None:
        return same_source
    if any(each.id == memo.entry_id for each in event.entries):
        return True
    # One exchange may tell of two events, and one word may name two, but not on the same day.
    return any(_same_days(memo, each) for each in event.entries) and (
        same_source or (memo.yearly and event.entry.yearly) or memo.shared(event.words) > 0
    )


def _same_days(memo: Memo, entry: Entry) -> bool:
    turn = memo.turn and turn_near(entry, memo.turn.first)
    return bool(turn and memo.turn and turn.overlaps(memo.turn))


def _digests(stems: Iterable[str], salt: str) -> frozenset[str]:
    key = salt.encode()
    return frozenset(blake2s(stem.encode(), key=key, digest_size=5).hexdigest() for stem in stems)
