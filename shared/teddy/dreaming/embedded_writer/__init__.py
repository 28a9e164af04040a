"""The embedded writer: a few plain words on a welcome occasion, with no chat model."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from teddy.contracts.dreaming import REASON_LENGTH, Brief, Doubt, Draft, Occasion, Phase
from teddy.contracts.statements import Sort
from teddy.dreaming.embedded_writer import phrasing
from teddy.language import dates

_QUOTE_LENGTH = 110
_DAY = timedelta(days=1)
_UNLESS_SAID = time(10)
"""An event with no time of day may be over by then."""


def write(brief: Brief) -> Draft:
    """A message about the first occasion that leaves no doubt, or silence and the reason for it."""
    now = datetime.fromisoformat(brief.local_time).astimezone(ZoneInfo(brief.timezone))
    silence = Draft(run_id=brief.run_id, decision="silent", message="", source_ids=())
    if brief.quiet_until:
        asked = {"quiet_until": brief.quiet_until, "reason": "You asked to be left alone."}
        return silence.model_copy(update=asked)

    doubts = [(each, _doubt(each, now)) for each in brief.occasions]
    drop = tuple(each.id for each, doubt in doubts if doubt is Doubt.HUSHED)
    for occasion in (each for each, doubt in doubts if doubt is None):
        return Draft(
            run_id=brief.run_id,
            decision="send",
            message=phrasing.message(occasion, now.date(), brief.recent_messages),
            source_ids=tuple(source.id for source in occasion.sources),
            occasion_id=occasion.id,
            entry_ids=() if occasion.entry_id is None else (occasion.entry_id,),
            drop=drop,
            reason=_reason(occasion.text, _why_now(occasion)),
        )
    reasons = (_reason(each.text, doubt.value) for each, doubt in doubts if doubt)
    return silence.model_copy(
        update={"drop": drop, "reason": next(reasons, "Nothing is coming up.")}
    )


def _doubt(occasion: Occasion, now: datetime) -> Doubt | None:
    if occasion.kind != "event":  # Only a chat model knows what it booked a follow-up for.
        return Doubt.UNKNOWN_SORT
    if occasion.doubt:
        return occasion.doubt
    if phrasing.language_of(occasion) is None:
        return Doubt.LANGUAGE
    if _is_vague(occasion):
        return Doubt.VAGUE
    return None if _is_the_moment(occasion, now) else Doubt.NOT_NOW


def _is_vague(occasion: Occasion) -> bool:
    """Once "next week" is over, so is whatever fell in it."""
    if occasion.sort is Sort.TRIP and occasion.until is None:
        return True  # A holiday has an end. A journey to a deathbed, or after a break-up, has none.
    if occasion.until is None or occasion.is_a_weekend or dates.names_days(occasion.text):
        return False
    return occasion.phase is Phase.BEFORE or occasion.until - occasion.on >= 7 * _DAY


def _is_the_moment(occasion: Occasion, now: datetime) -> bool:
    first, today, said_on = occasion.on, now.date(), occasion.said_at.date()
    if occasion.sort is Sort.BIRTHDAY:
        return today == first and said_on < first and occasion.until is None
    if occasion.phase is Phase.BEFORE:
        # On the day that it was said, the agent has only just answered it.
        return said_on < today and (today < first or now.time() < (occasion.at or _UNLESS_SAID))
    return (said_on, occasion.said_at.time()) < (first, occasion.at or time(12))


def _why_now(occasion: Occasion) -> str:
    if occasion.phase is Phase.BEFORE:
        return f"you said so {occasion.said}, and it is {occasion.when}"
    was = occasion.when if occasion.when.startswith("ended") else f"was {occasion.when}"
    return f"it {was}, and you have not spoken of it since"


def _reason(quote: str, why: str) -> str:
    quote = " ".join(quote.split()).rstrip(".")
    short = quote if len(quote) <= _QUOTE_LENGTH else quote[: _QUOTE_LENGTH - 1].rstrip() + "…"
    return f"“{short}”: {why}."[:REASON_LENGTH]
