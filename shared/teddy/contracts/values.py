"""The small values that other contracts are made of."""

import hashlib
import re
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, NamedTuple

import rfc8785
from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    WithJsonSchema,
)

CLOCK_TOLERANCE = timedelta(seconds=120)
"""How far another machine's clock may be from the database's."""
WRONGLY_AHEAD = timedelta(days=2)
"""A time that is further ahead than this was written under a clock that has since been put back."""

LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)
UNDATED = LONG_AGO + timedelta(days=1)
"""The time of what an export gives no date. It is older than all else, and so never news."""
FOREVER = datetime(9000, 1, 1, tzinfo=UTC)

_UNITS = {"": 1, "s": 1, "m": 60, "h": 3_600, "d": 86_400, "w": 604_800}
_UNITS |= {"mo": 30 * _UNITS["d"], "y": 365 * _UNITS["d"]}
_DURATION = re.compile(
    r"\s*([0-9]+(?:\.[0-9]+)?)\s*((?ai:[smhdwy]?|(?:sec|second|min|minute|hour|day|week|mo|month|year)s?))\s*"
)
_LONGEST = timedelta(days=3_650)
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_STEERING = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Contract(BaseModel):
    """Immutable, closed to unknown keys, and silent about its input when it refuses it."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


def canonical(value: Any) -> str:
    """The value as RFC 8785 canonical JSON."""
    return rfc8785.dumps(value).decode()


def digest_of_canonical(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def digest(value: Any) -> str:
    """SHA-256 over canonical JSON. It detects damage; it is no signature."""
    return digest_of_canonical(canonical(value))


def storable(text: str) -> str:
    """The text with a replacement mark for each NUL and lone surrogate, which no database takes."""
    return text if text.isascii() and "\x00" not in text else _UNSTORABLE.sub("\ufffd", text)


def inert(text: str) -> str:
    """With a space for each character that could steer a terminal, or reverse the text after it."""
    return _STEERING.sub(" ", text)


def parse_duration(value: object) -> timedelta:
    match value:
        case timedelta():
            seconds = value.total_seconds()
        case int() | float() if not isinstance(value, bool):
            seconds = value
        case str() if found := _DURATION.fullmatch(value):
            unit = found[2].lower()
            seconds = float(found[1]) * _UNITS["mo" if unit.startswith("mo") else unit[:1]]
        case _:
            raise ValueError("expected seconds, or a number with a unit, such as 30m, 8h or 3d")
    if not 0 <= seconds <= _LONGEST.total_seconds():
        raise ValueError("a duration lies between zero and ten years")
    return timedelta(seconds=seconds)


def lacks_unit(typed: object, *, may_be_months: bool = False) -> bool:
    """Whether a person may have meant another length than `parse_duration` takes it for."""
    found = _DURATION.fullmatch(str(typed))
    return bool(found and float(found[1]) and found[2].lower() in ("", "m" * may_be_months))


def _seconds(duration: timedelta) -> int | float:
    seconds = duration.total_seconds()
    return int(seconds) if seconds.is_integer() else seconds


def _above_zero(duration: timedelta) -> timedelta:
    if not duration:
        raise ValueError("the duration must be more than zero")
    return duration


def _in_utc(moment: datetime) -> datetime:
    if not 1970 <= moment.year <= 9000:
        raise ValueError("the year lies between 1970 and 9000")
    return moment.astimezone(UTC)


Duration = Annotated[
    timedelta,
    BeforeValidator(parse_duration),
    PlainSerializer(_seconds, when_used="json"),
    WithJsonSchema({"type": ["number", "string"], "examples": [300, "30m", "8h"]}),
]
PositiveDuration = Annotated[Duration, AfterValidator(_above_zero)]
Instant = Annotated[AwareDatetime, AfterValidator(_in_utc)]
Text = Annotated[
    str, BeforeValidator(lambda value: storable(value) if isinstance(value, str) else value)
]


class Mark(NamedTuple):
    """A place in the order of sources: by completion time, then by arrival."""

    at: datetime = LONG_AGO
    id: int = 0
