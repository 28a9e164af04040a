"""Works out a statement's dates. The reader says whether it is an event, and rules say when."""

from dataclasses import asdict
from datetime import date, datetime, timedelta

from teddy.contracts.statements import Fields, Lasting, Link, Sort, Timing
from teddy.language import dates
from teddy.language.dates import Tense, When

_NEWS = timedelta(days=21)
_LENGTHS = {
    Lasting.DAYS: timedelta(days=14),
    Lasting.WEEKS: timedelta(days=60),
    Lasting.MONTHS: timedelta(days=280),
}


def of(text: str, fields: Fields | None, said_at: datetime) -> Timing:
    """`said_at` is in the owner's zone. With no fields, the rules also tell event from fact."""
    if said_at.year not in dates.YEARS:
        return Timing()
    when = dates.when(text, said_at)
    if fields is None:
        return given(when, text)
    if fields.sort is None or fields.change is Link.CANCELS:
        is_birthday = when and when.yearly and fields.sort is None
        return given(when) if is_birthday else Timing(expires_on=_expiry(text, fields, said_at))
    when = when if when and when.yearly else _of_event(text, fields, said_at)
    if fields.sort is Sort.BIRTHDAY and when.on and not when.until and "party" not in text.lower():
        when = When(when.on, yearly=True)
    return given(when, text)


def given(when: When | None, text: str = "") -> Timing:
    if when is None:
        return Timing()
    return Timing(is_event=True, at=dates.time_of_day(text), **asdict(when))


def agree(one: Timing, other: Timing) -> bool:
    """Whether two statements could be about one occasion."""
    if one.on is None or other.on is None:
        return True
    if one.yearly or other.yearly:
        return (one.on.month, one.on.day) == (other.on.month, other.on.day)
    return one.on <= (other.until or other.on) and other.on <= (one.until or one.on)


def _of_event(text: str, fields: Fields, said_at: datetime) -> When:
    """What is told as news is seldom long past, whatever the tense: "we had to book 8 May"."""
    known = {Link.OUTCOME: Tense.PAST, Link.MOVES: Tense.FUTURE}
    if tense := known.get(fields.change or Link.SAME):
        return dates.of_event(text, said_at, tense=tense)
    when = dates.of_event(text, said_at)
    is_stale = when.on and (when.until or when.on) < said_at.date() - _NEWS
    return dates.of_event(text, said_at, tense=Tense.FUTURE) if is_stale else when


def _expiry(text: str, fields: Fields, said_at: datetime) -> date | None:
    """A time that is named counts, unless it is how long the state has lasted: "30 weeks gone"."""
    if fields.lasts is Lasting.ALWAYS and not fields.request:
        return None
    named = None if fields.attribute == "pregnancy" else dates.last_day(text, said_at)
    length = _LENGTHS.get(fields.lasts)
    return named or (said_at.date() + length if length else None)
