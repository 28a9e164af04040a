"""Decides whether this is the moment for a message, and words it."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from zlib import crc32

from teddy.contracts.dreaming import Occasion, Phase
from teddy.dreaming.embedded_writer.doubts import Doubt
from teddy.dreaming.embedded_writer.events import Event
from teddy.language import dates

LAST_HOUR_FOR_LUCK = 9
"""Later on the day itself, the event may be over."""
_GREETINGS = ("birthday", "anniversary")
_SATURDAY = 5
_DAY = timedelta(days=1)


def untimely(event: Event, occasion: Occasion, now: datetime) -> Doubt | None:
    first, last, today = occasion.on, occasion.until or occasion.on, now.date()
    said_on = occasion.said_at.date()
    is_vague = last > first and not dates.names_days(occasion.text) and not _is_weekend(occasion)
    # Once "next week" is over, so is whatever fell in it.
    if is_vague and not (occasion.phase is Phase.AFTER and last - first < 7 * _DAY):
        return Doubt.VAGUE
    if event.kind.tone in _GREETINGS:
        due = first == last and today in (first, first + _DAY) and said_on < first
    elif occasion.phase is Phase.BEFORE:
        # On the day that it was said, the agent has only just answered it.
        in_time = today == first - _DAY or (today == first and now.hour <= LAST_HOUR_FOR_LUCK)
        due = in_time and said_on < today
    else:
        told_ahead = said_on < first or (said_on == first and _was_still_ahead(event, occasion))
        # A trip with no last day may well be under way.
        due = today > last and told_ahead and (event.kind.tone != "trip" or last > first)
    return None if due else Doubt.NOT_NOW


def message(event: Event, occasion: Occasion, today: date, recent: Sequence[str]) -> str:
    """In the phrasing that was used longest ago. `recent` is oldest first."""
    say = event.known.say
    slots = {"name": event.name, "when": say[_day_ahead(occasion, today)]}
    if occasion.until is None and "yesterday" in say:
        weekday = say["weekdays"].split(", ")[occasion.on.weekday()]
        slots["day"] = say["yesterday"] if today - occasion.on == _DAY else weekday
    listed = say[f"{event.kind.tone}.{occasion.phase}"].splitlines()
    usable = [phrasing for phrasing in listed if "day" in slots or "{day}" not in phrasing]
    chosen = min(
        usable,
        key=lambda each: (_last_use(each, recent), crc32(f"{occasion.text}{each}".encode())),
    )
    return re.sub(r"\w", lambda first: first[0].upper(), chosen.format_map(slots), count=1)


def _day_ahead(occasion: Occasion, today: date) -> str:
    if _is_weekend(occasion) and not dates.names_days(occasion.text):
        return "weekend"
    return "today" if occasion.on == today else "tomorrow"


def _is_weekend(occasion: Occasion) -> bool:
    return occasion.on.weekday() == _SATURDAY and occasion.until == occasion.on + _DAY


def _was_still_ahead(event: Event, occasion: Occasion) -> bool:
    text = re.sub(r"\bgot (?=an?\b|my\b)", "", occasion.text.lower())
    return occasion.said_at.hour < 12 and not event.known.cues.past.search(text)


def _last_use(phrasing: str, recent: Sequence[str]) -> int:
    """Phrasings that differ only in naming the day count as one."""
    parts = re.split(r" ?\{\w+\} ?", phrasing.rstrip(".?!"))
    pattern = re.compile(".*".join(map(re.escape, filter(None, parts))), re.IGNORECASE)
    return max((at for at, text in enumerate(recent) if pattern.search(text)), default=-1)
