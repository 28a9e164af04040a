"""Rewrites a statement as English stems and marks.

"Vendí el Tsuru y ahora vivo en Puebla" becomes `STOP tsuru AND NOW live IN puebl`.
"""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import groupby, pairwise
from typing import NamedTuple, get_args

from teddy.language import identify
from teddy.language.identify import Language
from teddy.language.meaning import lexicon
from teddy.language.meaning.lexicon import English, Lexicon
from teddy.language.text import UNSPACED, Span, fold

_LONGEST_PHRASE = 7
_WIDEST_GAP = 5
_UNMISTAKABLE = 6  # Letters from which a word of one language is hardly ever one of another.
_UNSPACED = re.compile(f"[{UNSPACED}]")
_HIRAGANA = re.compile("[\u3040-\u309f]")
_KATAKANA = re.compile("[\u30a0-\u30ff]")
_STOPS = frozenset({*",;.!?:()。、—–\n", " - "})


class Mark(StrEnum):
    """A word that shapes a statement, and is no part of what it is about."""

    BREAK = "|"
    DATE = "DATE"
    AND = "AND"
    IN = "IN"
    AT = "AT"
    FOR = "FOR"
    AS = "AS"
    TO = "TO"
    FROM = "FROM"
    WITH = "WITH"
    ME = "ME"
    MY = "MY"
    THEY = "THEY"
    THEIR = "THEIR"
    IS = "IS"
    HAS = "HAS"
    WAS = "WAS"
    CALLED = "CALLED"
    GET = "GET"
    START = "START"
    JOIN = "JOIN"
    BORN = "BORN"
    NOT = "NOT"
    ANYMORE = "ANYMORE"
    ALSO = "ALSO"
    NOW = "NOW"
    AGAIN = "AGAIN"
    SINCE = "SINCE"
    PAST = "PAST"
    PLAN = "PLAN"
    MAYBE = "MAYBE"
    MOVE = "MOVE"
    SWAP = "SWAP"
    STOP = "STOP"
    FINISH = "FINISH"
    LEAVE = "LEAVE"
    HEAL = "HEAL"
    DIE = "DIE"
    SPLIT = "SPLIT"
    CANCEL = "CANCEL"
    POSTPONE = "POSTPONE"


_MARKS = frozenset(Mark)


class Word(NamedTuple):
    text: str
    """A stem, or a mark."""
    known: bool = True
    """Whether the lexicon has it."""
    capital: bool = False
    """Whether it was written as a name is, where grammar asks for no capital."""

    @property
    def is_mark(self) -> bool:
        return self.text in _MARKS


def gloss(text: str, dates: Sequence[Span]) -> list[Word]:
    """Each of the stretches `dates` becomes the one mark `DATE`."""
    folded = fold(text)
    for start, end in dates:
        folded = folded[:start] + "\n".ljust(end - start) + folded[end:]
    found = list(lexicon.TOKEN.finditer(folded))
    starts = {start for start, _ in dates}
    tokens = [Mark.DATE if match.start() in starts else match[0] for match in found]
    spoken = _language(text, tokens)
    # German gives every noun a capital.
    telling = spoken != "de" and not text.isupper() and len(folded) == len(text)
    capitals = [
        telling and at > 0 and tokens[at - 1] not in ".!?\n" and text[match.start()].isupper()
        for at, match in enumerate(found)
    ]
    words = _translate(tokens, capitals, spoken)
    return [word for word in _in_pairs(words) if word.text != "_"]


def _language(text: str, tokens: list[str]) -> Language:
    """A statement is often too short to tell by its commonest words, so all known words count."""
    guess = identify.guess(text)
    if guess in ("zh", "ja") or identify.of(text) == "en":
        return guess

    def knows(spoken: Language) -> tuple[int, bool]:
        known = lexicon.of(spoken)
        found = (
            t for t in tokens if (t,) in known.phrases or (len(t) > 5 and _inflected(t, known))
        )
        return sum(map(len, found)), spoken == guess

    best: Language = max(get_args(Language), key=knows)
    return best


def _translate(tokens: list[str], capitals: list[bool], spoken: Language) -> Iterator[Word]:
    known, at = lexicon.of(spoken), 0
    while at < len(tokens):
        token = tokens[at]
        english, length = _phrase(tokens, at, known)
        if token == Mark.DATE:
            yield Word(token)
        elif token in _STOPS:
            yield Word(Mark.BREAK)
        elif _is_name(token, length, capitals[at]):
            yield Word(lexicon.stem(token), known=False, capital=True)
        elif english:
            yield from map(Word, english)
        elif token:
            yield from _lone_word(token, capitals[at], spoken)
        at += max(length, 1)


def _is_name(token: str, length: int, capital: bool) -> bool:
    """As in "New York" and "my son Will"."""
    return capital and length == 1 and token in ("new", "will", "may", "hope", "nan", "dev")


def _phrase(tokens: list[str], at: int, known: Lexicon) -> tuple[English | None, int]:
    """The longest one that begins here. What stands after a gap is blanked in `tokens`."""
    for length in range(min(_LONGEST_PHRASE, len(tokens) - at), 0, -1):
        phrase = tuple(tokens[at : at + length])
        for closing, english in known.parted.get(phrase, {}).items():
            for place in range(at + length, min(at + length + _WIDEST_GAP, len(tokens))):
                if tokens[place] in _STOPS:
                    break
                if tuple(tokens[place : place + len(closing)]) == closing:
                    tokens[place : place + len(closing)] = [""] * len(closing)
                    return english, length
        if phrase in known.phrases:
            return known.phrases[phrase], length
    return None, 0


def _lone_word(token: str, capital: bool, spoken: Language) -> list[Word]:
    if spoken != "en" and (words := _inflected(token, lexicon.of(spoken)) or _borrowed(token)):
        return words
    return [Word(lexicon.stem(token), known=False, capital=capital)]


def _borrowed(token: str) -> list[Word]:
    """Neighbouring languages are mistaken for each other, and all borrow from English."""
    for other in get_args(Language) if len(token) >= _UNMISTAKABLE else ():
        if english := lexicon.of(other).phrases.get((token,)):
            return list(map(Word, english))
        if words := _inflected(token, lexicon.of(other)):
            return words
    return []


def _inflected(token: str, known: Lexicon) -> list[Word]:
    for cut in range(len(token)):
        if english := known.endings.get(token[cut:]):
            first_part = [Word(lexicon.stem(token[:cut]), known=False)] if cut > 2 else []
            if translated := known.phrases.get((token[:cut],)):
                first_part = [Word(word) for word in translated if word.islower()]
            return [*first_part, *map(Word, english)]
        if english := known.beginnings.get(token[: len(token) - cut]):
            return list(map(Word, english))
    return []


def _in_pairs(words: Iterator[Word]) -> Iterator[Word]:
    """Unknown Chinese and Japanese goes in pairs of characters, since no space parts its words."""
    for script, run in groupby(words, _script):
        if script is None:
            yield from run
        elif script is not _HIRAGANA:
            text = "".join(word.text for word in run)
            whole = script is _KATAKANA or len(text) == 1
            pieces = [text] if whole else map("".join, pairwise(text))
            yield from (Word(piece, known=False) for piece in pieces)


def _script(word: Word) -> re.Pattern[str] | None:
    return next((each for each in (_HIRAGANA, _KATAKANA, _UNSPACED) if each.match(word.text)), None)
