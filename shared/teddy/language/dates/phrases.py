"""Finds the single date phrases of a gloss."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from teddy.language.dates.forms import RULES, Form, Match, Rule
from teddy.language.dates.patterns import whole_words
from teddy.language.dates.periods import Period, Viewpoint


@dataclass(frozen=True)
class Phrase:
    start: int
    end: int
    form: Form
    resolve: Callable[[Viewpoint], Period | None]


def find(text: str) -> list[Phrase]:
    """The phrases in a gloss, in order. Of two that overlap, the longer is kept."""
    found = [
        Phrase(*match.span(), _form(match, form), partial(rule, match))
        for pattern, form, rule in _compiled()
        for match in pattern.finditer(text)
    ]
    kept: list[Phrase] = []
    taken: set[int] = set()
    for phrase in sorted(found, key=lambda phrase: phrase.start - phrase.end):
        if taken.isdisjoint(places := range(phrase.start, phrase.end)):
            taken.update(places)
            kept.append(phrase)
    return sorted(kept, key=lambda phrase: phrase.start)


@cache
def _compiled() -> list[tuple[re.Pattern[str], Form, Rule]]:
    return [(whole_words(pattern), form, rule) for pattern, form, rule in RULES]


def _form(match: Match, form: Form) -> Form:
    named = match.groupdict()
    pinned = named.get("which") or named.get("year") or named.get("year_first")
    return Form.FIXED if pinned and form is not Form.YEAR else form
