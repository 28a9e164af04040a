"""Finds passwords, codes, keys and card numbers in a text, and masks them.

A secret is known by its `shapes`, or as a value near one of the `names` for a secret.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from teddy.language.secrets import names, shapes, traces
from teddy.language.secrets.names import asks_for_secret
from teddy.language.secrets.requests import is_identifying, is_in_confidence, is_off_the_record
from teddy.language.secrets.values import MASK, is_distinctive
from teddy.language.text import Span

__all__ = [
    "MASK",
    "asks_for_secret",
    "find",
    "is_fit_to_tell",
    "is_in_confidence",
    "is_off_the_record",
    "mask",
    "mask_reply",
    "mask_traced",
    "masked",
    "masked_answer",
    "traces",
]

_MOST_REPEATED = 20
_IN_A_WORD = re.compile(r"(?<=[A-Za-z0-9])")


def find(text: str) -> list[Span]:
    return _merged([*shapes.find(text), *names.find(text)])


def mask(text: str) -> str:
    return masked(text)[0]


def masked(text: str) -> tuple[str, list[str]]:
    """The text with a mask for each secret, wherever it is repeated, and the secrets."""
    spans = find(text)
    found = list(dict.fromkeys(text[start:end] for start, end in spans))
    return _with_masks(text, [*spans, *_repeats(text, found)]), found


def masked_answer(text: str) -> tuple[str, list[str]]:
    """For the answer to a question for a secret. There, one needs no name."""
    spans = _merged([*names.unnamed(text), *names.alone(text)])
    return _with_masks(text, spans), [text[start:end] for start, end in spans]


def mask_reply(text: str) -> str:
    """For the reply to a message with a secret, which may have it in another form."""
    return _with_masks(text, names.unnamed(text))


def mask_traced(text: str, known: str) -> str:
    return _with_masks(text, traces.find(text, known))


def is_fit_to_tell(text: str) -> bool:
    """Whether a reader may make an entry of it, which the agent is then told unasked."""
    checks = (is_identifying, is_in_confidence, is_off_the_record, find)
    return MASK not in text and not any(check(text) for check in checks)


def _repeats(text: str, found: Sequence[str]) -> Iterator[Span]:
    for value in found[:_MOST_REPEATED]:
        if is_distinctive(value):
            again = re.finditer(rf"{re.escape(value)}(?![A-Za-z0-9])", text)
            yield from (each.span() for each in again if not _IN_A_WORD.match(text, each.start()))


def _with_masks(text: str, spans: Iterable[Span]) -> str:
    kept, done = [], 0
    for start, end in _merged(spans):
        kept += [text[done:start], MASK]
        done = end
    return "".join([*kept, text[done:]])


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged
