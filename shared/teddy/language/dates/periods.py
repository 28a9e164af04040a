"""Runs of days, and which June, Friday or winter a speaker means."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import Enum, auto
from typing import Self

from dateutil.easter import easter
from dateutil.relativedelta import MO, TH, relativedelta

from teddy.language.dates.regions import Region

DAY = timedelta(days=1)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "winter": 12}  # First month, in the north.
UNITS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
HOLIDAYS: dict[str, Callable[[int, Region], date]] = {
    "new_years_day": lambda year, _: date(year, 1, 1),
    "valentines": lambda year, _: date(year, 2, 14),
    "st_patricks": lambda year, _: date(year, 3, 17),
    "good_friday": lambda year, _: easter(year) - 2 * DAY,
    "easter_monday": lambda year, _: easter(year) + DAY,
    "easter": lambda year, _: easter(year),
    "halloween": lambda year, _: date(year, 10, 31),
    "thanksgiving": lambda year, region: (
        date(year, 10, 1) + relativedelta(weekday=MO(2))
        if region.country == "CA"
        else date(year, 11, 1) + relativedelta(weekday=TH(4))
    ),
    "christmas_eve": lambda year, _: date(year, 12, 24),
    "christmas": lambda year, _: date(year, 12, 25),
    "boxing_day": lambda year, _: date(year, 12, 26),
    "new_years_eve": lambda year, _: date(year, 12, 31),
}


class Tense(Enum):
    PAST = auto()
    UNMARKED = auto()
    FUTURE = auto()


@dataclass(frozen=True)
class Viewpoint:
    """Where a speaker stands in time."""

    today: date
    region: Region
    day_first: bool | None
    tense: Tense = Tense.UNMARKED
    small_hours: bool = False
    within: bool = False  # `today` is the edge of a period that the speaker named.

    def looking(self, tense: Tense, day: date) -> Self:
        """The view forwards or backwards from another day."""
        return replace(self, tense=tense, today=day, small_hours=False, within=True)


@dataclass(frozen=True, order=True)
class Period:
    first: date
    last: date

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1


def one_day(day: date) -> Period:
    return Period(day, day)


def lasting(first: date, length: relativedelta) -> Period:
    return Period(first, first + length - DAY)


def around(day: date, unit: str) -> Period:
    """The calendar day, week, weekend, month or year of `day`. A week begins on Monday."""
    monday = day - day.weekday() * DAY
    if unit == "weekend":
        return Period(monday + 5 * DAY, monday + 6 * DAY)
    first = {"day": day, "week": monday, "month": day.replace(day=1), "year": date(day.year, 1, 1)}
    return lasting(first[unit], UNITS[unit])


def season(name: str, year: int, region: Region) -> Period:
    month = (SEASONS[name] + 5) % 12 + 1 if region.southern else SEASONS[name]
    return lasting(date(year, month, 1), relativedelta(months=3))


def part(name: str, whole: Period) -> Period:
    """The early, mid or late third of a period. Of a week, that is of its working days."""
    if whole.days == 7:
        first, last = {"early": (0, 2), "mid": (1, 3), "late": (3, 6)}[name]
    else:
        third = 10 if 28 <= whole.days <= 31 else max(whole.days // 3, 1)
        first = min(("early", "mid", "late").index(name) * third, whole.days - 1)
        last = whole.days - 1 if name == "late" else min(first + third, whole.days) - 1
    return Period(whole.first + first * DAY, whole.first + last * DAY)


def valid_day(year: int, month: int, day: int) -> Period | None:
    try:
        return one_day(date(year, month, day))
    except ValueError:
        return None


def choose(periods: Iterable[Period | None], which: str | None, view: Viewpoint) -> Period | None:
    """The turn of a recurring period that "last", "next" or else the tense points to."""
    known = [period for period in periods if period]
    if which == "last":
        return max((p for p in known if p.last < view.today), default=None)
    if which in ("next", "coming"):
        return min((p for p in known if p.first > view.today), default=None)
    if view.tense is Tense.PAST:
        return max((p for p in known if p.first <= view.today), default=None)
    return min((p for p in known if p.last >= view.today), default=None)
