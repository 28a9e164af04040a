"""Sorts words into the kinds of `kinds.txt`: relatives, trades, illnesses, months and so on."""

import re
from functools import lru_cache
from pathlib import Path

from teddy.language.text import UNSPACED, fold, words

_INFLECTIONS = ("s", "es")
_AFFIX_LENGTHS = range(12, 2, -1)


def _listed() -> dict[str, str]:
    text = fold(Path(__file__).with_name("kinds.txt").read_text(encoding="utf-8"))
    groups = [group.split() for group in text.split("\n= ")[1:]]
    return {word: f"<{kind}>" for kind, *members in reversed(groups) for word in members}


_KINDS = _listed()
_UNSPACED_WORDS = sorted(filter(re.compile(f"[{UNSPACED}].").match, _KINDS), key=len, reverse=True)
_WORD = re.compile(rf"[^\W{UNSPACED}]+|(?=[{UNSPACED}])(?:{'|'.join(_UNSPACED_WORDS)}|.)")


def split(folded: str) -> list[str]:
    """Its words. Chinese and Japanese come a character at a time, but for the listed words."""
    return words(folded) if folded.isascii() else _WORD.findall(folded.replace("'", ""))


def of(word: str, following: str = "") -> str | None:
    return _KINDS.get(f"{word}_{following}") or _KINDS.get(word) or _by_its_parts(word[:40])


@lru_cache(maxsize=8192)
def _by_its_parts(word: str) -> str | None:
    forms = [
        *(word.removesuffix(ending) for ending in _INFLECTIONS if len(word) > 3),
        *(f"{word[:length]}-" for length in _AFFIX_LENGTHS),
        *(f"-{word[-length:]}" for length in _AFFIX_LENGTHS),
    ]
    return next(filter(None, map(_KINDS.get, forms)), None)
