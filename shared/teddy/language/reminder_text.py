"""Splits "remind me tomorrow at 9 to pay rent" into its time and its task. Doubt is a question."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from cronsim import CronSim

from teddy.errors import TeddyError
from teddy.language import dates
from teddy.language.dates import repeats, times
from teddy.language.dates.times import Clock
from teddy.language.text import Span, fold, phrases

_ASKING = re.compile(
    r"\W*(?:(?:please|pls|hey|can you|could you|bitte|por favor|请)\W*)*"
    r"(?:(?:remind|ping|nudge|tell) me|(?:set |add )?(?:an? )?reminder|don'?t let me forget"
    r"|erinnere? mich|recuerdame|avisame|rappelle[- ]moi)?\W*"
)
_LINKING = re.compile(r"^(?:\W|提醒我)*(?:(?:to|about|that|of|daran|an|de|que) |d')?\W*?(?=\S)")
_BETWEEN = re.compile(
    r"(?:\W|提醒我|的|\b(?:on|at|in|the|for|this|am|um|den|a|el|la|le|por|de|du|ce|esta)\b)*"
)
_LEADS_A_TIME = re.compile(
    r"(?:\b(?:on|at|in|for|am|um|a|por|de|du) )?(?:\b(?:the|this|el|la|le|ce) )?\Z"
)
_NEEDS_NO_LEAD = re.compile(r"(?:on|in|at) (?:in|at|on|today|tonight|tomorrow|this|next|every)\b")
"""Then the word belongs to the task, as in "put the kettle on in 5 minutes"."""
_SOON = re.compile(
    r"(?:\b(?:in|dans|en|dentro de) (\d{1,4}|an?|half an|einer?|una?|une) ?|(\d{1,4})个?(?=..后))"
    r"(?:(min(?:ut[eo][sn]?|s)?\b|分钟后)|h(?:ours?|rs?|oras?|eures?)?\b|stunden?\b|小时后)"
    r"(?:(?: and)? (\d\d?) ?min\w*)?(?! and a)"
)
_ELSEWHERE = phrases(r"[ecmp][sd]?t(?<!et) | gmt | utc | cest? | cet | bst | \w+ time(?= |$)")
_FARTHEST = timedelta(days=3_660)


class Unclear(TeddyError):
    """Its text asks the owner what they mean."""


class Asked(NamedTuple):
    task: str
    at: datetime
    repeats: str | None = None
    """A cron line, in the owner's zone."""


def read(text: str, now: datetime, *, knows_zone: bool = True) -> Asked:
    """`now` is in the owner's zone."""
    folded = fold(text)
    repeat, clocks, soon = repeats.find(text), times.clocks(text), _SOON.search(folded)
    if soon and all(soon.start() < each.span[0] for each in clocks):
        return Asked(task_of(text, [soon.span()]), now.astimezone(UTC) + _length(soon))
    days = [each for each in dates.date_phrases(text) if not _within(each, repeat and repeat.span)]
    days = [each for each in days if not any(_within(clock.span, each) for clock in clocks)] or days
    parts = [each.span() for each in times.PARTS_OF_THE_DAY.finditer(folded)]
    spans = [*days, *parts, *(each.span for each in clocks), *([repeat.span] if repeat else [])]
    runs = _runs(folded, spans)
    leading = [run for run in runs if _BETWEEN.fullmatch(folded, _lead(folded), run[0])]
    clock = _one([each for each in clocks if _within(each.span, *leading)] or clocks)
    own = [*leading, *(run for run in runs if _within(clock.span, run))]
    if not knows_zone:
        raise Unclear("in which time zone? Set the profile's with `teddy profile timezone=…`")
    if clock.is_qualified or _ELSEWHERE.match(folded, clock.span[1] + 1):
        raise Unclear("at what time exactly, by your own clock? Write it like 09:30 or 5pm")
    hours = clock.readings(" ".join(folded[start:end] for start, end in own))
    named = [each for each in days if _within(each, *own)]
    if repeat and (_within(repeat.span, *own) or not named):
        cron = _cron(repeat, _usual(hours), bool(named))
        return Asked(task_of(text, [*own, repeat.span]), next_time(cron, now), cron)
    if days and not named:
        raise Unclear(f"on which day? Put it beside the time, as in “tomorrow at {hours[0]:%H:%M}”")
    day = _day(" ".join(text[start:end] for start, end in named), now) if named else None
    return Asked(task_of(text, own), checked(_moment(day, hours, now), now))


