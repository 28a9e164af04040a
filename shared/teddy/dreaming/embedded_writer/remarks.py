"""An exchange as the writer reads it: the owner's clauses, and how the agent's answer opens."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from functools import cached_property

from teddy.contracts.ambient import Source
from teddy.dreaming.embedded_writer import grammar, lexicon
from teddy.dreaming.embedded_writer.lexicon import Lexicon
from teddy.language import dates, identify, own_words
from teddy.language.function_words import FUNCTION_WORDS
from teddy.language.text import UNSPACED, Span, fold, sentences, trimmed, words

DATE = "§"
PAUSE = timedelta(minutes=45)
"""A longer gap starts a new sitting. Some agents keep one session for months."""

_EARLIER = 12
_OPENING_LENGTH = 160
_STOP = re.compile(r"[,;(、]|:(?!\d)|[—–]| - |\.\.\.")
_OTHER_SCRIPT = re.compile(rf"[^\W\d_a-z{UNSPACED}ßæøœ]{{3}}")


@dataclass(frozen=True)
class Clause:
    written: str
    text: str
    """Folded, with every character in its place."""
    undated: str
    """The same with `DATE` over each date."""
    sentence: str
    """The whole sentence, as written."""
    asks: bool


@dataclass(frozen=True)
class Remark:
    source: Source
    at: datetime
    earlier: tuple[Source, ...]
    """The exchanges just before it in its sitting."""

    @cached_property
    def text(self) -> str:
        """All of the owner's message, folded. A pasted cancellation counts as a told one does."""
        return fold(self.source.user)

    @cached_property
    def own(self) -> str:
        """What the owner says in their own voice, as written."""
        return "\n".join(own_words.own_words(self.source, self.earlier))

    @cached_property
    def answer(self) -> str:
        """The agent has read the message as no rule can, and its first words show how."""
        return fold(self.source.assistant[:_OPENING_LENGTH])

    @cached_property
    def language(self) -> str | None:
        return identify.of(self.source.user)

    @property
    def is_unreadable(self) -> bool:
        if self.language is None:
            return bool(_OTHER_SCRIPT.search(self.text))
        return self.language not in lexicon.LANGUAGES and bool(self.own)

    def lexicon_or(self, usual: Lexicon) -> Lexicon:
        return lexicon.of(self.language) if self.language in lexicon.LANGUAGES else usual


def read(sources: Sequence[Source], zone: tzinfo) -> list[Remark]:
    """`sources` are oldest first."""
    remarks: list[Remark] = []
    for source in sources:
        earlier: tuple[Source, ...] = ()
        if remarks and source.completed_at - remarks[-1].at <= PAUSE:
            earlier = (*remarks[-1].earlier, remarks[-1].source)[-_EARLIER:]
        remarks.append(Remark(source, source.completed_at.astimezone(zone), earlier))
    return remarks


def clauses(written: str, known: Lexicon) -> Iterator[Clause]:
    for start, end in sentences(written):
        sentence = written[start:end]
        text = fold(sentence)
        undated = blanked(text, dates.date_phrases(sentence), DATE)
        spans = list(_clause_spans(undated, known))
        for first, last in spans:
            part = text[first:last]
            asks = _asks(part) or (last == spans[-1][1] and "?" in text[-3:])
            yield Clause(sentence[first:last], part, undated[first:last], sentence, asks)


def subjects(text: str, known: Lexicon) -> list[str]:
    """The words of folded text that could name a subject."""
    idle = FUNCTION_WORDS.get(known.language, FUNCTION_WORDS["unspaced"])
    for cue in (known.cues.vague, known.cues.negation, known.cues.me):
        text = cue.sub(" ", text)
    return [word for word in words(re.sub(r"'s\b|\b\w\w?'", " ", text)) if word not in idle]


def blanked(text: str, spans: Sequence[Span], filler: str = " ") -> str:
    letters = list(text)
    for start, end in spans:
        letters[start:end] = filler * (end - start)
    return "".join(letters)


def _clause_spans(text: str, known: Lexicon) -> Iterator[Span]:
    joints = (*_STOP.finditer(text), *known.cues.joint.finditer(text))
    start = 0
    for end, after in (*sorted(joint.span() for joint in joints), (len(text), len(text))):
        first, last = trimmed(text, start, max(start, end), " .!?)。")
        if first < last:
            yield first, last
        start = max(start, after)


def _asks(text: str) -> bool:
    while filler := grammar.FILLER.match(text):
        text = text[filler.end() :].lstrip()
    return bool(
        text[:1] == "¿" or grammar.REQUEST.match(text) or grammar.ASKS_ANYWHERE.search(text)
    )
