"""Quotes the owner's statements of a lasting fact or an event."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from teddy.contracts.ambient import LORE_LENGTH, SIDE_LENGTH, Source
from teddy.language import dates, own_words, secrets
from teddy.language.reader import features, grammar, heads
from teddy.language.reader.clauses import Candidate, candidates
from teddy.language.text import Span, fold, parts, sentences

if TYPE_CHECKING:
    from teddy.models.encoder import Encoder

MOST_QUOTES, _LAST_QUOTES = 50, 10
"""Of one exchange. Past that, its first and last are taken."""
LASTING = 0.8
"""The score from which a statement is quoted."""
DATED = -0.3
"""The same for one that names a date. A missed event costs a message, and a wrong one passes."""
DOUBTFUL = (-1.5, 2.8)
"""Outside these scores the words alone decide, which spares most statements the encoder."""


def quotes(source: Source, earlier: Sequence[Source], encoder: Encoder | None) -> list[str]:
    """The owner's statements that deserve an entry: verbatim, in order, and free of secrets.

    `earlier` holds the exchanges before this one in its session, oldest first.
    """
    return chosen(source, earlier, partial(is_lasting, encoder=encoder, trained=heads.shipped()))


def is_lasting(statement: str, encoder: Encoder | None, trained: Mapping[str, heads.Head]) -> bool:
    words = features.of_words(statement)
    score = trained[heads.WORDS].score(words)
    if encoder and encoder.name in trained and DOUBTFUL[0] < score < DOUBTFUL[1]:
        layers = encoder.read(features.for_encoder(statement)).layers
        score = trained[encoder.name].score(words, layers)
    return passes(statement, score)


def passes(statement: str, score: float) -> bool:
    if score >= LASTING or grammar.PLAIN_FACT.match(fold(statement)):
        return True
    return score >= DATED and bool(dates.date_phrases(statement))


def chosen(source: Source, earlier: Sequence[Source], lasting: Callable[[str], bool]) -> list[str]:
    found: list[str] = []
    for passage in quotable(source, earlier):
        wanted = (c for c in candidates(passage) if c.asked_for or lasting(c.said))
        found += (passage[start:end] for start, end in _joined(wanted))
    fit = [quote for quote in dict.fromkeys(found) if secrets.is_fit_to_tell(quote)]
    del fit[MOST_QUOTES - _LAST_QUOTES : -_LAST_QUOTES]
    return fit


def quotable(source: Source, earlier: Sequence[Source]) -> Iterator[str]:
    """The owner's own passages in parts, less the sentences that had a secret."""
    if secrets.is_in_confidence(source.user):
        return
    for passage in own_words.own_words(source, earlier):
        for start, end in parts(passage, SIDE_LENGTH):
            yield from _without_masks(passage[start:end])


def _without_masks(passage: str) -> Iterator[str]:
    done = 0
    for start, end in sentences(passage) if secrets.MASK in passage else ():
        if secrets.MASK in passage[start:end]:
            yield passage[done:start].strip()
            done = end
    yield passage[done:].strip()


def _joined(wanted: Iterator[Candidate]) -> list[Span]:
    """A statement that takes its neighbour along makes one quote with it."""
    spans: list[Span] = []
    for start, end in (candidate.quote for candidate in wanted):
        while spans and start < spans[-1][1] and end - min(start, spans[-1][0]) <= LORE_LENGTH:
            start = min(start, spans.pop()[0])
        spans.append((start, end))
    return spans
