"""A query, made ready for searching."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Self

import numpy as np

from teddy.language import dates, terms
from teddy.language.terms import Sought
from teddy.language.text import fold
from teddy.models import vectors
from teddy.models.encoder_files import ENGLISH
from teddy.models.vectors import Floats, Sense

_OPENING, _ENDING = 40, 24
"""How many words of a long query are looked up."""
_LIGHT = 0.25


@dataclass(frozen=True)
class Question:
    words: list[Sought]
    emphasis: Floats
    """For each word."""
    meanings: Floats
    """For each word; zeros where the encoder did not read it."""
    vector: bytes | None
    understood: bool
    """Whether the encoder knows its language."""
    period: tuple[date, date] | None

    @classmethod
    def of(cls, query: str, vector: bytes | Sense | None, now: datetime | None = None) -> Self:
        """With `now`, in the profile's zone, a time that the query names is heeded."""
        sense = Sense(vector) if isinstance(vector, bytes) else vector
        words = terms.of_query(query)
        del words[_OPENING:-_ENDING]
        period = dates.period(query, now.date(), str(now.tzinfo)) if now else None
        phrases = [query[start:end] for start, end in dates.date_phrases(query)] if period else []
        of_time = {each.word for each in terms.of_query(" ".join(phrases))}
        emphasis = [_LIGHT if each.light or each.word in of_time else 1 for each in words]

        read = {fold(word): meaning for word, meaning in sense.words.items()} if sense else {}
        meanings = np.zeros((len(words), vectors.DIMENSIONS), np.float32)
        for place, each in enumerate(words):
            meanings[place] = read.get(each.word, 0)
        return cls(
            words=words,
            emphasis=np.array(emphasis, np.float32),
            meanings=vectors.unit(meanings),
            vector=sense.vector if sense else None,
            understood=bool(sense and (sense.vector[0] != ENGLISH.tag or terms.in_english(query))),
            period=period,
        )
