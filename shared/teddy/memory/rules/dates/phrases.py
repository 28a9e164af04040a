"""The single date phrases of a gloss: one pattern and one function for each form."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto
from functools import cache, partial

from teddy.memory.rules.dates import periods
from teddy.memory.rules.dates.periods import (
    DAY,
    HOLIDAYS,
    MONTHS,
    SEASONS,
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


@dataclass(frozen=True)
class Phrase:
    start: int
    end: int
    form: Form
    resolve: Callable[[Viewpoint], Period | None]


Match = re.Match[str]
Rule = Callable[[Match, Viewpoint], Period | None]


def _after(*words: str) -> str:
    return "(?:" + "|".join(rf"(?<=\b{word} )" for word in words) + ")"


_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(MONTHS, start=1)}
_WEEKDAY_NUMBERS = {name[:3]: number for number, name in enumerate(WEEKDAYS)}
_STEPS = {"last": -1, "next": 1, "coming": 1}
_NOT_A_MEASURE = r"""(?!\s(?:%|percent|(?:day|week|month|year|hour|minute|mile|time|cup|inch)s?
    |k|km|kg|lbs?|mg|floor|grade|of\s(?:a|an|the|my)|people|kids)\b|\s%|[.:/]\d)""".replace(
    "\n    ", ""
)
_NOT_THE_VERB_MAY = r"(?! may (?:be|have|not|need|come|get|go|want|well|seem|sound|help|take)\b)"
_PIECES = {
    "WHICH": r"(?P<which>this|next|last|coming)",
    "PART": r"(?:(?P<part>early|mid|late) (?:of )?(?:the )?)",
    "MONTH": rf"(?P<month>{'|'.join(MONTHS)}|{'|'.join(_MONTH_NUMBERS)})\b",
    "WEEKDAY": rf"(?P<weekday>{'|'.join(WEEKDAYS)}|mon|wed|sat|sun)\b",
    "SEASON": rf"(?P<season>{'|'.join(SEASONS)})\b",
    "HOLIDAY": rf"(?P<holiday>{'|'.join(HOLIDAYS)})\b",
    "DAY": r"(?P<day>[0-3]?\d)(?:th)?\b",
    "YEAR": r"(?P<year>(?:19|20)\d\d)\b",
    "COUNT": r"(?:(?:about|around|like|just|exactly|another) )?(?P<count>\d{1,3}|an?|few)",
    "UNIT": r"(?P<unit>day|week|month|year)s?\b",
    "ALONE": _NOT_A_MEASURE,
    "NOT_MAY": _NOT_THE_VERB_MAY,
    "TIMED": _after("in", "on", "by", "for", "until", "since", "during", "around", "starting"),
    "TO": _after("to", "from", "through", "between", "not"),
    "CALLED": r"(?<!\bi )(?<!\bwe )(?<!daughter )(?<!sister )(?<!named )(?<!called )",
    "PHRASE_ENDS": r"""(?=$|\s(?:[^a-z\d]|\d+:|(?:at|and|or|but|so|to|until|through|for|in|i|we|is
        |with|of\s(?:this|next|last)|next|this|if|when|now|then|my|will|go|was|did|which|after
        |instead|because|btw|lol|morning|night|evening|afternoon|appointment)\b))""".replace(
        "\n        ", ""
    ),
}
_RULES: list[tuple[str, Form, Rule]] = []


def _rule(form: Form, *patterns: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        _RULES.extend((pattern, form, rule) for pattern in patterns)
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
    r"(?:{TIMED}|{TO}|(?<=\bis )){WEEKDAY}{PHRASE_ENDS}",
    r"{CALLED}{WEEKDAY}(?= (?:morning|afternoon|evening|night|at \d|\d+:|\d+th|the \d+th))",
    r"(?<!ly )(?=mon|wed){CALLED}{WEEKDAY}{PHRASE_ENDS}",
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
    r"(?:the )?{DAY}{NOT_MAY} (?:of )?{MONTH}(?! (?:the )?\d\d?th)(?: (?:, |of )?{YEAR})?",
    r"{CALLED}(?:year (?P<year_first>\d{{4}}) )?{MONTH} (?:the )?{DAY}{ALONE}(?: (?:, )?{YEAR})?",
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
    r"(?:{TIMED}|{TO}|(?<=\bis )|(?<=day )|(?<=\bdue )|(?<=\bthe )|(?<=born ))(?!24/7|1/[234]\b)"
    r"(?P<a>\d\d?)/(?P<b>\d\d?){PHRASE_ENDS}",
    r"(?P<a>\d\d)/(?P<b>0\d){ALONE}",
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
    r"the {DAY}(?<=th){ALONE}{PHRASE_ENDS}",
    r"(?:(?<=\bon )|(?<=day )){DAY}(?<=th){PHRASE_ENDS}",
)
def _day_of_month(match: Match, view: Viewpoint) -> Period | None:
    months = (view.today + UNITS["month"] * step for step in range(-2, 3))
    return choose((valid_day(m.year, m.month, int(match["day"])) for m in months), None, view)


@_rule(
    Form.MONTH,
    r"{PART}?{WHICH}{NOT_MAY} {MONTH}",
    r"{PART}?{MONTH} (?:, |of )?{YEAR}",
    r"year {YEAR} {MONTH}",
    r"{PART}{MONTH}",
    r"{TIMED}(?<!\bon )(?!mar\b){MONTH}(?!'s)",
    r"(?:{TO}|(?<=\bis )|(?<=\bdue ))(?!(?:mar|jan|june|april|may|march) [a-z]){MONTH}(?!'s)",
    r"(?=january|february|july|september|october|november|december){MONTH}",
)
def _month(match: Match, view: Viewpoint) -> Period | None:
    month = _month_number(match)
    return _yearly(lambda year: around(date(year, month, 1), "month"), match, view)


@_rule(
    Form.SEASON,
    r"{PART}?{WHICH} {SEASON}",
    r"{PART}?{SEASON} (?:of )?{YEAR}",
    r"{PART}{SEASON}",
    r"(?:{TIMED}|{TO}|(?<=\bover )|(?<=\bof )|(?<=year ))(?:the )?{SEASON}(?! (?:asleep|apart))",
)
def _season(match: Match, view: Viewpoint) -> Period | None:
    return _yearly(lambda year: periods.season(match["season"], year, view.region), match, view)


@_rule(
    Form.SEASON,
    r"{WHICH} {HOLIDAY}",
    r"(?:{TIMED}|{TO}|(?<=\bat )|(?<=\bover )|(?<=\bis )){HOLIDAY}(?: {YEAR})?{PHRASE_ENDS}",
)
def _holiday(match: Match, view: Viewpoint) -> Period | None:
    return _yearly(lambda year: one_day(HOLIDAYS[match["holiday"]](year, view.region)), match, view)


@_rule(
    Form.FIXED,
    r"{PART}?(?<!\bmy )(?<!\bher )(?<!\bhis ){WHICH} (?P<unit>week|month|year)(?! of (?!the \d))",
    r"(?P<part>early|mid|late) (?:the )?(?P<unit>week|month|year)",
)
def _calendar_unit(match: Match, view: Viewpoint) -> Period:
    steps = _STEPS.get(match.groupdict().get("which", ""), 0)
    return _part(match, around(view.today + UNITS[match["unit"]] * steps, match["unit"]))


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


@_rule(Form.FIXED, r"{COUNT} {UNIT} (?:ago|back)")
def _ago(match: Match, view: Viewpoint) -> Period:
    return _shifted(match, view.today, -1)


@_rule(Form.FIXED, r"(?:the|last|coming) (?P<side>last|past|next) (?:{COUNT} )?{UNIT}(?! of\b)")
def _stretch(match: Match, view: Viewpoint) -> Period:
    length = UNITS[match["unit"]] * count(match["count"] or "a")
    if match["side"] == "next":
        return Period(view.today, view.today + length)
    return Period(view.today - length, view.today)


@_rule(Form.YEAR, r"(?:{TIMED}|{PART}|(?<=year )|(?<=\bfrom )){YEAR}{ALONE}")
def _year(match: Match, view: Viewpoint) -> Period:
    return _part(match, around(date(int(match["year"]), 1, 1), "year"))


def find(text: str) -> list[Phrase]:
    """The phrases in a gloss, in order. Of two that overlap, the longer is kept."""
    found = [
        Phrase(*match.span(), _form(match, form), partial(rule, match))
        for pattern, form, rule in _compiled()
        for match in pattern.finditer(text)
    ]
    kept: list[Phrase] = []
    taken: set[int] = set()
    for phrase in sorted(found, key=lambda phrase: phrase.start - phrase.end):
        if taken.isdisjoint(places := range(phrase.start, phrase.end)):
            taken.update(places)
            kept.append(phrase)
    return sorted(kept, key=lambda phrase: phrase.start)


def count(word: str) -> int:
    return {"a": 1, "an": 1, "few": 3}.get(word) or int(word)


@cache
def _compiled() -> list[tuple[re.Pattern[str], Form, Rule]]:
    return [
        (re.compile(rf"(?<!\S){pattern.format_map(_PIECES)}(?!\S)"), form, rule)
        for pattern, form, rule in _RULES
    ]


def _form(match: Match, form: Form) -> Form:
    named = match.groupdict()
    pinned = named.get("which") or named.get("year") or named.get("year_first")
    return Form.FIXED if pinned and form is not Form.YEAR else form


def _month_number(match: Match) -> int:
    return _MONTH_NUMBERS[match["month"][:3]]


def _day_of_year(month: int, day: int, match: Match, view: Viewpoint) -> Period | None:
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
