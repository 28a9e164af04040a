"""The pieces from which patterns over a gloss are written."""

import re

from teddy.language.dates.periods import HOLIDAYS, MONTHS, SEASONS, WEEKDAYS


def any_of(words: str) -> str:
    """Matches any of the words, each itself a pattern. `~` joins the words of a phrase."""
    return r"\b(?:" + "|".join(words.split()).replace("~", " ") + r")(?!\S)"


def after(words: str) -> str:
    """Matches nothing, just after any of the words."""
    return "(?:" + "|".join(rf"(?<=\b{word} )" for word in words.split()) + ")"


def not_after(words: str) -> str:
    return f"(?!{after(words)})"


RESCHEDULED = any_of(
    "moved pushed postponed rescheduled changed shifted switched bumped delayed brought"
)
_MEASURES = any_of("""
    percent days? weeks? months? years? hours? minutes? miles? times? cups? k km kg lbs? mg floor
    grade people kids of~(?:an?|the|my)
""")
_AFTER_A_DATE = any_of("""
    at and or but so to until through for in i we my is was will did go with of~(?:this|next|last)
    next this if when now then which after instead because btw lol morning afternoon evening night
    appointment postponed
""")
_AFTER_THE_VERB_MAY = any_of("be have not need come get go want well seem sound help take")

PIECES = {
    "WHICH": r"(?P<which>this|next|last|coming)",
    "PART": r"(?:(?P<part>early|mid|late) (?:of )?(?:the )?)",
    "MONTH": rf"(?P<month>{'|'.join(MONTHS)}|{'|'.join(name[:3] for name in MONTHS)})\b",
    "WEEKDAY": rf"(?P<weekday>{'|'.join(WEEKDAYS)}|mon|wed|sat|sun)\b",
    "SEASON": rf"(?P<season>{'|'.join(SEASONS)})\b",
    "HOLIDAY": rf"(?P<holiday>{'|'.join(HOLIDAYS)})\b",
    "DAY": r"(?P<day>[0-3]?\d)(?:th)?\b",
    "YEAR": r"(?P<year>(?:19|20)\d\d)\b",
    "COUNT": r"(?:(?:about|around|like|just|exactly|another) )?(?P<count>\d{1,3}|an?|few)",
    "UNIT": r"(?P<unit>day|week|month|year)s?\b",
    # What stands before or after a word that might be no date: "sat", "may", "2/3", "the 5th".
    "AFTER_IN": after("in on by for until since during around starting before after"),
    "AFTER_TO": after("to from through between not is was due"),
    "NO_PERSON": not_after("i we daughter sister wife friend named called"),
    "NO_MEASURE": rf"(?! %| {_MEASURES})",
    "NO_VERB": rf"(?! may {_AFTER_THE_VERB_MAY})",
    "NO_NOUN": rf"(?=$| [^a-z\d%]| \d+:| {_AFTER_A_DATE})",
}


def whole_words(pattern: str) -> re.Pattern[str]:
    """Compiles a pattern in which `{NAME}` stands for one of the pieces."""
    filled = re.sub(r"\{([A-Z_]+)\}", lambda name: PIECES[name[1]], pattern)
    return re.compile(rf"(?<!\S){filled}(?!\S)")
