"""Turns a model's "Friday" or "two weeks" into a time, since models work out dates badly."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from teddy.language import dates

_NUMBERS = "one two three four five six seven eight nine ten eleven twelve"
_COUNTS = {word: count for count, word in enumerate(_NUMBERS.split(), 1)}
_COUNTS |= {"a": 1, "an": 1, "couple": 2, "few": 3}
_LENGTH = re.compile(
    rf"\b(\d{{1,4}}|{'|'.join(_COUNTS)})(?: of)? (hour|day|week|month|year)s?\b(?! (?:ago|on|from))"
)
_LONGEST_PHRASE = 80


def start_of(phrase: str, said_at: datetime) -> datetime | None:
    """When the time that is named begins. `said_at` is in the owner's zone."""
    named = _named(phrase, said_at)
    return _midnight(named.on, said_at) if isinstance(named, dates.When) else named


def end_of(phrase: str, said_at: datetime) -> datetime | None:
    """When it is over: "until Monday" takes in all of Monday."""
    named = _named(phrase, said_at)
    if not isinstance(named, dates.When):
        return named
    last = named.until or named.on
    return _midnight(last + timedelta(days=1), said_at) if last else None


def _named(phrase: str, said_at: datetime) -> datetime | dates.When | None:
    phrase = phrase.strip()[:_LONGEST_PHRASE]
    with suppress(ValueError):
        return dates.When(min(date.fromisoformat(phrase), date(9000, 1, 1)))
    with suppress(ValueError):
        moment = datetime.fromisoformat(phrase)
        return moment if moment.tzinfo else moment.replace(tzinfo=said_at.tzinfo)
    if length := _LENGTH.search(phrase.lower()):
        count = min(_COUNTS.get(length[1]) or int(length[1]), 1_000)
        return said_at + relativedelta(**{f"{length[2]}s": count})  # type: ignore[arg-type]
    return dates.when(f"It will be {phrase}", said_at)


def _midnight(day: date | None, said_at: datetime) -> datetime | None:
    return datetime.combine(day, time.min, said_at.tzinfo) if day else None
