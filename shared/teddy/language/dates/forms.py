"""The forms that a date takes in a gloss: their patterns, and how each is resolved."""

import re
from collections.abc import Callable
from datetime import date
from enum import Enum, auto

from teddy.language.dates import periods
from teddy.language.dates.patterns import after, not_after
from teddy.language.dates.periods import (
    DAY,
    HOLIDAYS,
    MONTHS,
    UNITS,
    WEEKDAYS,
    Period,
    Tense,
    Viewpoint,
    around,
    choose,
    one_day,
    valid_day,
)


class Form(Enum):
    FIXED = auto()  # "tomorrow", "3 May 2025", "last June": it happens once.
    YEAR = auto()
    SEASON = auto()  # From here on, the words could name a time that comes round again.
    MONTH = auto()
    DAY_OF_YEAR = auto()
    DAY_OF_MONTH = auto()
    WEEKDAY = auto()


Match = re.Match[str]
Rule = Callable[[Match, Viewpoint], Period | None]


_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(MONTHS, start=1)}
_WEEKDAY_NUMBERS = {name[:3]: number for number, name in enumerate(WEEKDAYS)}
_STEPS = {"last": -1, "next": 1, "coming": 1}
RULES: list[tuple[str, Form, Rule]] = []


def _rule(form: Form, *patterns: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        RULES.extend((pattern, form, rule) for pattern in patterns)
        return rule

    return register


@_rule(Form.FIXED, "(?:today|tonight|tomorrow|yesterday)")
def _near_day(match: Match, view: Viewpoint) -> Period:
    today = view.today
    if match[0] == "yesterday":
        return one_day(today - DAY)
    if match[0] == "tomorrow":
        # Before bed it may mean "when I wake", so both days are kept.
        return Period(today if view.small_hours else today + DAY, today + DAY)
    return one_day(today - DAY if view.small_hours and view.tense is Tense.PAST else today)


@_rule(
    Form.WEEKDAY,
    r"(?:{WHICH} )?(?=[a-z]+day){WEEKDAY}",
    r"{WHICH} {WEEKDAY}(?! (?:nav|is|was|cream|hat))",
    r"(?:{AFTER_IN}|{AFTER_TO}){WEEKDAY}{NO_NOUN}",
    r"{NO_PERSON}{WEEKDAY}(?= (?:morning|afternoon|evening|night|at \d|\d+:|\d+th|the \d+th))",
    r"(?<!ly )(?=mon|wed){NO_PERSON}{WEEKDAY}{NO_NOUN}",
)
def _weekday(match: Match, view: Viewpoint) -> Period | None:
    which, monday = match.groupdict().get("which"), around(view.today, "week").first
    day = monday + _WEEKDAY_NUMBERS[match["weekday"][:3]] * DAY
    if which == "next":
        return one_day(day + 7 * DAY)
    days = [day + weeks * 7 * DAY for weeks in (-1, 0, 1)]
    # On a Friday, "on Friday" is another Friday: the speaker would have said "today".
    today_counts = which == "this" or view.small_hours or view.within
    return choose((one_day(d) for d in days if today_counts or d != view.today), which, view)


@_rule(
    Form.DAY_OF_YEAR,
    r"{DAY} [-/] {MONTH}(?: [-/] {YEAR})?",
    r"(?:the )?{DAY}{NO_VERB} (?:of )?{MONTH}(?! (?:the )?\d\d?th)(?: (?:, |of )?{YEAR})?",
    r"{NO_PERSON}(?:year (?P<year_first>\d{4}) in |this )?{MONTH} (?:the )?{DAY}{NO_MEASURE}"
    r"(?: (?:, )?{YEAR})?",
)
def _day_and_month(match: Match, view: Viewpoint) -> Period | None:
    return _day_of_year(_month_number(match), int(match["day"]), match, view)


@_rule(Form.FIXED, r"{YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)")
def _year_first_date(match: Match, view: Viewpoint) -> Period | None:
    return valid_day(int(match["year"]), int(match["month"]), int(match["day"]))


@_rule(
    Form.DAY_OF_YEAR,
    r"(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.]{YEAR}",
    r"(?P<a>\d\d?)/(?P<b>\d\d?)/(?P<year>\d\d)",
    r"(?:{AFTER_IN}|{AFTER_TO}|(?<=day )|(?<=\bthe )|(?<=born )|(?=[1-3]\d/\d\b|\d\d/0))"
    r"(?!24/7|1/[234]\b|(?<!on )\d+/10\b)(?P<a>[0-3]?\d)/(?P<b>[0-3]?\d){NO_NOUN}",
    r"(?<=\bthe )(?P<a>\d\d?)\.(?P<b>\d\d?)(?= \.)",
)
def _numeric_date(match: Match, view: Viewpoint) -> Period | None:
    a, b = int(match["a"]), int(match["b"])
    day_first = a > 12 if a == b or max(a, b) > 12 else view.day_first
    if day_first is None:
        return None
    return _day_of_year(b, a, match, view) if day_first else _day_of_year(a, b, match, view)


@_rule(
    Form.DAY_OF_MONTH,
    r"(?<!\bin )the (?![123]th){DAY}(?<=th){NO_MEASURE}{NO_NOUN}",
    after("on by for until from to starting between") + r"the {DAY}(?<=th){NO_MEASURE}{NO_NOUN}",
    r"(?:the )?{DAY}(?<=th)(?= of (?:this|next|last) month)",
    r"(?:(?<=\bon )|(?<=day )|(?<=month )|(?<=month _ ))(?:the )?{DAY}(?<=th){NO_NOUN}",
    r"(?<!\bthe )(?=[1-3]?\dth to [1-3]?\dth){DAY}",
    after("mon wed sat sun due now") + r"{DAY}(?<=th){NO_NOUN}",
    after(" ".join(f"the.{day}" for day in WEEKDAYS)) + r"{DAY}{NO_MEASURE}(?! \w+ \d{4})",
)
def _day_of_month(match: Match, view: Viewpoint) -> Period | None:
    months = (view.today + UNITS["month"] * step for step in range(-2, 3))
    return choose((valid_day(m.year, m.month, int(match["day"])) for m in months), None, view)


@_rule(
    Form.MONTH,
    r"{PART}?{WHICH}{NO_VERB} {MONTH}",
    r"{PART}?{MONTH} (?:, |of )?{YEAR}",
    r"year {YEAR} in {MONTH}",
    r"(?:(?<=week of )|(?<=weekend of )|(?<=day of )){MONTH}",
    r"{PART}{MONTH}",
    r"{AFTER_IN}(?<!\bon )(?!mar\b){MONTH}(?!'s)",
    r"(?:{AFTER_TO})(?!(?:mar|jan|june|april|may|march) [a-z]){MONTH}(?!'s)",
    r"(?=january|february|september|october|november|december){MONTH}",
)
def _month(match: Match, view: Viewpoint) -> Period | None:
    month = _month_number(match)
    return _yearly(lambda year: around(date(year, month, 1), "month"), match, view)


@_rule(
    Form.SEASON,
    r"{PART}?{WHICH} {SEASON}",
    r"{PART}?{SEASON} (?:of )?{YEAR}",
    r"{PART}{SEASON}",
    r"(?:{AFTER_IN}|{AFTER_TO}|(?<=\bover )|(?<=\bof )|(?<=year ))"
    r"(?:the )?{SEASON}(?! (?:asleep|apart))",
)
def _season(match: Match, view: Viewpoint) -> Period | None:
    return _yearly(lambda year: periods.season(match["season"], year, view.region), match, view)


@_rule(
    Form.SEASON,
    r"{WHICH} {HOLIDAY}",
    r"(?:{AFTER_IN}|{AFTER_TO}|(?<=\bat )|(?<=\bover )){HOLIDAY}(?: {YEAR})?{NO_NOUN}",
)
def _holiday(match: Match, view: Viewpoint) -> Period | None:
    return _yearly(lambda year: one_day(HOLIDAYS[match["holiday"]](year, view.region)), match, view)


@_rule(
    Form.FIXED,
    not_after("my her his our their") + r"{PART}?{WHICH} (?P<unit>week|month|year)(?! of )",
    r"(?P<part>early|mid|late) (?:the )?(?P<unit>week|month|year)",
)
def _calendar_unit(match: Match, view: Viewpoint) -> Period:
    steps = _STEPS.get(match.groupdict().get("which", ""), 0)
    return _part(match, around(view.today + UNITS[match["unit"]] * steps, match["unit"]))


@_rule(
    Form.MONTH, r"(?:{AFTER_IN}|{AFTER_TO})(?:calendar )?week (?P<number>[1-4]?\d|5[0-2])(?! of )"
)
def _numbered_week(match: Match, view: Viewpoint) -> Period | None:
    number = max(int(match["number"]), 1)
    return _yearly(lambda year: around(date.fromisocalendar(year, number, 1), "week"), match, view)


@_rule(Form.FIXED, r"the (?P<unit>week|weekend|month|year) (?P<side>after next|before last)")
def _unit_but_one(match: Match, view: Viewpoint) -> Period:
    step = UNITS[match["unit"].removesuffix("end")] * (2 if match["side"] == "after next" else -2)
    return around(view.today + step, match["unit"])


@_rule(Form.WEEKDAY, r"{WHICH} weekend", r"(?:at|on|over|for) (?:the )?weekend")
def _weekend(match: Match, view: Viewpoint) -> Period | None:
    which = match.groupdict().get("which")
    weekends = [around(view.today + weeks * 7 * DAY, "weekend") for weeks in (-1, 0, 1)]
    return weekends[-1] if which == "next" else choose(weekends, which, view)


@_rule(
    Form.FIXED,
    r"(?<!once )(?<!twice )(?<!times )in {COUNT} {UNIT}(?! (?:a|per|of|old)\b)(?: time)?",
    r"{COUNT} {UNIT} (?:from now|away(?! from)|to go)",
)
def _from_now(match: Match, view: Viewpoint) -> Period | None:
    # In the past tense it says how long something took: "I lost a stone in two months".
    return None if view.tense is Tense.PAST else _shifted(match, view.today, 1)


@_rule(Form.FIXED, r"{COUNT} {UNIT} (?:ago|back)(?: today)?")
def _ago(match: Match, view: Viewpoint) -> Period:
    return _shifted(match, view.today, -1)


@_rule(
    Form.FIXED,
    r"(?:the )?(?P<side>last|past|next) {COUNT} {UNIT}(?! of\b)",
    r"the (?P<side>past) {UNIT}",
)
def _stretch(match: Match, view: Viewpoint) -> Period:
    length = UNITS[match["unit"]] * count(match.groupdict().get("count", "a"))
    if match["side"] == "next":
        return Period(view.today, view.today + length)
    return Period(view.today - length, view.today)


@_rule(Form.YEAR, r"(?:{AFTER_IN}|{PART}|(?<=year )|(?<=\bfrom )){YEAR}{NO_MEASURE}")
def _year(match: Match, view: Viewpoint) -> Period:
    return _part(match, around(date(int(match["year"]), 1, 1), "year"))


def count(word: str) -> int:
    return {"a": 1, "an": 1, "few": 3}.get(word) or int(word)


def _month_number(match: Match) -> int:
    return _MONTH_NUMBERS[match["month"][:3]]


def _day_of_year(month: int, day: int, match: Match, view: Viewpoint) -> Period | None:
    if view.tense is Tense.UNMARKED:  # "Exam 3 March", said on the 12th, is not next year's.
        view = view.looking(Tense.FUTURE, view.today - 14 * DAY)
    return _yearly(lambda year: valid_day(year, month, day), match, view)


def _yearly(
    in_year: Callable[[int], Period | None], match: Match, view: Viewpoint
) -> Period | None:
    named, now = match.groupdict(), view.today.year
    if written := named.get("year") or named.get("year_first"):
        year = int(written)
        if year < 100:
            year += 2000 if 2000 + year <= now + 10 else 1900
        return (whole := in_year(year)) and _part(match, whole)
    turns = (in_year(year) for year in range(now - 4, now + 5))  # Far enough for 29 February.
    return choose((_part(match, turn) for turn in turns if turn), named.get("which"), view)


def _part(match: Match, whole: Period) -> Period:
    name = match.groupdict().get("part")
    return periods.part(name, whole) if name else whole


def _shifted(match: Match, today: date, sign: int) -> Period:
    """Days and weeks are counted exactly; months and years name a whole month or year."""
    unit = match["unit"]
    counts = (2, 5) if match["count"] == "few" else (count(match["count"]),)
    grain = "day" if unit == "week" else unit
    ends = sorted(around(today + UNITS[unit] * (sign * n), grain) for n in counts)
    return Period(ends[0].first, ends[-1].last)
