"""Finds the owner's statements in an exchange, and gives each its fields."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from teddy.contracts.ambient import LORE_LENGTH
from teddy.contracts.statements import (
    GRAVE,
    NAME_LENGTH,
    About,
    Fields,
    Lasting,
    Link,
    Relation,
    Request,
    Sort,
    Topic,
)
from teddy.language import dates, secrets
from teddy.language.reader import outputs
from teddy.language.reader.inputs import OVERLAP, Exchange, Token
from teddy.language.reader.model import Reader
from teddy.language.role_play import outside_role_play
from teddy.language.text import UNSPACED, Span, sentences, trimmed
from teddy.models.vectors import Floats

MOST, _LAST = 50, 10
"""Of one exchange. Past that, its first and last statements are taken."""
WITHIN = 0.1
"""A statement runs on through tokens that have this chance of being in one."""
SURE, DOUBT = 0.6, 0.3
"""Their mean chance must be the first, plus the second shared among them: a scrap is short."""
TRACE = 0.05
"""A message in which no token has this chance surely tells nothing."""

SURE_OF_SORT, MAY_BE_GRAVE = 0.35, 0.3
"""Below the first chance of its sort, or above the second of a grave one, an event is `other`."""

_ASKED_LENGTH = 140
_EDGES = " \t\n,;:-–—、，；："
_IN_A_WORD = re.compile(rf"(?<=[^\W{UNSPACED}])(?:['’]?[^\W{UNSPACED}])|(?<=\w['’])\w")
_FULL_STOP = re.compile(r"[.!。！]+(?!\w)|[。！]")
_HEDGE = re.compile(
    r"(?i)\b(?:might|maybe|perhaps|vielleicht|quiz[aá]s?|tal vez|peut-être)\b|可能|也许"
)
"""The network has no class for an event that is not settled, so such a one gets no sort."""
_TOPIC_OF_SORT = {
    **dict.fromkeys((Sort.INTERVIEW, Sort.TALK, Sort.REVIEW, Sort.START), Topic.WORK),
    **dict.fromkeys((Sort.OPERATION, Sort.ILLNESS), Topic.HEALTH),
    **dict.fromkeys((Sort.BIRTH, Sort.BIRTHDAY, Sort.FUNERAL), Topic.PEOPLE),
    **dict.fromkeys((Sort.PERFORMANCE, Sort.CONTEST), Topic.INTERESTS),
    Sort.EXAM: Topic.STUDY,
    Sort.MOVE: Topic.HOME,
}


class Found(NamedTuple):
    text: str
    asked: str | None
    fields: Fields


class Reading(NamedTuple):
    statements: list[Found]
    tells_nothing: bool
    """Whether the reader is sure of that."""


def read(reader: Reader, exchange: Exchange) -> Reading:
    """The statements are verbatim, in order, and free of secrets."""
    # A game may have been announced long before the two messages that the network sees.
    earnest = outside_role_play(exchange.message, exchange.earlier, [exchange.question])
    has_just_ended = earnest and earnest[0][0] > 0
    tokens, scores = _scored(reader, exchange._replace(earlier=()) if has_just_ended else exchange)
    if not tokens or secrets.is_in_confidence(exchange.message):
        return Reading([], tells_nothing=False)
    text, marks = exchange.message, outputs.chances(scores, "span")
    found: dict[str, Found] = {}
    for first, last, own_last in _with_their_dates(
        list(_runs(marks, tokens, text)), tokens, scores, text
    ):
        start, end = _whole_words(text, tokens[first].start, tokens[last - 1].end)
        stop = _FULL_STOP.match(text, end)
        quote = text[start : stop.end() if stop else end]
        is_earnest = any(since < end and start < until for since, until in earnest)
        if is_earnest and any(map(str.isalnum, quote)) and len(quote) <= LORE_LENGTH:
            own = scores[first:own_last]
            asked = asked_for(outputs.likeliest(own.mean(axis=0), "needs"), exchange, start)
            if secrets.is_fit_to_tell(f"{asked or ''} {quote}"):
                found.setdefault(
                    quote, Found(quote, asked, _fields(text, tokens[first:own_last], own))
                )
    kept = list(found.values())
    del kept[MOST - _LAST : -_LAST]
    return Reading(kept, tells_nothing=bool(marks[:, 0].min() > 1 - TRACE))


def fields_of(reader: Reader, text: str, asked: str | None) -> Fields:
    """For a statement that came without any, such as one that the owner wrote."""
    tokens, scores = _scored(reader, Exchange(text, question=asked or ""))
    return _fields(text, tokens, scores) if tokens else Fields()


def sounds_like_an_end(reader: Reader, text: str) -> bool:
    """For a statement that told of no change, and has turned out to outdate another."""
    tokens, scores = _scored(reader, Exchange(text))
    chances = outputs.by_class(scores.mean(axis=0), "change") if tokens else {}
    return chances.get(Link.ENDS, 0) > 5 * chances.get(Link.REPLACES, 0)


def _scored(reader: Reader, exchange: Exchange) -> tuple[list[Token], Floats]:
    """Where two windows overlap, each gives the half that is nearer its middle."""
    tokens: list[Token] = []
    rows: list[Floats] = []
    for window in reader.inputs.of_exchange(exchange):
        skipped = OVERLAP // 2 if tokens else 0
        del tokens[len(tokens) - skipped :], rows[len(rows) - skipped :]
        tokens += window.own[skipped:]
        rows += list(reader.run(window)[0][window.own_at :][skipped : len(window.own)])
    return tokens, np.array(rows, np.float32)


def _runs(marks: Floats, tokens: Sequence[Token], text: str) -> Iterator[Span]:
    """The first and the past-the-last token of each statement."""
    within, first = 1 - marks[:, 0], 0
    for at in range(1, len(tokens) + 1):
        if at < len(tokens):
            goes_on = min(within[at - 1], within[at]) > WITHIN and marks[at, 2] > marks[at, 1]
            if goes_on or _IN_A_WORD.match(text, tokens[at].start):
                continue
        if within[first:at].mean() > SURE + DOUBT / (at - first):
            yield first, at
        first = at


def _with_their_dates(
    runs: list[Span], tokens: Sequence[Token], scores: Floats, text: str
) -> Iterator[tuple[int, int, int]]:
    """An undated event takes along a dated statement that follows it after a comma.

    Each comes with where it ends now, and where it did before.
    """

    def is_dated(first: int, last: int) -> bool:
        return bool(dates.date_phrases(text[tokens[first].start : tokens[last - 1].end]))

    while runs:
        first, last = end = runs.pop(0)
        is_event = outputs.likeliest(scores[first:last].mean(axis=0), "attribute").startswith(
            "event"
        )
        if is_event and runs and not is_dated(first, last) and is_dated(*runs[0]):
            between = text[tokens[last - 1].start : tokens[runs[0][0]].start]
            end = runs.pop(0) if re.fullmatch(r"[^\s.!?]*[,，] ?", between) else end
        yield first, end[1], last


def _whole_words(text: str, start: int, end: int) -> Span:
    while _IN_A_WORD.match(text, start):
        start -= 1
    while _IN_A_WORD.match(text, end):
        end += 1
    return trimmed(text, start, end, _EDGES)


def asked_for(needs: str, exchange: Exchange, start: int) -> str | None:
    """The agent's last question, or the owner's sentence or short message before it."""
    if needs == "nothing":
        return None
    before = exchange.message[:start].strip(_EDGES)
    if needs == "question":
        before = exchange.question
    elif len(before) < 10:
        before = "".join(exchange.earlier[-1:])
        if len(before) <= _ASKED_LENGTH:
            return " ".join(before.split()) or None
    before = before[-4 * _ASKED_LENGTH :]
    said = [before[start:end] for start, end in sentences(before)]
    questions = [each for each in said if each.endswith(("?", "？")) and needs == "question"]
    last = "".join((questions or said)[-1:])
    return (last if len(last) <= _ASKED_LENGTH else f"…{last[1 - _ASKED_LENGTH :]}") or None


def _fields(text: str, tokens: Sequence[Token], scores: Floats) -> Fields:
    mean = scores.mean(axis=0)
    chances = outputs.by_class(mean, "attribute")
    group, attribute = _attribute(chances)
    relation = Relation(outputs.likeliest(mean, "about"))
    change = outputs.likeliest(mean, "change")
    name = None if relation is Relation.OWNER else _marked("person's name", text, tokens, scores)
    shared = Fields(
        about=About(relation=relation, name=name),
        lasts=Lasting(outputs.likeliest(mean, "lasts")),
        change=None if change == "none" else Link(change),
    )
    own: dict[str, object]
    if group == "event":
        own = {
            "topic": _TOPIC_OF_SORT.get(Sort(attribute), Topic.PLANS),
            "sort": _sort(Sort(attribute), chances, text[tokens[0].start : tokens[-1].end]),
            "event_name": _marked("event's name", text, tokens, scores),
        }
    elif group == "request":
        own = {"topic": Topic.STYLE, "request": Request(attribute)}
    else:
        own = {"topic": Topic(group), "attribute": attribute}
    return shared.model_copy(update=own)


def _attribute(chances: dict[str, float]) -> list[str]:
    """The likeliest topic, and its likeliest attribute. All sorts of event share one topic."""
    topics: defaultdict[str, float] = defaultdict(float)
    for name, chance in chances.items():
        topics[name.partition(".")[0]] += chance
    return max(chances, key=lambda name: (topics[name.partition(".")[0]], chances[name])).split(".")


def _sort(likeliest: Sort, chances: dict[str, float], words: str) -> Sort:
    of = {sort: chances[f"event.{sort}"] for sort in Sort}
    whole, grave = sum(of.values()), sum(of[sort] for sort in GRAVE)
    is_sure = of[likeliest] > SURE_OF_SORT * whole and grave < MAY_BE_GRAVE * whole
    return likeliest if (is_sure and not _HEDGE.search(words)) or likeliest in GRAVE else Sort.OTHER


def _marked(kind: str, text: str, tokens: Sequence[Token], scores: Floats) -> str | None:
    """The surest run of words of this kind."""
    chances = outputs.chances(scores, "word")[:, outputs.CLASSES["word"].index(kind)]
    marked = [*(chances > 0.5), False]
    if not any(marked):
        return None
    first = int(chances.argmax())
    while first and marked[first - 1]:
        first -= 1
    last = marked.index(False, first) - 1
    start, end = _whole_words(text, tokens[first].start, tokens[last].end)
    words = re.sub(r"['’]s$", "", text[start:end])
    return words if 0 < len(words) <= NAME_LENGTH else None
