"""Cuts a passage into the statements that could stand alone in a field book."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from teddy.contracts.ambient import LORE_LENGTH
from teddy.language import dates
from teddy.language.reader import grammar
from teddy.language.text import Span, fold, sentences, trimmed, words

_EDGES = " \t\r\n,;:，；：、-–—•*_~"
_OPENING_MARKS = re.compile(r"(?:\d\d?[.)] |[^\w\"“„«'$£€¿¡(])*+")
_NAME = re.compile(r"(?<=\w )[A-Z][a-z]|^[A-Z][a-z]+(?: and|,| y| und| et| \w+s\b|['’]s)")
_LONGEST_PART = 14
_STANDS_ALONE = 4
"""After more words than this, a statement makes sense whatever its pronoun stands for."""
_CODE = re.compile(r"[\x00-\x08{}<>`|\\]|://|\w\(\)|==|\w_\w")


@dataclass(frozen=True)
class Candidate:
    said: str
    """The words to be judged."""
    quote: Span
    """What is quoted for them: they, and whatever they need to make sense."""
    asked_for: bool = False
    """The owner asked that this be remembered."""


@dataclass(frozen=True)
class _Clause:
    start: int
    end: int
    request: bool
    asked_for: bool = False


def candidates(passage: str) -> Iterator[Candidate]:
    folded = fold(passage)
    before: list[_Clause] = []
    remember_next = False
    for start, end in sentences(passage):
        start = _past_fillers(folded, start, end)
        if opening := grammar.REMEMBER.match(folded, start, end):
            remember_next = not words(folded[opening.end() : end])
        if closing := grammar.REMEMBER_AFTERWARDS.search(folded, start, end):
            if closing.start() == start and before and not remember_next:
                yield from _candidate(
                    passage, folded, replace(before[-1], asked_for=True), before[:-1]
                )
            end = closing.start()
        for clause in _clauses(passage, folded, start, end):
            if not clause.request and (closing or remember_next):
                clause, remember_next = replace(clause, asked_for=True), False
            found = list(_candidate(passage, folded, clause, before))
            yield from found or _dated_part(passage, folded, clause)
            before.append(clause)


def _clauses(passage: str, folded: str, start: int, end: int) -> list[_Clause]:
    """A sentence's requests and statements. Pieces stay together unless each can stand alone."""
    clauses: list[_Clause] = []
    pieces = list(_pieces(folded, start, end))
    question = "?" in folded[max(start, end - 3) : end]
    for place, (joint, first, last) in enumerate(pieces):
        opens = _past_fillers(folded, first, last)
        if remember := grammar.REMEMBER.match(folded, opens, last):
            opens = trimmed(folded, remember.end(), last, _EDGES + "'")[0]
            clauses.append(_Clause(opens, last, request=False, asked_for=True))
            continue
        text = folded[opens:last]
        if not words(text):
            continue
        previous = clauses[-1] if clauses else None
        if previous and previous.asked_for and previous.start >= previous.end:
            opens += len("dass ") * text.startswith("dass ")
            clauses[-1] = replace(previous, start=opens, end=last)
            continue
        states = bool(grammar.SUBJECT.match(text))
        ends_question = question and place == len(pieces) - 1
        told = joint in ("because", "bare") or (previous and previous.request and states)
        request = _is_request(text) or (
            ends_question and not told and "did i" not in folded[first:opens]
        )
        if previous is None or _parts(folded, previous, joint, first, text, request):
            clauses.append(_Clause(opens, last, request))
        else:
            clauses[-1] = replace(previous, end=last)
    return [part for clause in clauses for part in _within_limit(folded, clause)]


def _pieces(folded: str, start: int, end: int) -> Iterator[tuple[str | None, int, int]]:
    """Each stretch between two boundaries, with the kind of boundary before it."""
    joint = None
    for boundary in grammar.BOUNDARY.finditer(folded, start, end):
        kind, place = boundary.lastgroup, boundary.start()
        if kind == "bare" and grammar.EMBEDS.search(folded, max(place - 40, 0), place):
            continue
        lead = folded[start:place]
        if (
            kind != "stop"
            and grammar.REMEMBER.match(folded, _past_fillers(folded, start, place), end)
            and len(words(lead)) < 7
        ):
            continue
        if kind == "asks" and grammar.REQUEST.match(lead.strip()) and len(words(lead)) < 4:
            continue
        if words(lead):
            yield joint, start, place
            joint = kind
        elif kind != "asks":
            joint = kind if joint else None
        start = boundary.end()
    yield joint, start, end


def _is_request(text: str) -> bool:
    if grammar.UNWELCOME.search(text):
        return False
    if grammar.STANDING_WISH.search(text) and "?" not in text:
        return False
    return bool(text[0] == "¿" or grammar.REQUEST.match(text) or grammar.ASKS_ANYWHERE.search(text))


