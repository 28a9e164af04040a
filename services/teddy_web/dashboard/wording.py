"""Words and times as a page shows them."""

import re
from datetime import datetime, timedelta

from markupsafe import Markup, escape

from teddy.memory.rules.entry_text import said_on

_NEARBY_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
_UNITS = (("d", 86_400), ("h", 3_600), ("min", 60))


def label(word: str) -> str:
    return word.replace("_", " ").capitalize()


def sentence(text: str) -> Markup:
    """With a capital, a full stop, and what stands in backticks set as code."""
    whole = str(escape(f"{text[:1].upper()}{text[1:].removesuffix('.')}."))
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", whole))


def when(moment: datetime, now: datetime, *, seconds: bool = False) -> Markup:
    """In the zone of `now`."""
    local = moment.astimezone(now.tzinfo)
    if local.year >= 9000:
        return Markup("further notice")
    date = f"{local:%a} {local.day} {local:%b}" + ("" if local.year == now.year else f" {local:%Y}")
    day = _NEARBY_DAYS.get((local.date() - now.date()).days, date)
    clock = local.time().isoformat("seconds" if seconds else "minutes")
    exact = local.isoformat(timespec="seconds")
    return Markup('<time datetime="{}">{} {}</time>').format(exact, day, clock)


def day(moment: datetime, now: datetime) -> Markup:
    """Without the time of day."""
    local = moment.astimezone(now.tzinfo).date()
    named = _NEARBY_DAYS.get((local - now.date()).days, said_on(local))
    return Markup('<time datetime="{}">{}</time>').format(local, named)


def span(duration: timedelta) -> str:
    """Rounded, in the largest unit of which there are at least two."""
    seconds = max(duration.total_seconds(), 0)
    unit, size = next((each for each in _UNITS if seconds >= 2 * each[1]), ("s", 1))
    return f"{round(seconds / size)}\N{NO-BREAK SPACE}{unit}"
