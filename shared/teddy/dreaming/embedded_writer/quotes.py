"""Cuts the owner's words for an event out of their message, for when Teddy has no name for it."""

import re

from teddy.dreaming.embedded_writer.lexicon import Lexicon
from teddy.dreaming.embedded_writer.remarks import DATE, Clause, subjects

LONGEST = 90

_DATE = re.compile(
    rf"(?:\b(?:on|this|in|for|from|by|the|am|im|ab|el|este|le|ce) )*{DATE}+"
    r"(?: (?:morning|afternoon|evening|night|at \d[\d:.]*(?: ?[ap]m)?))*"
)
_OPENERS = re.compile(
    r"(?:(?:and|so|also|btw|ok|okay|well|oh|anyway|fyi|because|und|y|et|porque)\b\W*)*",
    re.IGNORECASE,
)
_LEFT_HANGING = re.compile(
    r"(?:(?:'s| (?:is|are|will be|starts?|begins?|now|btw|lol|ist|es|est|c'est))|[是在就 ])+$",
    re.IGNORECASE,
)


def without_its_date(clause: Clause, known: Lexicon) -> str | None:
    """The date would be wrong by the time it is quoted. None if too little or too much is left."""
    kept = list(clause.written)
    for date in _DATE.finditer(clause.undated):
        kept[slice(*date.span())] = " " * len(date[0])
    joint = "" if known.language == "zh" else " "
    text = joint.join("".join(kept).split())
    text = _LEFT_HANGING.sub("", _OPENERS.sub("", text, count=1))
    says_enough = len(subjects(clause.undated, known)) >= 2
    return text if says_enough and len(text) <= LONGEST and not clause.asks else None
