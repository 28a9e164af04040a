"""Tells an event from a fact, and resolves its local date from the time at which it was said.

`glossing` rewrites a sentence in plain English, `phrases` finds the `forms` of date in it and
`joining` joins them, `cues` reads the words around them, and `events` decides.
"""

import re
from datetime import date, datetime

from teddy.language.dates import events, joining, regions
from teddy.language.dates.glossing import Gloss, gloss
from teddy.language.dates.occurrences import When, distance, next_occurrence
from teddy.language.dates.periods import UNITS, Tense, Viewpoint
from teddy.language.dates.times import time_of_day

__all__ = [
    "YEARS",
    "Tense",
    "When",
    "date_phrases",
    "distance",
    "last_day",
    "names_days",
    "next_occurrence",
    "of_event",
    "period",
    "time_of_day",
    "when",
]

SMALL_HOURS_END = 4
YEARS = range(1900, 2200)  # Outside these a clock is wrong, and arithmetic could overflow.

_A_DAY = re.compile(r"day\b|tomorrow|\b\d\d?(?:th)?\b(?! (?:week|month))")
_LENGTH = re.compile(r"\b(?:(?P<count>\d{1,3})|an?) (?P<unit>day|week|month)s?\b(?! ago)")
_DAY_FIRST = {"de": True, "es": True, "fr": True, "pt": True, "it": True, "zh": False, "ja": False}


def when(text: str, said_at: datetime) -> When | None:
    """The dates of the event in `text`, or None for a fact. `said_at` is in the profile's zone."""
    if said_at.year not in YEARS:
        return None
    words = gloss(text)
    small_hours = said_at.hour < SMALL_HOURS_END
    view = _viewpoint(words, said_at.date(), str(said_at.tzinfo), Tense.UNMARKED, small_hours)
    return events.judge(words.text, view)


def of_event(text: str, said_at: datetime, *, tense: Tense = Tense.UNMARKED) -> When:
    """For a text that is known to tell of an event, so that any date in it may be the event's.

    A tense that is given overrules the text's own.
    """
    words, small_hours = gloss(text), said_at.hour < SMALL_HOURS_END
    view = _viewpoint(words, said_at.date(), str(said_at.tzinfo), tense, small_hours)
    return events.dated(words.text, view)


def period(query: str, today: date, zone: str = "UTC") -> tuple[date, date] | None:
    """The first and last day of the time that a question names. With no tense, it is the past."""
    if today.year not in YEARS:
        return None
    words = gloss(query)
    found = events.mentions(words.text, _viewpoint(words, today, zone, Tense.PAST))
    for mention in found:
        if named := mention.period:
            since = re.search(r"\bsince (?:the )?$", mention.clause.before)
            return named.first, max(named.last, today) if since else named.last
    return None


def date_phrases(text: str) -> list[tuple[int, int]]:
    """Where each date phrase starts and ends in `text`."""
    words = gloss(text)
    return [words.source(phrase.start, phrase.end) for phrase in joining.find(words.text)]


def names_days(text: str) -> bool:
    """Whether its dates are given to the day, as "3 to 9 May" is and "next week" is not."""
    glossed = gloss(text).text
    return any(_A_DAY.search(glossed, each.start, each.end) for each in joining.find(glossed))


def last_day(text: str, said_at: datetime) -> date | None:
    """The end of the time ahead that `text` names, by a date or by its length."""
    words, today = gloss(text), said_at.date()
    if length := _LENGTH.search(words.text):
        end: date = today + UNITS[length["unit"]] * int(length["count"] or 1)
        return end
    view = _viewpoint(words, today, str(said_at.tzinfo), Tense.FUTURE)
    named = (phrase.resolve(view) for phrase in joining.find(words.text))
    return max((each.last for each in named if each and each.last >= today), default=None)


def _viewpoint(
    words: Gloss, today: date, zone: str, tense: Tense, small_hours: bool = False
) -> Viewpoint:
    region = regions.of(zone)
    by_language, by_zone = _DAY_FIRST.get(words.language), region.day_first
    orders = {by_language, by_zone} - {None}
    day_first = orders.pop() if len(orders) == 1 else None
    return Viewpoint(today, region, day_first, tense, small_hours)
