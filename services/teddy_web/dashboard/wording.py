"""Words and times as a page shows them."""

import re
from datetime import datetime, timedelta

from markupsafe import Markup, escape

from teddy.contracts.agenda import JournalItem
from teddy.contracts.runs import Reason, RunItem
from teddy.contracts.status import Tally, Tick
from teddy.contracts.values import FOREVER
from teddy.memory.rules.entry_text import said_on

_NEARBY_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
_OWNERS_WORDS = {"suppressed": "Silent", "pending": "Under way", "unresolved": "Unclear"}
_DECISIONS: dict[str | None, str] = {
    "assume_sent": "Counted as sent",
    "assume_not_sent": "Counted as not sent",
    "release": "Given up",
}
_UNITS = (("d", 86_400), ("h", 3_600), ("min", 60))


def label(word: str) -> str:
    return _OWNERS_WORDS.get(word) or word.replace("_", " ").capitalize()


def outcome(run: RunItem | Tick | Tally | JournalItem) -> tuple[str, str]:
    """Its sign and its word. What a person decided is no failure of Teddy's."""
    reason = run.outcome if isinstance(run, JournalItem) else run.reason
    if reason is Reason.EXECUTION_CANCELLED:
        return "decided", "Cancelled"
    if reason is Reason.REHEARSED:
        return run.category, "Rehearsed"
    if reason is Reason.RESOLVED_BY_OPERATOR:
        return "decided", _DECISIONS.get(getattr(run, "decision", None), "Decided")
    return run.category, label(run.category)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"


def sentence(text: str) -> Markup:
    """With a capital, a full stop, and what stands in backticks set as code."""
    whole = str(escape(text[:1].upper() + text[1:] + ("" if text.endswith((".", "?")) else ".")))
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", whole))


def when(moment: datetime, now: datetime, *, seconds: bool = False) -> Markup:
    """In the zone of `now`."""
    if moment >= FOREVER:
        return Markup("further notice")
    local = moment.astimezone(now.tzinfo)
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
