"""The embedded writer: a few plain words on an occasion, with no chat model.

`events` names the occasion's event, `news` and `wishes` look for a reason to keep silent in what
was said since, and `phrasing` words the message. Their words are in `lexicon`.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from teddy.contracts.dreaming import REASON_LENGTH, Brief, Draft, Feedback, Occasion, Phase
from teddy.dreaming.embedded_writer import events, news, phrasing, remarks, wishes
from teddy.dreaming.embedded_writer.doubts import Doubt
from teddy.dreaming.embedded_writer.events import Event, Weigh
from teddy.dreaming.embedded_writer.remarks import Remark
from teddy.language.text import fold

__all__ = ["cautions", "write"]

_QUOTE_LENGTH = 110


def write(brief: Brief, weigh: Weigh | None = None) -> Draft:
    """A message about the first occasion that leaves no doubt, or silence and the reason for it."""
    zone = ZoneInfo(brief.timezone)
    now = datetime.fromisoformat(brief.local_time).astimezone(zone)
    said = remarks.read(brief.exchanges, zone)
    silence = Draft(run_id=brief.run_id, decision="silent", message="", source_ids=())

    if quiet := wishes.quiet(said, now, brief.quiet_lifted_at):
        asked = {
            "source_ids": (quiet.remark.source.id,),
            "quiet_until": quiet.until,
            "reason": _reason(quiet.remark.own, Doubt.ALONE.value),
        }
        return Draft.model_validate(dict(silence) | asked)

    judged = [(each, _judge(each, brief, said, now, weigh)) for each in brief.occasions]
    drop = tuple(each.id for each, found in judged if found is Doubt.HUSHED)
    for occasion, found in judged:
        if isinstance(found, Event):
            return Draft(
                run_id=brief.run_id,
                decision="send",
                message=phrasing.message(found, occasion, now.date(), brief.recent_messages),
                source_ids=tuple(source.id for source in occasion.sources),
                occasion_id=occasion.id,
                entry_ids=() if occasion.entry_id is None else (occasion.entry_id,),
                drop=drop,
                reason=_reason(occasion.text, _why_now(occasion)),
            )
    doubts = (_reason(each.text, found.value) for each, found in judged if isinstance(found, Doubt))
    return silence.model_copy(
        update={"drop": drop, "reason": next(doubts, "Nothing is coming up.")}
    )


def cautions(brief: Brief) -> dict[str, Doubt]:
    """For a chat model: the occasions on which what was said since plainly calls for silence."""
    zone = ZoneInfo(brief.timezone)
    now = datetime.fromisoformat(brief.local_time).astimezone(zone)
    said = remarks.read(brief.exchanges, zone) if brief.occasions else []
    if wishes.quiet(said, now, brief.quiet_lifted_at):
        return {each.id: Doubt.ALONE for each in brief.occasions}
    found: dict[str, Doubt] = {}
    for each in brief.occasions:
        known = events.identify(each, said) if each.kind == "event" else None
        event = known if isinstance(known, Event) else events.unnamed(each)
        doubt = news.doubt(event, each, said, (now - news.MOURNING).timestamp())
        if doubt and doubt is not Doubt.CHANGED:
            found[each.id] = doubt
    return found


def _judge(
    occasion: Occasion, brief: Brief, said: Sequence[Remark], now: datetime, weigh: Weigh | None
) -> Event | Doubt:
    if occasion.kind != "event":  # Only a chat model knows what it booked a follow-up for.
        return Doubt.UNCLEAR
    event = events.identify(occasion, said, weigh)
    if isinstance(event, Doubt):
        return event
    if any(wishes.is_refused_in(entry.text, event) for entry in brief.entries):
        return Doubt.HUSHED
    return (
        _written(event, occasion, brief)
        or phrasing.untimely(event, occasion, now)
        or news.doubt(event, occasion, said, (now - news.MOURNING).timestamp())
        or event
    )


def _written(event: Event, occasion: Occasion, brief: Brief) -> Doubt | None:
    """An event that was told twice in different words may stand on the agenda twice."""
    opens = occasion.on - timedelta(days=1)
    if occasion.phase is Phase.AFTER and not occasion.yearly:
        opens = (occasion.until or occasion.on) + timedelta(days=1)
    for sent in brief.sent:
        if event.is_named_in(fold(sent.text)):
            if sent.feedback is Feedback.UNWELCOME:
                return Doubt.HUSHED
            if sent.sent_at.date() >= opens:
                return Doubt.WRITTEN
    return None


def _why_now(occasion: Occasion) -> str:
    if occasion.phase is Phase.BEFORE:
        return f"you said so {occasion.said}, and it is {occasion.when}"
    was = occasion.when if occasion.when.startswith("ended") else f"was {occasion.when}"
    return f"it {was}, and you have not spoken of it since"


def _reason(quote: str, why: str) -> str:
    quote = " ".join(quote.split()).rstrip(".")
    short = quote if len(quote) <= _QUOTE_LENGTH else quote[: _QUOTE_LENGTH - 1].rstrip() + "…"
    return f"“{short}”: {why}."[:REASON_LENGTH]
