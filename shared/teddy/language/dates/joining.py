"""Joins single phrases into whole ones: "Friday next week", "3 to 10 May", "a week on Monday"."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import zip_longest

from teddy.language.dates import periods, phrases
from teddy.language.dates.forms import Form, count
from teddy.language.dates.patterns import RESCHEDULED
from teddy.language.dates.periods import DAY, UNITS, WEEKDAYS, Period, Tense, Viewpoint
from teddy.language.dates.phrases import Phrase

_COUNTED = r"(?P<count>\d{1,3}|an?|the) (?P<unit>day|night|week|month)s?"
_OFFSET = re.compile(rf"\b{_COUNTED} (?P<side>(?:on|from|after|before) )?$")
_FIRST_DAY = re.compile(
    r"(?<!\S)(?:the )?(?P<day>\d\d?)(?:th)? (?P<link>to|until|through|-|and) (?:the )?$"
)
_LAST_DAY = re.compile(
    r" (?:to|until|through|-) (?:the )?(?P<day>\d\d?)(?:th)?(?: (?:, )?(?P<year>20\d\d))?(?!\S)"
    r"(?! (?:day|week|people))"
)
_NTH = re.compile(
    rf"\b(?:the )?(?P<nth>[1-4]th|last) (?P<unit>week(?:end)?|{'|'.join(WEEKDAYS)}) (?:of|in) $"
)
_WEEK_OF = re.compile(r"\b(?:the )?(?P<unit>week|weekend) (?:of|commencing|beginning) $")
_TRAILING_PART = re.compile(r" (?:_ )?(early|mid|late)_part")
_BESIDE = re.compile(r" (?:(?:[-,(]|on|of|in|the|_|morning|afternoon|evening|night) ){0,3}")
_THROUGH = re.compile(r" (?:to|until|through|-) (?:the |in )?")
_RESCHEDULED = re.compile(RESCHEDULED)
_TO = re.compile(r"\bto (?:the )?$")
_LOOK_BACK = 40  # Characters: more than any of the patterns above can match.


def find(text: str) -> list[Phrase]:
    """The whole date phrases in a gloss, in order."""
    found = [_with_modifiers(phrase, text) for phrase in phrases.find(text)]
    # A modifier may have taken in the phrase before it: "the last Saturday of May".
    found = [a for a, b in zip_longest(found, found[1:]) if b is None or a.start < b.start]
    found = _merge(found, lambda a, b: _narrowed(a, b, text))
    found = _merge(found, lambda a, b: _ranged(a, b, text))
    return [_with_bare_day(phrase, text) for phrase in found]


def inside(narrow: Phrase, wide: Period, view: Viewpoint) -> Period | None:
    """What `narrow` names within `wide`, if it names exactly one such period."""
    first = narrow.resolve(view.looking(Tense.FUTURE, wide.first))
    last = narrow.resolve(view.looking(Tense.PAST, wide.last))
    if first and first.first < wide.first:  # The winter that a year opens in belongs to the last.
        first = last
    return first if first and first == last and wide.first <= first.first <= wide.last else None


def _merge(found: list[Phrase], join: Callable[[Phrase, Phrase], Phrase | None]) -> list[Phrase]:
    """Joins neighbours, at most three into one."""
    merged: list[Phrase] = []
    joins = 0
    for phrase in found:
        if merged and joins < 2 and (joined := join(merged[-1], phrase)):
            merged[-1], joins = joined, joins + 1
        else:
            merged.append(phrase)
            joins = 0
    return merged


def _narrowed(a: Phrase, b: Phrase, text: str) -> Phrase | None:
    """Two names for one time: "Friday the 14th", "June next year"."""
    if a.form is b.form or not _BESIDE.fullmatch(text, a.end, b.start):
        return None
    wide, narrow = sorted((a, b), key=lambda phrase: phrase.form.value)

    def resolve(view: Viewpoint) -> Period | None:
        whole = wide.resolve(view)
        if whole is None or whole.days > 1:
            return whole and (inside(narrow, whole, view) or whole)
        if narrow.form is not Form.WEEKDAY:
            return whole
        if "week" in text[wide.start : wide.end]:  # "In three weeks, on Friday."
            return inside(narrow, periods.around(whole.first, "week"), view)
        # The weekday checks the date: it may settle the year, or show a slip.
        readings = (whole, wide.resolve(replace(view, tense=Tense.PAST)))
        return next((day for day in readings if day and inside(narrow, day, view)), None)

    return Phrase(a.start, b.end, wide.form, resolve)


def _ranged(a: Phrase, b: Phrase, text: str) -> Phrase | None:
    between = text.endswith("between ", 0, a.start) and text[a.end : b.start] == " and "
    if _is_old_date(a, text) or not (between or _THROUGH.fullmatch(text, a.end, b.start)):
        return None

    def resolve(view: Viewpoint) -> Period | None:
        if a.form.value > b.form.value and a.form is not Form.WEEKDAY:  # "the 3rd to 10 May"
            last = b.resolve(view)
            first = last and a.resolve(view.looking(Tense.PAST, last.last))
        else:
            first = a.resolve(view)
            last = first and b.resolve(
                view if b.form is Form.FIXED else view.looking(Tense.FUTURE, first.first + DAY)
            )
        return Period(first.first, last.last) if first and last and first <= last else None

    return Phrase(a.start, b.end, min(a.form, b.form, key=lambda form: form.value), resolve)


def _is_old_date(phrase: Phrase, text: str) -> bool:
    """Tells "moved from Tuesday to Friday" from "moved to Tuesday to Friday"."""
    changed = _RESCHEDULED.search(text)
    return bool(changed) and not _before(_TO, phrase, text)


def _with_bare_day(phrase: Phrase, text: str) -> Phrase:
    """A span with a number for one end: "3-10 May", "May 3 to 10"."""
    if not re.search(r"\d", text[phrase.start : phrase.end]):
        return phrase
    match = _before(_FIRST_DAY, phrase, text)
    if match and not _is_old_date(replace(phrase, start=match.start()), text):
        first = int(match["day"])
        return _changed(
            replace(phrase, start=match.start()),
            lambda p: Period(p.first.replace(day=first), p.last) if 0 < first < p.first.day else p,
        )
    if (match := _LAST_DAY.match(text, phrase.end)) and not _is_old_date(phrase, text):
        last, year = int(match["day"]), match["year"]

        def extend(period: Period) -> Period | None:
            month = period.first.month
            start = periods.valid_day(int(year or period.first.year), month, period.first.day)
            end = start and periods.valid_day(start.first.year, month, last)
            return Period(start.first, end.last) if start and end and start < end else start

        return _changed(replace(phrase, end=match.end()), extend)
    return phrase


def _with_modifiers(phrase: Phrase, text: str) -> Phrase:
    if match := _TRAILING_PART.match(text, phrase.end):
        part = match[1]
        return _changed(replace(phrase, end=match.end()), lambda p: periods.part(part, p))
    if match := _before(_NTH, phrase, text):
        nth, unit = match["nth"], match["unit"]
        return _changed(replace(phrase, start=match.start()), lambda p: _nth(nth, unit, p))
    if match := _before(_WEEK_OF, phrase, text):
        whole = match["unit"]
        return _changed(
            replace(phrase, start=match.start()), lambda p: periods.around(p.first, whole)
        )
    if (match := _before(_OFFSET, phrase, text)) and _is_offset(match, phrase, text):
        steps = 1 if match["count"] == "the" else count(match["count"])
        shift = UNITS.get(match["unit"], UNITS["day"]) * steps
        shift *= -1 if match["side"] == "before " else 1
        return _changed(
            replace(phrase, start=match.start(), form=Form.FIXED),
            lambda p: Period(p.first + shift, p.last + shift) if p.days <= 2 else None,
        )
    return phrase


def _is_offset(match: re.Match[str], phrase: Phrase, text: str) -> bool:
    """Tells "a week on Friday" from "for a week from Friday" and "twice a week on Friday"."""
    if text.endswith(("in ", "for ", "once ", "twice ", "times "), 0, match.start()):
        return False
    if match["side"] in ("after ", "before "):
        return True
    named = text[phrase.start : phrase.end]
    is_day = named in ("today", "tomorrow") or (match["side"] and named.endswith("day"))
    return bool(is_day) and match["unit"] == "week" and match["count"] != "the"


def _nth(nth: str, unit: str, month: Period) -> Period:
    """The first, second or last week, weekend or weekday of a month."""
    first = month.last - 6 * DAY if nth == "last" else month.first + (int(nth[0]) - 1) * 7 * DAY
    if unit == "week":
        return periods.lasting(first, UNITS["week"])
    weekday = WEEKDAYS.index("saturday" if unit == "weekend" else unit)
    day = first + (weekday - first.weekday()) % 7 * DAY
    return periods.around(day, "weekend" if unit == "weekend" else "day")


def _before(pattern: re.Pattern[str], phrase: Phrase, text: str) -> re.Match[str] | None:
    return pattern.search(text, max(phrase.start - _LOOK_BACK, 0), phrase.start)


def _changed(phrase: Phrase, change: Callable[[Period], Period | None]) -> Phrase:
    return replace(phrase, resolve=lambda view: (p := phrase.resolve(view)) and change(p))
