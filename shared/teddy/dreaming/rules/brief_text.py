"""The brief as a chat model reads it: no text thrice, and every date and distance in words."""

from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from teddy.contracts.ambient import Source
from teddy.contracts.dreaming import Brief, Doubt, Occasion, Phase
from teddy.dreaming.rules.instructions import AHEAD, BOOKED, GRIEF, OFF, OVER, TOLD, UNWANTED
from teddy.language import dates
from teddy.language.text import sentences

_AS_IN_THE_BRIEF = {"run_id", "local_time", "scene", "sources", "lore", "recent_messages"}
_SENTENCES_DATED = 8
_DATES_AN_EXCHANGE = 2
_CAUTIONS = {
    Doubt.HUSHED: UNWANTED,
    Doubt.GRAVE: GRIEF,
    Doubt.BAD_NEWS: GRIEF,
    Doubt.CHANGED: OFF,
    Doubt.TOLD: TOLD,
}


def times(brief: Brief) -> dict[str, str]:
    """For each exchange, when it was said, and what the dates that it names mean today."""
    zone, today = ZoneInfo(brief.timezone), _now(brief).date()
    return {each.id: _time_of(each, zone, today) for each in brief.exchanges}


def present(brief: Brief, times: dict[str, str]) -> dict[str, Any]:
    """The occasions come last, since a small model heeds most what it has just read."""
    now = _now(brief)
    in_since = {source.id for each in brief.occasions for source in each.since}
    elsewhere = in_since | {source.id for source in brief.sources}
    of_occasions = {each.entry_id for each in brief.occasions}
    lifted = brief.quiet_lifted_at

    def exchange(source: Source, *sides: str) -> dict[str, str]:
        texts = {side: text for side in sides if (text := getattr(source, side))}
        return {"id": source.id, "said": times[source.id], **texts}

    def occasion(each: Occasion) -> dict[str, Any]:
        event = each.kind == "event"
        return {
            "id": each.id,
            "source_ids": [source.id for source in each.sources],
            "said": each.said,
            "text": _with_todays_date(each),
            **({"on": each.on, "when": each.when} if event else {}),
            "since": [exchange(source, "user") for source in each.since],
            "state": UNWANTED if brief.quiet_until else _state(each),
        }

    added = {
        "times": {source.id: times[source.id] for source in brief.sources},
        "entries": [
            entry.model_dump(include={"id", "text", "said", "on", "when"}, exclude_none=True)
            for entry in brief.entries
            if entry.id not in of_occasions
        ],
        "sent": [each.model_dump(exclude={"sent_at"}, exclude_none=True) for each in brief.sent],
        "latest": [
            exchange(each, "user", "assistant")
            for each in brief.exchanges
            if each.id not in elsewhere
        ],
        "quiet": lifted and f"settled {_ago(lifted.astimezone(now.tzinfo), now)}, and now over",
    }
    return {
        **brief.model_dump(mode="json", include=_AS_IN_THE_BRIEF),
        "today": f"{now:%A}",
        **{key: value for key, value in added.items() if value},
        "occasions": [occasion(each) for each in brief.occasions],
    }


def _now(brief: Brief) -> datetime:
    return datetime.fromisoformat(brief.local_time)


def _ago(moment: datetime, now: datetime) -> str:
    return dates.distance(dates.When(moment.date()), now.date())


def _state(occasion: Occasion) -> str:
    if occasion.doubt in _CAUTIONS:
        return _CAUTIONS[occasion.doubt]
    state = OVER if occasion.phase is Phase.AFTER else AHEAD
    return BOOKED if occasion.kind == "follow_up" else state


def _with_todays_date(occasion: Occasion) -> str:
    """A model believes a stale "tomorrow" over anything that stands beside it."""
    text, phrases = occasion.text, dates.date_phrases(occasion.text)
    if occasion.kind != "event" or len(phrases) != 1:
        return text
    ((start, end),) = phrases
    return f"{text[:start]}[{occasion.when}]{text[end:]}"


def _time_of(source: Source, zone: ZoneInfo, today: date) -> str:
    said_at, meanings = source.completed_at.astimezone(zone), []
    for start, end in sentences(source.user)[:_SENTENCES_DATED]:
        sentence = source.user[start:end]
        phrases = dates.date_phrases(sentence)
        if phrases and (when := dates.when(sentence, said_at)) and when.on:
            # With several phrases, as in "moved from Monday to Friday", the rules pick one.
            named = f"'{sentence[slice(*phrases[0])]}'" if len(phrases) == 1 else "its event"
            meanings.append(f"{named} now means {dates.distance(when, today)}")
    said = dates.distance(dates.When(said_at.date()), today)
    return "; ".join([said, *meanings[:_DATES_AN_EXCHANGE]])
