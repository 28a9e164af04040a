"""Finds a time of day. One that could be morning or evening is taken only if words settle it."""

import re
from datetime import time
from typing import NamedTuple

from teddy.language.text import Span, fold, phrases

_CLOCK = re.compile(
    r"(?<![\d./:-])(?P<at>\b(?:at|um|a las?|alle|as) |@ ?)?(?P<hour>[012]?\d)"
    r"(?:(?P<colon>[:h.点點时時])(?P<minute>[0-5]\d|半)?)?"
    r"(?: ?(?P<half>[ap]\.?m\b\.?|uhr\b|o'?clock))?(?![\d/])",
    re.ASCII,
)
_GOES_ON = re.compile(r"\w| [A-Z]")
"""As an ordinal or an address does."""
_NOON = phrases("noon | midday | mittags | mediodia | midi | 中午(?!\\d)")
_LATE = phrases("""
    afternoon | evening | (?:to)?night | dinner
    abends? | nachmittags? | tarde | noches? | soirs? | 下午 | 晚上?
""")
_EARLY = phrases(
    "morning | breakfast | morgens | fruh | (?:de|por) la manana | matins? | 上午 | 早上?"
)
PARTS_OF_THE_DAY = re.compile(f"(?!dinner|breakfast)(?:{_LATE.pattern}|{_EARLY.pattern})")
_QUALIFIED_BEFORE = re.compile(
    r"(?:\b(?:past|to|after|before|half|halb|vor|nach|or|\d+ and|until)|-) ?\Z"
)
_QUALIFIED_AFTER = re.compile(
    r" ?(?:[-:]\d|\d|(?:to|past|or|and) \d|y (?:media|cuarto)|et (?:demi|quart)|moins|menos"
    r"|thirty|fifteen|forty|ish\b)"
)


class Clock(NamedTuple):
    span: Span
    hour: int
    minute: int = 0
    is_settled: bool = True
    """By "am", "pm" or the 24-hour clock."""
    is_qualified: bool = False
    """Words beside it change it, as in "quarter to 5pm"."""

    def readings(self, around: str) -> list[time]:
        """One, or the morning's and the evening's. `around` is folded."""
        early, late = (time(self.hour % 12 + half, self.minute) for half in (0, 12))
        if self.is_settled:
            return [time(self.hour, self.minute)]
        if _LATE.search(around):
            is_at_night = "night" in around and self.hour % 12 < 5
            return [early, late] if is_at_night else [late]
        if _EARLY.search(around):
            return [early]
        # Hardly anything is at three in the night.
        return [late] if self.hour % 12 <= 5 else [early, late]


def clocks(text: str) -> list[Clock]:
    folded, found = fold(text), []
    for each in _CLOCK.finditer(folded):
        has_minutes = each["minute"] and (each["colon"] != "." or each["at"])
        is_bare = each["at"] and not _GOES_ON.match(text, each.end("hour"))
        is_a_time = each["half"] or has_minutes or is_bare or each["colon"] not in (None, ".", ":")
        hour, half = int(each["hour"]), (each["half"] or "")[:1]
        is_a_length = each[0].endswith("h") and folded.endswith(("for ", "in "), 0, each.start())
        if is_a_time and hour < 24 and not is_a_length:
            is_settled = hour > 12 or each["hour"].startswith("0") or half in ("a", "p")
            hour = hour % 12 + 12 * (half == "p") if half in ("a", "p") and hour <= 12 else hour
            minute = int((each["minute"] or "0").replace("半", "30"))
            before = _QUALIFIED_BEFORE.search(folded, 0, each.start())
            is_qualified = bool(before or _QUALIFIED_AFTER.match(folded, each.end()))
            found.append(Clock(each.span(), hour, minute, is_settled, is_qualified))
    noons = [Clock(each.span(), 12) for each in _NOON.finditer(folded)]
    return found if any(each.hour == 12 for each in found) else found + noons


def time_of_day(text: str) -> time | None:
    """Of an event. Few appointments are at ten in the evening."""
    for clock in clocks(text):
        early, *late = clock.readings(fold(text))
        return early if not late or early.hour >= 9 else None
    return None
