"""The terms by which a text is found: its words' stems, each marked with its language.

A query is too short to tell its language by, so each of its words is looked up in every one.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from Stemmer import Stemmer

from teddy.memory.rules import language
from teddy.memory.rules.function_words import ASKING_WORDS, COMMON_WORDS, FUNCTION_WORDS
from teddy.memory.rules.wording import fold

_STEMMED = ("en", "de", "es", "fr", "pt", "it")
_LONGEST_WORD = 40

_HAN = "\u3005\u3400-\u9fff"
# Thai, kana, Han and Hangul, in which spaces do not part one word from the next.
_UNSPACED = f"\u0e01-\u0e4e\u3041-\u30fa\u30fc{_HAN}\uac00-\ud7a3"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff"
_RUN = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[{_MARKS}])+)")
_IS_HAN = re.compile(f"[{_HAN}]").match
_IS_CYRILLIC = re.compile("[\u0430-\u044f]").match
_CONTRACTION = re.compile(r"\b(?:\w+n't|(?:[cdjlmnst]|qu)'(?=\w\w))|(?<=\w)'(?:[dms]|ll|re|ve)\b")


@dataclass(frozen=True)
class Sought:
    """A word of a query."""

    word: str
    terms: tuple[str, ...]
    """Any one of them matches it."""
    light: bool
    """Whether it says little of the subject."""
    telling: bool
    """Whether a text that holds it may, for that alone, be on the same matter."""


def of_text(text: str) -> list[str]:
    """In their order, with repeats."""
    spoken = _spoken(text)
    return [_term(word, spoken) if spaced else word for word, spaced in _words(text, spoken)]


def of_query(query: str) -> list[Sought]:
    """In their order, without repeats."""
    found: dict[str, Sought] = {}
    words = list(_words(query, _spoken(query)))
    paired = {half for word, spaced in words if not spaced and len(word) == 2 for half in word}
    for word, spaced in words:
        terms = [_term(word, each) for each in _STEMMED] if spaced else [word]
        slight = word in paired or (spaced and (len(word) == 1 or _is_small_number(word)))
        light = slight or word in ASKING_WORDS
        sought = Sought(word, tuple(dict.fromkeys(terms)), light, not light and word not in COMMON_WORDS)
        found.setdefault(terms[0], sought)
    return list(found.values())


def meaningful(words: Iterable[str], text: str) -> list[str]:
    """Those of a text's words that may say something of its subject."""
    idle = FUNCTION_WORDS[_spoken(text)] | FUNCTION_WORDS["unspaced"]
    return [word for word in words if fold(word) not in idle and (word[1:] or _IS_HAN(word))]


def in_english(text: str) -> bool:
    """A few words of an unknown language pass for English, but a sentence does not."""
    runs = _RUN.findall(fold(text))
    spaced = [word for _, word in runs if word.isascii() and word]
    if language.guess(text) != "en" or 2 * len(spaced) < len(runs):
        return False
    return len(spaced) < 6 or not FUNCTION_WORDS["en"].isdisjoint(spaced)


def _spoken(text: str) -> str:
    guess = language.guess(text)
    return guess if guess in _STEMMED else "en"


def _is_small_number(word: str) -> bool:
    return word.isdigit() and len(word) < 3


def _words(text: str, spoken: str) -> Iterator[tuple[str, bool]]:
    """Each with whether its script parts words by spaces."""
    plain = _CONTRACTION.sub(" ", fold(unicodedata.normalize("NFKC", text)))
    for unspaced, word in _RUN.findall(plain):
        if unspaced:
            yield from ((piece, False) for piece in _pieces(unspaced))
        elif len(word) <= _LONGEST_WORD and word not in FUNCTION_WORDS[spoken]:
            yield word, True


def _pieces(run: str) -> Iterator[str]:
    """Every pair of characters, and each Han character, which may be a word by itself."""
    idle = FUNCTION_WORDS["unspaced"]
    for at, character in enumerate(run):
        if (_IS_HAN(character) or len(run) == 1) and character not in idle:
            yield character
        pair = run[at : at + 2]
        if len(pair) == 2 and pair not in idle and not idle.issuperset(pair):
            yield pair


@lru_cache(maxsize=16_384)
def _term(word: str, spoken: str) -> str:
    spoken = "ru" if _IS_CYRILLIC(word) else spoken
    # A stemmer is quick to make, and cannot be shared between threads.
    return f"{spoken}:{Stemmer(spoken, 0).stemWord(word)}"
