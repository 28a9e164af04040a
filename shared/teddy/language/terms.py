"""The terms by which a text is found: its words' stems, each marked with its language.

A query is too short to tell its language by, so each of its words is looked up in every one.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

from Stemmer import Stemmer

from teddy.language.function_words import ASKING_WORDS, COMMON_WORDS, FUNCTION_WORDS
from teddy.language.text import fold

_STEMMED = ("en", "de", "es", "fr", "pt", "it")
_LONGEST_WORD = 40

_HAN = "\u3005\u3400-\u9fff"
# Thai, kana, Han and Hangul, in which spaces do not part one word from the next.
_UNSPACED = f"\u0e01-\u0e4e\u3041-\u30fa\u30fc{_HAN}\uac00-\ud7a3"
_FIRST_HANGUL = "\uac00"
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff"
_RUN = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[{_MARKS}])+)")
_IS_HAN = re.compile(f"[{_HAN}]").match
_IS_CYRILLIC = re.compile("[\u0430-\u044f]").match
_CONTRACTION = re.compile(r"\b(?:\w+n't|(?:[cdjlmnst]|qu)'(?=\w\w))|(?<=\w)'(?:[dms]|ll|re|ve)\b")
_COMMON_ANYWHERE = COMMON_WORDS.union(*FUNCTION_WORDS.values())

Run = tuple[str, str]
"""Characters of a script without spaces, or else a word."""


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
    runs = _runs(text)
    spoken, idle = _language(runs)
    return [_term(word, spoken) if spaced else word for word, spaced in _words(runs, idle)]


def of_query(query: str) -> list[Sought]:
    """In their order, without repeats."""
    runs = _runs(query)
    _, idle = _language(runs)
    words = list(_words(runs, idle))
    paired = {half for word, spaced in words if not spaced and len(word) == 2 for half in word}
    found: dict[str, Sought] = {}
    for word, spaced in words:
        terms = [_term(word, each) for each in _STEMMED] if spaced else [word]
        slight = len(word) < (3 if word.isdigit() else 2) if spaced else word in paired
        light = slight or word in ASKING_WORDS
        telling = not (light or word in _COMMON_ANYWHERE)
        found.setdefault(terms[0], Sought(word, tuple(dict.fromkeys(terms)), light, telling))
    return list(found.values())


def meaningful(words: Collection[str]) -> list[str]:
    """Those of one text's words that may say something of its subject."""
    _, idle = _language([("", fold(word)) for word in words])
    idle |= FUNCTION_WORDS["unspaced"]
    return [word for word in words if fold(word) not in idle and (word[1:] or _IS_HAN(word))]


def in_english(text: str) -> bool:
    """A few words of an unknown language pass for English, but a sentence does not."""
    runs = _runs(text)
    plain = [word for _, word in runs if word and word.isascii()]
    if _language(runs)[0] != "en" or 2 * len(plain) < len(runs):
        return False
    return len(plain) < 6 or not FUNCTION_WORDS["en"].isdisjoint(plain)


def _runs(text: str) -> list[Run]:
    return _RUN.findall(_CONTRACTION.sub(" ", fold(unicodedata.normalize("NFKC", text))))


def _language(runs: list[Run]) -> tuple[str, frozenset[str]]:
    """The language to stem in, and the words to leave out. English wins a tie.

    One word is too little for leaving out another language's: "son", "war" and "hat" are English.
    """
    words = {word for _, word in runs}
    counts = {name: len(words & FUNCTION_WORDS[name]) for name in _STEMMED}
    spoken = max(_STEMMED, key=counts.__getitem__)
    return spoken, FUNCTION_WORDS[spoken if counts[spoken] > 1 else "en"]


def _words(runs: list[Run], idle: frozenset[str]) -> Iterator[tuple[str, bool]]:
    """Each with whether its script parts words by spaces."""
    for unspaced, word in runs:
        if unspaced:
            yield from ((piece, False) for piece in _pieces(unspaced))
        elif word not in idle:
            yield word[:_LONGEST_WORD], True


def _pieces(run: str) -> Iterator[str]:
    """Every pair of characters, and each Han character, which may be a word by itself."""
    idle = FUNCTION_WORDS["unspaced"]
    for at, character in enumerate(run):
        opens_hangul = at == 0 and character >= _FIRST_HANGUL  # The rest may be a particle.
        if (_IS_HAN(character) or opens_hangul or len(run) == 1) and character not in idle:
            yield character
        pair = run[at : at + 2]
        if len(pair) == 2 and pair not in idle and not idle.issuperset(pair):
            yield pair


@lru_cache(maxsize=16_384)
def _term(word: str, spoken: str) -> str:
    spoken = "ru" if _IS_CYRILLIC(word) else spoken
    # A stemmer is quick to make, and cannot be shared between threads.
    return f"{spoken}:{Stemmer(spoken, 0).stemWord(word)}"
