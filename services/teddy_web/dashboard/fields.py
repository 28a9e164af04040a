"""A profile's settings as the fields of forms: each with its words, and its value both ways."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from functools import reduce
from operator import getitem
from typing import Any, Literal
from zoneinfo import available_timezones

from teddy.contracts.profile import ProfileSettings
from teddy.contracts.statements import Topic
from teddy.contracts.values import lacks_unit
from teddy.errors import Invalid

ZONES = sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")
_UNITS = (("d", 86_400), ("h", 3_600), ("m", 60), ("s", 1))
_TOPICS = ", ".join(Topic)
_DAILY = re.compile(r"(\d+) (\d+(?:,\d+)*) \* \* \*")
_CLOCK = re.compile(r"(\d\d?):(\d\d)")
_AM_OR_PM = re.compile(r"(?i)\b(1[0-2]|0?[1-9])(?:[:.](\d\d))? ?([ap])m\b")


def length(value: timedelta | float | str | None) -> str:
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if not isinstance(value, int | float):
        return value or ""
    unit, size = next((each for each in _UNITS if value and value % each[1] == 0), _UNITS[-1])
    return f"{value / size:.10g}{unit}"


def _times(cron: str) -> str:
    if not (daily := _DAILY.fullmatch(cron)):
        return cron
    return ", ".join(f"{int(hour):02}:{int(daily[1]):02}" for hour in daily[2].split(","))


def _in_24_hours(typed: str) -> str:
    def clock(found: re.Match[str]) -> str:
        return f"{int(found[1]) % 12 + 12 * (found[3] in 'pP'):02}:{found[2] or '00'}"

    return _AM_OR_PM.sub(clock, typed)


def _hours(typed: str) -> str:
    return re.sub(r" *(?:to|until|[-–]) *", "-", _in_24_hours(typed))


def _cron(typed: str) -> str:
    clocks = [_CLOCK.fullmatch(each) for each in re.split(r"(?:[\s,;]|and)+", _in_24_hours(typed))]
    minutes = {int(each[2]) if each else None for each in clocks}
    if len(minutes) > 1 or None in minutes:
        return typed
    return f"{minutes.pop()} {','.join(str(int(each[1])) for each in clocks if each)} * * *"


def _zone(typed: str) -> str:
    """A city is enough."""
    city = typed.casefold().replace(" ", "_")
    named = [each for each in ZONES if city in (each.casefold(), each.casefold().split("/")[-1])]
    return named[0] if len(named) == 1 else typed


def _number(typed: str) -> int | str:
    is_whole = re.fullmatch(r"-?[0-9]{1,12}|[0-9]{1,3}([, ][0-9]{3}){1,3}", typed)
    return int(re.sub("[, ]", "", typed)) if is_whole else typed


@dataclass(frozen=True)
class Field:
    key: str
    label: str
    help: str
    show: Callable[[Any], str] = lambda value: "" if value is None else str(value)
    parse: Callable[[str], object] = str
    control: Literal["line", "text", "tick", "choice", "zone"] = "line"
    choices: Mapping[str, str] | None = None
    may_be_none: bool = False
    """Left empty, it is none. Any other field is then its default."""
    expects: str | None = None
    """Said of any wrong value, where the contract's own words speak of JSON or cron."""

    @property
    def default(self) -> str:
        return self.shown(ProfileSettings().shown())

    def shown(self, settings: Mapping[str, Any]) -> str:
        return self.show(reduce(getitem, self.key.split("."), settings))

    def value(self, typed: str) -> object:
        if not typed and self.may_be_none:
            return None
        return self.parse(typed or self.default)


@dataclass(frozen=True)
class Form:
    title: str
    fields: tuple[Field, ...]

    def changes(self, typed: Mapping[str, str], settings: Mapping[str, Any]) -> dict[str, Any]:
        """What was left alone is not set: it follows its default, or a change made meanwhile."""
        changes: dict[str, Any] = {}
        for field in self.fields:
            present = field.shown(settings)
            given, was = (
                each.replace("\r\n", "\n").strip()
                for each in (typed.get(field.key, ""), typed.get(f"was:{field.key}", present))
            )
            if given not in (was, present):
                if field.show is length and lacks_unit(given, may_be_months=field is _KEEP):
                    raise Invalid.at(field.key, "give a unit, such as 30m, 4h or 3d")
                *sections, last = field.key.split(".")
                within = changes.setdefault(sections[0], {}) if sections else changes
                within[last] = field.value(given)
        return changes