def task_of(text: str, times_in_it: Sequence[Span] = ()) -> str:
    folded, kept, done = fold(text), [], 0
    for start, end in sorted(times_in_it):
        lead = _LEADS_A_TIME.search(folded, 0, start)
        if lead and not _NEEDS_NO_LEAD.match(folded, lead.start()):
            start = lead.start()
        kept.append(text[done : max(start, done)])
        done = max(done, end)
    rest = " ".join(" ".join([*kept, text[done:]]).split())
    rest = rest[_lead(fold(rest)) :]
    linking = _LINKING.match(fold(rest))
    return re.sub(
        r"(?i)[\s,.?!。]*(?:please|pls|thanks)?[\s,.?!。]*$",
        "",
        rest[linking.end() if linking else 0 :],
    )


def next_time(cron: str, after: datetime) -> datetime:
    """`after` is in the owner's zone. A time that the clocks skip comes at the jump."""
    return next(each for each in CronSim(cron, after) if each.timestamp() > after.timestamp())


def checked(at: datetime, now: datetime) -> datetime:
    if at.timestamp() <= now.timestamp():
        raise Unclear("that time has passed. When should it be?")
    if at - _FARTHEST > now:
        raise Unclear("that is more than ten years from now. When should it be?")
    return at


def _lead(folded: str) -> int:
    return asking.end() if (asking := _ASKING.match(folded)) else 0


def _length(soon: re.Match[str]) -> timedelta:
    count = soon[1] or soon[2]
    many = int(count) if count.isdecimal() else 0.5 if count == "half an" else 1
    return timedelta(minutes=many * (1 if soon[3] else 60) + int(soon[4] or 0))


def _within(span: Span, *others: Span | None) -> bool:
    return any(other and span[0] < other[1] and other[0] < span[1] for other in others)


def _runs(folded: str, spans: Sequence[Span]) -> list[Span]:
    """Joins the words of time that stand together."""
    runs: list[Span] = []
    for start, end in sorted(spans):
        if runs and (start <= runs[-1][1] or _BETWEEN.fullmatch(folded, runs[-1][1], start)):
            start, end = runs[-1][0], max(runs.pop()[1], end)
        runs.append((start, end))
    return runs


def _one(clocks: Sequence[Clock]) -> Clock:
    if len(clocks) == 1:
        return clocks[0]
    raise Unclear("at which of those times?" if clocks else "at what time? Add one, such as 9am")


def _usual(hours: Sequence[time]) -> time:
    """People leave out "am" from eight to eleven, and mean the morning."""
    if len(hours) == 1 or hours[0].hour >= 8:
        return hours[0]
    raise Unclear(f"do you mean {hours[0]:%H:%M} or {hours[1]:%H:%M}?")


def _cron(repeat: repeats.Repeat, at: time, names_a_day: bool) -> str:
    if repeat.days is None or names_a_day:
        raise Unclear(
            "how often? A reminder repeats every day, on days of the week, "
            "or on one of the first 28 days or the last day of the month"
        )
    return f"{at.minute} {at.hour} {repeat.days}"


def _day(phrase: str, now: datetime) -> date:
    when = dates.of_event(phrase, now, tense=dates.Tense.FUTURE)
    if when.on is None or when.until or len(dates.date_phrases(phrase)) > 1:
        raise Unclear("on which day exactly? Write it like 3 May")
    return when.on


def _moment(day: date | None, hours: Sequence[time], now: datetime) -> datetime:
    ahead = [each for each in hours if each > now.time()]
    if day == now.date():
        hours = ahead or hours[-1:]
    elif day is None and len(hours) > len(ahead) > 0:
        raise Unclear(f"do you mean today at {hours[1]:%H:%M}, or tomorrow at {hours[0]:%H:%M}?")
    elif day is None:
        day = now.date() + timedelta(days=not ahead)
    return datetime.combine(day, _usual(hours), now.tzinfo)
