"""Each language's everyday words, with the English words and marks that the rules know them by.

A language is one file of lines `english = phrase, phrase`, in which accents and case do not matter.
An indented line continues the last. A `*` stands for the rest of a word, and `…` for a few words.
On the left, `_` is a word that says nothing, `|` ends a clause, and capitals are a `Mark`.
`topics.txt` sorts English words into kinds.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files

from Stemmer import Stemmer

from teddy.language.identify import Language
from teddy.language.text import UNSPACED, fold

TOKEN = re.compile(rf"[{UNSPACED}]|\d+(?:[.,:]\d+)+|[^\W_{UNSPACED}]+|[,;.!?:()。、—–\n]| - ")

_LONGEST_STEM = 8
_ENDING = re.compile(r"(?<=\w{4})(?:en|[aeio]s?)$")

Phrase = tuple[str, ...]
English = tuple[str, ...]


@dataclass(frozen=True)
class Lexicon:
    phrases: dict[Phrase, English] = field(default_factory=dict)
    beginnings: dict[str, English] = field(default_factory=dict)
    endings: dict[str, English] = field(default_factory=dict)
    parted: dict[Phrase, dict[Phrase, English]] = field(default_factory=dict)
    """The phrases with a gap, by what stands before it and then by what stands after."""


@lru_cache(maxsize=4_096)
def stem(word: str) -> str:
    """One rule for every language, since that of a short statement is often misjudged."""
    if not word.isalpha():
        return word
    # A stemmer is not safe to share between threads, and costs next to nothing to make.
    return _ENDING.sub("", Stemmer("english", 0).stemWord(word))[:_LONGEST_STEM]


@cache
def stems(words: str) -> frozenset[str]:
    """For the words that a rule names."""
    return frozenset(map(stem, words.split()))


@cache
def of(language: Language) -> Lexicon:
    known = Lexicon()
    for left, listed in _rows(language):
        english = tuple(word if word.isupper() else stem(word) for word in left.split())
        for phrase in fold(listed).split(", "):
            first, gap, last = phrase.partition(" … ")
            if gap:
                known.parted.setdefault(_phrase(first), {})[_phrase(last)] = english
            elif phrase.endswith("*"):
                known.beginnings[phrase[:-1]] = english
            elif phrase.startswith("*"):
                known.endings[phrase[1:]] = english
            else:
                known.phrases[_phrase(phrase)] = english
    return known


@cache
def topic(*names: str) -> frozenset[str]:
    """The stems of the words of these kinds."""
    rows = dict(_rows("topics"))
    return stems(" ".join(rows[name] for name in names))


def _phrase(text: str) -> Phrase:
    return tuple(TOKEN.findall(text))


def _rows(name: str) -> Iterator[tuple[str, str]]:
    text = files(__name__).joinpath(f"{name}.txt").read_text(encoding="utf-8")
    for line in filter(None, text.replace("\n    ", " ").splitlines()):
        left, _, right = line.partition(" = ")
        yield left, right
