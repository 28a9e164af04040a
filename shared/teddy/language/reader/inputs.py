"""What the network reads: tokens that know their place in the text, each with its role."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple, Protocol

WINDOW, OVERLAP = 128, 32
"""So many tokens of the owner's message are read at once, and so many are read twice."""

_CHUNK = re.compile(r"\n|\S{1,200}")
_CONTEXT_LENGTH = 400
_STATEMENT_TOKENS = 48


class Role(IntEnum):
    """A token that starts with a capital has the next number, since the words may be uncased."""

    MESSAGE = 0
    EARLIER = 2
    QUESTION = 4
    ANSWER = 6
    OLDER = 8
    NEWER = 10
    ASKED = 12


ROLES = max(Role) + 2


class Vocabulary(Protocol):
    def pieces(self, text: str) -> list[tuple[int, str]]:
        """Each token's id and its letters, between the opening and the closing token."""


class Token(NamedTuple):
    id: int
    start: int
    end: int
    capital: bool


class Exchange(NamedTuple):
    message: str
    answer: str = ""
    earlier: Sequence[str] = ()
    """The owner's messages before it, oldest first."""
    question: str = ""
    """The agent's last reply before it."""


@dataclass
class Input:
    ids: list[int]
    roles: list[int]
    own: Sequence[Token] = ()
    """The tokens of the owner's message that it holds."""
    own_at: int = 0


class Inputs:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        (self._opening, _), *_, (self._line_break, _), (self._closing, _) = vocabulary.pieces("¶")
        self._of_chunk = lru_cache(maxsize=4_096)(self._tokens_of_chunk)

    def tokens(self, text: str) -> list[Token]:
        return [
            Token(id, chunk.start() + start, chunk.start() + end, capital)
            for chunk in _CHUNK.finditer(text)
            for id, start, end, capital in self._of_chunk(chunk[0])
        ]

    def of_exchange(self, exchange: Exchange) -> Iterator[Input]:
        """One for each window. In a long message, its own opening and ending are the context."""
        own = self.tokens(exchange.message)
        earlier = [
            (Role.EARLIER, self._opening_of(text, most))
            for text, most in zip(exchange.earlier[::-1], (20, 10), strict=False)
        ][::-1]
        question = self.tokens(exchange.question[-_CONTEXT_LENGTH:])[-20:]
        answer = self._opening_of(exchange.answer, 10)
        for start in range(0, max(len(own) - OVERLAP, bool(own)), WINDOW - OVERLAP):
            before = [(Role.EARLIER, own[:32])] if start else [*earlier, (Role.QUESTION, question)]
            window, rest = own[start : start + WINDOW], own[start + WINDOW :]
            after = (Role.EARLIER, rest[-16:]) if rest else (Role.ANSWER, answer)
            at = len(self._joined(*before).ids)
            whole = self._joined(*before, (Role.MESSAGE, window), after)
            yield Input(whole.ids, whole.roles, window, at)

    def of_statement(self, text: str, asked: str | None) -> Input:
        return self._joined(*self._statement(text, asked, Role.NEWER))

    def of_pair(self, older: tuple[str, str | None], newer: tuple[str, str | None]) -> Input:
        return self._joined(
            *self._statement(*older, Role.OLDER), *self._statement(*newer, Role.NEWER)
        )

    def _statement(
        self, text: str, asked: str | None, role: Role
    ) -> list[tuple[Role, Sequence[Token]]]:
        words = self._opening_of(text.rstrip(".!。"), _STATEMENT_TOKENS)
        return [(Role.ASKED, self._opening_of(asked or "", 20)), (role, words)]

    def _opening_of(self, text: str, most: int) -> list[Token]:
        return self.tokens(text[:_CONTEXT_LENGTH])[:most]

    def _joined(self, *parts: tuple[Role, Sequence[Token]]) -> Input:
        joined = Input([self._opening], [Role.MESSAGE])
        for role, tokens in parts:
            if tokens:
                joined.ids += [*(token.id for token in tokens), self._closing]
                joined.roles += [*(role + token.capital for token in tokens), role]
        return joined

    def _tokens_of_chunk(self, chunk: str) -> list[Token]:
        """The tokenizer gives no places, so the tokens share the chunk by their lengths."""
        if chunk == "\n":
            return [Token(self._line_break, 0, 1, False)]
        pieces = self._vocabulary.pieces(chunk)[1:-1]
        edges = list(accumulate((len(letters) for _, letters in pieces), initial=0))
        places = pairwise(round(edge * len(chunk) / max(edges[-1], 1)) for edge in edges)
        return [
            Token(id, start, end, chunk[start : start + 1].isupper())
            for (id, _), (start, end) in zip(pieces, places, strict=True)
        ]
