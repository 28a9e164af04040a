"""An event's dates: when it next comes round, and how far off it is in words."""

from dataclasses import dataclass
from datetime import date
from typing import Self

from dateutil.relativedelta import relativedelta

from teddy.language.dates.periods import MONTHS, UNITS, WEEKDAYS, Period, around

JUST_PASSED = 7  # Days for which a yearly event is spoken of as past, and not as a year off.


@dataclass(frozen=True)
class When:
    """An event's first day, if known; its last, if it is a span or vague; whether it recurs."""

    on: date | None = None
    until: date | None = None
    yearly: bool = False

    @classmethod
    def of(cls, period: Period, *, yearly: bool = False) -> Self:
        return cls(period.first, period.last if period.days > 1 else None, yearly)

    @classmethod
    def every_year(cls, period: Period, today: date) -> Self:
        """Dated at its next turn. 29 February waits for a leap year, so that the day is kept."""
        turns = (t for t in _turns(period, today, years=9) if t.last >= today)
        return cls.of(next(t for t in turns if t.first.day == period.first.day), yearly=True)


def next_occurrence(when: When, today: date) -> date | None:
    """The first day of the turn that is under way or comes next; None if it is over or undated.

    In a common year, 29 February falls on the 28th.
    """
    return next((turn.first for turn in _all_turns(when, today) if turn.last >= today), None)


def distance(when: When, today: date) -> str:
    """How far off the event is, in English: "yesterday", "in 3 days, on Friday", "next month"."""
    turns = _all_turns(when, today)
    if not turns:
        return "date unknown"
    period = next((t for t in turns if (today - t.last).days <= JUST_PASSED), turns[-1])
    if period.days == 1:
        return _day_words(period.first, today)
    for unit in ("weekend", "week", "month", "year"):
        step = UNITS[unit.removesuffix("end")]
        for word, day in (("last", today - step), ("this", today), ("next", today + step)):
            if period == around(day, unit):
                return f"{word} {unit}"
    if period == around(period.first, "month"):
        return f"in {MONTHS[period.first.month - 1].title()} {period.first.year}"
    if period.last < today:
        return f"ended {_day_words(period.last, today)}"
    if period.first < today:
        return f"ends {_day_words(period.last, today)}"
    if (period.first - today).days >= 14:
        return f"starts {_day_words(period.first, today)}"
    return f"between {_short_words(period.first, today)} and {_short_words(period.last, today)}"


def _all_turns(when: When, today: date) -> list[Period]:
    if when.on is None:
        return []
    period = Period(when.on, when.until or when.on)
    return _turns(period, today, years=2) if when.yearly else [period]


def _turns(period: Period, today: date, years: int) -> list[Period]:
    shifts = (relativedelta(years=today.year + n - period.first.year) for n in range(-1, years))
    return [Period(period.first + shift, period.last + shift) for shift in shifts]


def _day_words(day: date, today: date) -> str:
    days = (day - today).days
    if abs(days) <= 1:
        return ("yesterday", "today", "tomorrow")[days + 1]
    weekday = f", on {WEEKDAYS[day.weekday()].title()}" if abs(days) < 7 else ""
    return f"in {_length(days)}{weekday}" if days > 0 else f"{_length(-days)} ago{weekday}"


def _short_words(day: date, today: date) -> str:
    days = (day - today).days
    return ("today", "tomorrow")[days] if days <= 1 else f"{_length(days)} from now"


def _length(days: int) -> str:
    if days < 14:
        return f"{days} days"
    if days < 60:
        return f"{round(days / 7)} weeks"
    if days < 700:
        return f"{round(days / 30.44)} months"
    return f"{round(days / 365.25)} years"
