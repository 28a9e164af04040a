"""Finds a time of day. One that could be morning or evening is taken only if words settle it."""

import re
from datetime import time

from teddy.language.text import fold, phrases

_CLOCK = re.compile(
    r"(?<![\d./:-])(?P<at>\b(?:at|um|a las?|alle|as) )?(?P<hour>[012]?\d)"
    r"(?:(?P<colon>[:h.点點时時])(?P<minute>[0-5]\d|半)?)?"
    r" ?(?P<half>[ap]\.?m\b|uhr\b|o'?clock)?(?![\d/])",
    re.ASCII,
)
_GOES_ON = re.compile(r"\w| [A-Z]")
"""As an ordinal or an address does."""
_NOON = phrases("noon | midday | mittags | mediodia | midi | 中午")
_LATE = phrases("""
    afternoon | evening | (?:to)?night | dinner
    abends? | nachmittags? | tarde | noche | soir | 下午 | 晚
""")
_EARLY = phrases("morning | breakfast | morgens | fruh | de la manana | matin | 上午 | 早")


def time_of_day(text: str) -> time | None:
    folded = fold(text)
    for found in _CLOCK.finditer(folded):
        has_minutes = found["minute"] and (found["colon"] != "." or found["at"])
        is_bare = found["at"] and not _GOES_ON.match(text, found.end("hour"))
        if found["half"] or has_minutes or is_bare or found["colon"] not in (None, ".", ":"):
            hour = _hour(found, folded)
            minute = int((found["minute"] or "0").replace("半", "30"))
            return None if hour is None or hour > 23 else time(hour, minute)
    return time(12) if _NOON.search(folded) else None


def _hour(found: re.Match[str], folded: str) -> int | None:
    hour, half = int(found["hour"]), (found["half"] or "")[:1]
    if hour > 12 or found["hour"].startswith("0"):
        return hour
    if half == "p" or (half != "a" and _LATE.search(folded)):
        return hour % 12 + 12
    if half == "a":
        return hour % 12
    # Few appointments are at ten in the evening, and none at three in the night.
    if _EARLY.search(folded) or hour >= 9:
        return hour
    return hour + 12 if hour <= 5 else None
