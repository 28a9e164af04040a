"""A profile's own settings."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, time, timedelta
from functools import cache
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError
from pydantic import Field, field_validator

from teddy.contracts.channels import Channel
from teddy.contracts.recall import LONGEST_CONTEXT
from teddy.contracts.statements import Topic
from teddy.contracts.values import Contract, Duration, PositiveDuration, Text

DEFAULT_PROFILE = "default"
DEMO_PROFILE = "demo"
PROFILE_NAME = r"^[A-Za-z0-9][A-Za-z0-9_.@-]{0,63}$"
VOICE_LENGTH = 2_000
MOST_MESSAGES = 100
"""The most that a limit may allow, and so the most that a gate has to count."""

_HOURS = re.compile(r"\s*([01]?\d|2[0-3]):([0-5]\d)\s*[-–]\s*([01]?\d|2[0-3]):([0-5]\d)\s*")

MessageLimit = Annotated[int, Field(strict=True, ge=1, le=MOST_MESSAGES)]


class AmbientSettings(Contract):
    min_interval: Duration = timedelta(seconds=300)
    batch_size: Annotated[int, Field(strict=True, ge=1, le=20)] = 5


class DreamingSettings(Contract):
    schedule: str = Field("0 9,14,19 * * *", max_length=200)
    jitter: Duration = timedelta(minutes=10)
    quiet_hours: str | None = "22:00-08:00"
    daily_limit: MessageLimit = 2
    cooldown: Duration = timedelta(hours=4)
    idle_for: Duration = timedelta(minutes=30)
    max_unanswered: MessageLimit = 2
    confirm_within: PositiveDuration = timedelta(hours=20)
    instructions: Text = Field("", max_length=VOICE_LENGTH)
    channel: Channel | None = None
    writer: Literal["endpoint", "embedded"] = "endpoint"
    rehearse: bool = False
    reminders_from_talk: bool = False

    @property
    def quiet_span(self) -> tuple[time, time] | None:
        return _span(self.quiet_hours) if self.quiet_hours else None

    @field_validator("schedule")
    @classmethod
    def _is_cron(cls, schedule: str) -> str:
        fields = schedule.split()
        if len(fields) != 5:
            raise ValueError("expected five cron fields, such as 0 9,14,19 * * *")
        try:
            next(CronSim(schedule, datetime(2000, 1, 1, tzinfo=UTC)))
        except (CronSimError, StopIteration) as error:
            raise ValueError(str(error).lower() or "that time never comes") from None
        return " ".join(fields)

    @field_validator("jitter")
    @classmethod
    def _is_short(cls, jitter: timedelta) -> timedelta:
        if jitter > timedelta(hours=12):
            raise ValueError("the jitter is at most 12h")
        return jitter

    @field_validator("quiet_hours")
    @classmethod
    def _is_a_span(cls, hours: str | None) -> str | None:
        return None if hours is None else "{:%H:%M}-{:%H:%M}".format(*_span(hours))


class MemorySettings(Contract):
    keep_conversations: Literal["forever"] | PositiveDuration | None = None
    """Unset, it is forever, unless the installation has set `TEDDY_KEEP_TEXT`."""
    reader: Literal["embedded", "endpoint"] | None = None
    """Unset, it is `TEDDY_MEMORY_READER`."""
    context_length: Annotated[int, Field(strict=True, ge=1_000, le=LONGEST_CONTEXT)] = 4_000
    private_topics: Annotated[tuple[Topic, ...], Field(max_length=len(Topic))] = ()


class ProfileSettings(Contract):
    timezone: str | None = None
    daily_tokens: Annotated[int, Field(strict=True, ge=0, le=10**12)] | None = None
    ambient: AmbientSettings = AmbientSettings()
    dreaming: DreamingSettings = DreamingSettings()
    memory: MemorySettings = MemorySettings()

    @property
    def dreams(self) -> bool:
        """A rehearsal sends nothing, so it needs no channel."""
        has_outlet = self.dreaming.channel is not None or self.dreaming.rehearse
        return self.timezone is not None and has_outlet

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone or "UTC")

    def merged(self, changes: Mapping[str, Any]) -> Self:
        return self.model_validate(_merge(self.chosen(), changes))

    def chosen(self) -> dict[str, Any]:
        """What was set, without defaults. A channel is whole, since receipts hold its digest."""
        chosen = self.model_dump(mode="json", exclude_unset=True)
        if channel := self.dreaming.channel:
            chosen["dreaming"]["channel"] = channel.model_dump(mode="json")
        return chosen

    def shown(self) -> dict[str, Any]:
        """The settings with the channel's secrets left out."""
        shown = self.model_dump(mode="json")
        shown["dreaming"]["channel"] = self.dreaming.channel and self.dreaming.channel.shown()
        return shown

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, name: str | None) -> str | None:
        if name is not None and name.lower() not in _zones():
            raise ValueError("expected an IANA time zone, such as Europe/Berlin")
        return name and _zones()[name.lower()]


def _merge(present: object, change: object) -> object:
    """Objects merge key by key, but a channel of another kind replaces the old one whole."""
    if not (isinstance(present, Mapping) and isinstance(change, Mapping)):
        return change
    if change.get("kind", present.get("kind")) != present.get("kind"):
        return change
    return {**present, **{key: _merge(present.get(key), value) for key, value in change.items()}}


def _span(hours: str) -> tuple[time, time]:
    if not (found := _HOURS.fullmatch(hours)):
        raise ValueError("expected a span such as 22:00-08:00, or null for none")
    start, end = time(int(found[1]), int(found[2])), time(int(found[3]), int(found[4]))
    if start == end:
        raise ValueError("the span starts where it ends; use null for none")
    return start, end


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime"}}
