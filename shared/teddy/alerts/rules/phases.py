"""An incident's life. It must last before it is told, and stay away as long before its end is."""

from datetime import datetime, timedelta
from enum import StrEnum, auto
from typing import NamedTuple

REST = timedelta(hours=6)
"""An incident that comes back sooner than this after its end waits so long for its next alert."""


class Phase(StrEnum):
    SEEN = auto()
    TOLD = auto()
    FADING = auto()
    ENDED = auto()


class Incident(NamedTuple):
    meaning: str
    phase: Phase
    since: datetime


def advance(
    old: Incident | None, meaning: str | None, patience: timedelta, now: datetime
) -> Incident | None:
    """`meaning` is None while it is not seen. None comes back for one that can be forgotten."""
    if old is None:
        return Incident(meaning, Phase.SEEN, now) if meaning else None
    lasted = abs(now - old.since)
    match old.phase, meaning:
        case Phase.SEEN, None:
            return None
        case Phase.SEEN, str() if lasted >= patience:
            return Incident(meaning, Phase.TOLD, now)
        case Phase.TOLD, None:
            return old._replace(phase=Phase.FADING, since=now)
        case Phase.FADING, str():
            return old._replace(phase=Phase.TOLD)
        case Phase.FADING, None if lasted >= patience:
            return old._replace(phase=Phase.ENDED, since=now)
        case Phase.ENDED, _ if lasted >= REST:
            return advance(None, meaning, patience, now)
    return old


def is_news(old: Incident | None, new: Incident | None) -> bool:
    steps = ((Phase.SEEN, Phase.TOLD), (Phase.FADING, Phase.ENDED))
    return bool(old and new and (old.phase, new.phase) in steps)
