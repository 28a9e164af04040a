"""Rewrites a sentence in the plain English words that the other rules read.

"Mi examen es el 3 de mayo" becomes "my exam is the 3th of may", and "dr appt tmrw" becomes
"dr appointment tomorrow". A word of another language that says nothing of time becomes "_".
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from teddy.language import identify
from teddy.language.dates import vocabulary
from teddy.language.dates.periods import MONTHS, SEASONS, UNITS, WEEKDAYS
from teddy.language.identify import Language

LONGEST_TEXT = 1000

_TOKEN = re.compile(
    r"""\d+-\d+-\d+ | \d+(?:[./:]\d+)*
    | (?<![周週期拜])[二三]?十[一二三四五六七八九]?
    | [a-zß]+(?:'(?:s|t|m|d|re|ve|ll)\b)?
    | [^\s'"*_]""",
    re.VERBOSE | re.ASCII,
)
_LATIN_AND_FULL_WIDTH = (*range(0x41, 0x5B), *range(0xC0, 0x250), *range(0xFF01, 0xFF5F))
# One character for one, so that positions in the text hold.
_FOLD = {
    code: unicodedata.normalize("NFKD", chr(code))[0].lower() for code in _LATIN_AND_FULL_WIDTH
} | str.maketrans("’‘–—〜~～。、º°\u00a0\u3000", "''-----.,oo  ")
_TIME_NOUNS = frozenset({*UNITS, "weekend", *WEEKDAYS, *MONTHS, *SEASONS})
_DAY_NUMBER = re.compile(r"\d\d?(?:$| at\b| to \d+:| [,.;!?](?! \d))")


class Word(NamedTuple):
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Gloss:
    language: Language
    words: list[Word]
    text: str

    def source(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of the gloss stands in the original sentence."""
        ends = list(accumulate(len(word.text) + 1 for word in self.words))
        words = self.words[bisect_right(ends, start) : bisect_right(ends, end - 1) + 1]
        return min(word.start for word in words), max(word.end for word in words)


def gloss(text: str) -> Gloss:
    text = text[:LONGEST_TEXT]
    spoken = identify.guess(text)
    words = [word for word in _translate(text, spoken) if word.text]
    if spoken != "en":
        words = _in_english_order(words)
    return Gloss(spoken, words, " ".join(word.text for word in words))


def _translate(text: str, spoken: Language) -> Iterator[Word]:
    """Takes the longest known phrase at each place."""
    known = vocabulary.of(spoken)
    found = list(_TOKEN.finditer(text.translate(_FOLD)))
    tokens = [match[0] for match in found]
    at = 0
    while at < len(tokens):
        english, length = _longest_phrase(tokens[at : at + 8], spoken)
        start, end = found[at].start(), found[at + max(length, 1) - 1].end()
        written = text[start:end].lower()
        if not length:
            english = _lone_word(tokens[at], known)
        if english in ("_", "go") and length < 2 and known.past and known.past.fullmatch(written):
            english = "did"
        yield Word(english, start, end)
        at += max(length, 1)


def _longest_phrase(tokens: list[str], spoken: Language) -> tuple[str, int]:
    phrases, numbers = _phrases(spoken), vocabulary.of(spoken).numbers
    best = "", 0
    paths = [(phrases, "")]
    for length, token in enumerate(tokens, start=1):
        number = token if token.isdecimal() else numbers.get(token)
        paths = [
            *((node.next["#"], number) for node, _ in paths if number and "#" in node.next),
            *((node.next[token], seen) for node, seen in paths if token in node.next),
        ]
        if not paths:
            break
        for node, seen in paths:
            if node.english is not None:
                best = node.english.replace("#", seen), length
    return best


def _lone_word(token: str, known: vocabulary.Vocabulary) -> str:
    if token in known.numbers:
        return "a" if known.numbers[token] == "1" else known.numbers[token]
    return "_" if token.isalpha() and not known.is_english else token


def _in_english_order(words: list[Word]) -> list[Word]:
    """Turns "week next" into "next week", "ago 3 days" into "3 days ago", "friday 20" into 20th."""
    words = list(words)
    for at in range(1, len(words)):
        before, word = words[at - 1 : at + 1]
        after = words[at + 1].text if at + 1 < len(words) else ""
        if word.text in ("next", "coming", "last"):
            if before.text in _TIME_NOUNS and after not in _TIME_NOUNS:
                words[at - 1 : at + 1] = word, before
        elif before.text in WEEKDAYS and _DAY_NUMBER.match(
            " ".join(w.text for w in words[at : at + 3])
        ):
            words[at] = word._replace(text=f"{word.text}th")
        elif at > 1 and words[at - 2].text == "ago" and word.text.removesuffix("s") in UNITS:
            words[at - 2 : at + 1] = before, word, words[at - 2]
    return words


@dataclass
class _Node:
    next: dict[str, "_Node"]
    english: str | None = None


@cache
def _phrases(spoken: Language) -> _Node:
    root = _Node({})
    for phrase, english in vocabulary.of(spoken).phrases.items():
        node = root
        for token in _TOKEN.findall(phrase.translate(_FOLD)):
            node = node.next.setdefault(token, _Node({}))
        node.english = english
    return root
