"""On which days an event may be brought up."""

from dataclasses import dataclass
from datetime import date, timedelta

from teddy.contracts.dreaming import Phase
from teddy.contracts.memory import Entry
from teddy.language.dates import When, next_occurrence

LINGERS = timedelta(days=3)
"""For how long an item is still an occasion when it is over. Nothing older is caught up."""
LONGEST = timedelta(days=31)
"""A longer span, such as "this summer", gives no day on which to write."""
HALF_A_YEAR = timedelta(days=183)

_DAY = timedelta(days=1)
_A_MONTH = timedelta(days=28)


@dataclass(frozen=True, slots=True)
class Turn:
    """The days of an event, or of one year's turn of it."""

    first: date
    last: date

    @property
    def length(self) -> timedelta:
        return self.last - self.first + _DAY

    @property
    def when(self) -> When:
        return When(self.first, self.last if self.last > self.first else None)

    def overlaps(self, other: "Turn") -> bool:
        return self.first <= other.last and other.first <= self.last

    def phase_on(self, day: date) -> Phase:
        return Phase.AFTER if day > self.last else Phase.BEFORE

    def has_opened(self, phase: Phase, day: date) -> bool:
        return day > self.last if phase is Phase.AFTER else self.first - day <= _DAY


def turn_from(entry: Entry, day: date) -> Turn | None:
    """The first turn that is not over on this day."""
    first = next_occurrence(When(entry.on, entry.until, entry.yearly), day)
    if first is None or entry.on is None:
        return None
    return Turn(first, first + ((entry.until or entry.on) - entry.on))


def turn_near(entry: Entry, day: date) -> Turn | None:
    if entry.yearly:
        return turn_from(entry, day - HALF_A_YEAR)
    return Turn(entry.on, entry.until or entry.on) if entry.on else None


def due_phase(turn: Turn, today: date) -> Phase | None:
    """Nothing is due in the middle of a span, nor ahead of "next month", which is any day in it."""
    if turn.length > LONGEST:
        return None
    if _DAY <= today - turn.last <= LINGERS:
        return Phase.AFTER
    if timedelta() <= turn.first - today <= _DAY and turn.length < _A_MONTH:
        return Phase.BEFORE
    return None