def _parts(
    folded: str, previous: _Clause, joint: str | None, first: int, text: str, request: bool
) -> bool:
    """Whether a piece begins a clause of its own."""
    if previous.request:
        return not request and bool(grammar.SUBJECT.match(text) or grammar.UNWELCOME.search(text))
    if request:
        return True
    left = folded[previous.start : previous.end]
    return bool(
        joint != "because"
        and not previous.asked_for
        and not re.match(r"but|so|aber|pero|mais", folded[first : first + 4])
        and grammar.SUBJECT.match(text)
        and grammar.FIRST_PERSON.match(text)
        and all(len(words(part)) >= 3 and grammar.VERB.search(part) for part in (left, text))
        and not grammar.LEADS_IN.match(left)
        and not re.search(
            r"\b(?:my|our) \w+ $", left + " " * (joint == "also" and text[:2] == "i ")
        )
        and not re.search(r"\b(?:it|there|them|him|her|one|too)\b", text)
    )


def _within_limit(folded: str, clause: _Clause) -> Iterator[_Clause]:
    """A statement too long for an entry is cut at its last joints that fit."""
    start = clause.start
    while clause.end - start > LORE_LENGTH and not clause.request:
        joints = re.finditer(
            r"[,;] ?| (?=(?:and|but|so|because) )", folded[start : start + LORE_LENGTH]
        )
        cut = max((start + joint.start() for joint in joints), default=start)
        if cut == start:
            return
        yield replace(clause, start=start, end=cut)
        start = _past_fillers(folded, cut, clause.end)
    yield replace(clause, start=start)


def _candidate(
    passage: str, folded: str, clause: _Clause, before: list[_Clause]
) -> Iterator[Candidate]:
    start, end = _tidied(folded, clause.start, clause.end)
    if clause.request:
        # "A toast for my sister's wedding on 12 June" still tells of the wedding.
        possession = grammar.POSSESSION.search(folded, start, end)
        if possession is None:
            return
        start, end = trimmed(folded, possession.end(), end, _EDGES + "?.")
    said, text = passage[start:end], folded[start:end]
    if len(words(text)) < 2 or _CODE.search(said):
        return
    asked_for = clause.asked_for or (not clause.request and bool(grammar.UNWELCOME.search(text)))
    opening: int | None = start
    if _dangles(passage, folded, start, end):
        opening = _antecedent(passage, folded, before)
    if opening is None or end - opening > LORE_LENGTH:
        if not clause.asked_for:
            return
        opening = start
    if end - opening <= LORE_LENGTH and not _CODE.search(passage, opening, end):
        yield Candidate(said, (opening, end), asked_for)


def _dated_part(passage: str, folded: str, clause: _Clause) -> Iterator[Candidate]:
    """A clause that cannot be quoted may still hold an event, from an "I" or "my" to its date."""
    tellers = list(grammar.TELLS.finditer(folded, clause.start, clause.end))
    for _, length in dates.date_phrases(passage[clause.start : clause.end])[:1] if tellers else ():
        end = clause.start + length
        start = max((each.start() for each in tellers if each.end() < end), default=end)
        said = passage[start:end]
        if 3 < len(words(folded[start:end])) <= _LONGEST_PART and not _CODE.search(said):
            yield Candidate(said, (start, end))


def _dangles(passage: str, folded: str, start: int, end: int) -> bool:
    """Whether a pronoun in these words stands for something outside them."""
    pronoun = grammar.THING.match(folded, start, end) or grammar.PERSON.search(folded, start, end)
    if pronoun is None:
        pronoun = re.compile(r"\b(?:it|there)\b(?! (?:is|are|was)|'?s\b)").search(
            folded, start, end
        )
        if pronoun is None or len(words(folded[start : pronoun.start()])) not in range(1, 3):
            return False
    place = pronoun.start()
    if len(words(folded[start:place])) > _STANDS_ALONE:
        return False
    return not (
        grammar.ANTECEDENT.search(folded, start, place) or _NAME.search(passage[start:place])
    )


def _antecedent(passage: str, folded: str, before: list[_Clause]) -> int | None:
    """Where the nearest clause begins that names what a pronoun after it stands for."""
    for clause in reversed(before[-3:]):
        long_enough = len(words(folded[clause.start : clause.end])) >= 3
        if long_enough and not _dangles(passage, folded, clause.start, clause.end):
            return clause.start
    return None


def _past_fillers(folded: str, start: int, end: int) -> int:
    while True:
        marks = _OPENING_MARKS.match(folded, start, end)
        start = marks.end() if marks else start
        filler = grammar.FILLER.match(folded, start, end)
        if filler is None or folded[filler.end() : filler.end() + 1] in ("-", "'"):
            return start
        start = filler.end()


def _tidied(folded: str, start: int, end: int) -> Span:
    start, end = trimmed(folded, start, end, _EDGES)
    while trailer := grammar.TRAILER.search(folded[start:end].rstrip(".!")):
        start, end = trimmed(folded, start, start + trailer.start(), _EDGES)
    return start, end
