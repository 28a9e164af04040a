"""Quotes the owner's statements of a lasting fact or an event."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from teddy.contracts.ambient import LORE_LENGTH, Source
from teddy.memory.reader import features, grammar, heads
from teddy.memory.reader.clauses import Candidate, candidates
from teddy.memory.rules import dates, secrets, voice
from teddy.memory.rules.wording import Span, fold

if TYPE_CHECKING:
    from teddy.models.encoder import Encoder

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
    return [quote for quote in dict.fromkeys(found) if not secrets.holds_secret(quote)]


def quotable(source: Source, earlier: Sequence[Source]) -> Iterator[str]:
    """The owner's own passages, less the sentences that give a secret or stand beside one."""
    if earlier and secrets.invites_secret(earlier[-1].user, earlier[-1].assistant):
        return
    passages = voice.own_words(source, earlier)
    if not passages or secrets.in_confidence(source.user):
        return
    if secrets.holds_secret(source.user):
        for passage in passages:
            yield from secrets.around_secrets(passage)
    elif not secrets.warns_of_secret(source.assistant):
        yield from passages


def _joined(wanted: Iterator[Candidate]) -> list[Span]:
    """A statement that takes its neighbour along makes one quote with it."""
    spans: list[Span] = []
    for start, end in (candidate.quote for candidate in wanted):
        while spans and start < spans[-1][1] and end - min(start, spans[-1][0]) <= LORE_LENGTH:
            start = min(start, spans.pop()[0])
        spans.append((start, end))
    return spans