_ZONE = Field(
    "timezone",
    "Time zone",
    "Teddy reads your dates in it, and writes nothing without one.",
    parse=_zone,
    control="zone",
    may_be_none=True,
    expects="Teddy does not know that zone; type a large city near you, and choose from the list",
)
_WRITER = Field(
    "dreaming.writer",
    "Who writes",
    "The embedded writer is built in: it sends a few plain words around an event, and nothing "
    "leaves the machine. A chat model writes more freely, and is shown your conversations.",
    control="choice",
    choices={"embedded": "The embedded writer", "endpoint": "The chat model"},
)
_REHEARSE = Field(
    "dreaming.rehearse",
    "Only rehearse",
    "Messages go to the journal, and none is sent.",
    lambda value: "on" if value else "",
    bool,
    control="tick",
)
_FROM_TALK = Field(
    "dreaming.reminders_from_talk",
    "Take reminders from plain talk",
    "Say “remind me…” to your agent, and Teddy sets one. Leave it off if the agent sets its own.",
    lambda value: "on" if value else "",
    bool,
    control="tick",
)
_VOICE = Field(
    "dreaming.instructions",
    "Voice",
    "How a chat model should sound. The embedded writer ignores it.",
    control="text",
)
_TIMING = (
    Field(
        "dreaming.schedule",
        "Times of day",
        "When Teddy looks for something to say. Five cron fields work too.",
        _times,
        _cron,
        expects="expected times with the same minutes, such as 09:30, 18:30, or five cron fields",
    ),
    Field("dreaming.jitter", "Delay", "Each time is put off by up to this long.", length),
    Field(
        "dreaming.quiet_hours",
        "Quiet hours",
        "Teddy writes nothing then. Leave it empty for none.",
        parse=_hours,
        may_be_none=True,
        expects="expected two different times, such as 22:00-08:00",
    ),
    Field("dreaming.daily_limit", "Messages a day", "At most this many.", parse=_number),
    Field("dreaming.cooldown", "Time between messages", "At least this long.", length),
    Field("dreaming.idle_for", "Time after you wrote", "Teddy waits this long.", length),
    Field(
        "dreaming.max_unanswered",
        "Unanswered messages",
        "After this many, Teddy waits until you write.",
        parse=_number,
    ),
    Field(
        "dreaming.confirm_within",
        "Time to confirm",
        "How long Teddy looks for its message in your chat before it gives up.",
        length,
    ),
)
KEEP = "memory.keep_conversations"
_KEEP = Field(
    KEEP,
    "Keep conversations for",
    "Such as 90 days, 6 months or forever. The field book stays either way.",
    length,
    str.lower,
    may_be_none=True,
    expects="give a number and a unit, such as 90 days or 6 months, or forever",
)
_READER = Field(
    "memory.reader",
    "Who reads your conversations",
    "The embedded reader is built in: it quotes you, and nothing leaves the machine. A capable "
    "chat model notes more, is sent every conversation that is still to be read, and costs tokens.",
    control="choice",
    choices={
        "": "As this installation is set",
        "embedded": "The embedded reader",
        "endpoint": "The chat model",
    },
    may_be_none=True,
)
_TOLD = (
    Field(
        "memory.context_length",
        "Characters that your agent is told",
        "At most this many on a turn, from 1,000 to 16,000.",
        parse=_number,
    ),
    Field(
        "memory.private_topics",
        "Private topics",
        f"Your agent is told no entry that is filed under these. Choose from {_TOPICS}.",
        ", ".join,
        lambda typed: sorted(set(re.findall(r"[^\s,;]+", typed.lower()))),
        expects=f"expected some of {_TOPICS}",
    ),
)
_BUDGET = Field(
    "daily_tokens",
    "Tokens a day",
    "When they are used up, work that needs the chat model waits for the next day.",
    parse=_number,
    may_be_none=True,
)
_SCENES = (
    Field("ambient.min_interval", "Time between scenes", "At least this long.", length),
    Field("ambient.batch_size", "Exchanges in a scene", "The latest, up to 20.", parse=_number),
)

FORMS = {
    "zone": Form("Your time zone", (_ZONE,)),
    "writer": Form("The writer", (_WRITER, _REHEARSE)),
    "voice": Form("Its voice", (_VOICE,)),
    "timing": Form("When it may write", _TIMING),
    "reminders": Form("Reminders", (_FROM_TALK,)),
    "memory": Form("Memory", (_KEEP, _READER, *_TOLD)),
    "budget": Form("The chat model's budget", (_BUDGET,)),
    "scenes": Form("Scenes", _SCENES),
}
FIELDS = {field.key: field for form in FORMS.values() for field in form.fields}

CHANNEL = "dreaming.channel"
CHANNEL_KEYS = {"apprise": ("url",), "webhook": ("url", "secret", "confirm"), "poll": ()}


def channel_changes(kind: str, typed: Mapping[str, str]) -> dict[str, Any]:
    """An address or a secret that is left empty stays as it is. Any other kind means none."""
    given = {key: typed.get(f"{CHANNEL}.{key}", "").strip() for key in CHANNEL_KEYS.get(kind, ())}
    channel = {"kind": kind} | {key: value for key, value in given.items() if value}
    return {"dreaming": {"channel": channel if kind in CHANNEL_KEYS else None}}


def causes_by_field(causes: Mapping[str, str]) -> dict[str, str]:
    """A contract names the branches of a union too, and a form has no field for those."""
    found = {}
    for where, cause in causes.items():
        if field := next(
            (f for key, f in FIELDS.items() if f"{where}.".startswith(f"{key}.")), None
        ):
            found[field.key] = field.expects or cause
        else:
            found[f"{CHANNEL}.{where.rpartition('.')[2]}"] = cause
    return found
