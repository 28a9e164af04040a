"""The terms by which a text is found: its words' stems, each marked with its language.

A query is too short to tell its language by, so each of its words is looked up in every one.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from Stemmer import Stemmer

from teddy.memory.rules import language
from teddy.memory.rules.function_words import FUNCTION_WORDS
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

Choice = tuple[str, ...]
"""The terms of which any one matches a word of a query."""


def of_text(text: str) -> list[str]:
    """In their order, with repeats."""
    spoken = language.guess(text)
    stemmed = spoken if spoken in _STEMMED else "en"
    return [_term(word, stemmed) if spaced else word for word, spaced in _words(text, stemmed)]


def of_query(query: str) -> list[Choice]:
    """In their order, without repeats."""
    spoken = language.guess(query)
    choices: dict[str, Choice] = {}
    for word, spaced in _words(query, spoken if spoken in _STEMMED else "en"):
        terms = [_term(word, each) for each in _STEMMED] if spaced else [word]
        choices.setdefault(terms[0], tuple(dict.fromkeys(terms)))
    return list(choices.values())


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
