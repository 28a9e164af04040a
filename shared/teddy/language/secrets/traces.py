"""Knowing a secret when it is repeated in a later message, without having kept it.

A trace is a secret's length, and a checksum of one bit for each of its characters, 16 at most. That
is far too little to give the secret away: one PIN in sixteen has the trace of any other.
"""

import re
import zlib
from collections.abc import Iterable, Iterator

from teddy.language.secrets.values import is_distinctive
from teddy.language.text import Span

_MOST = 10
_MOST_BITS = 16
_STARTS = re.compile(r"(?<![A-Za-z0-9])\S")
_ENDS = re.compile(r"(?<=\S)(?![A-Za-z0-9])")


def added(traces: str, secrets: Iterable[str]) -> str:
    """The latest few, separated by spaces."""
    new = [_trace(each) for each in secrets if is_distinctive(each)]
    return " ".join([*traces.split(), *new][-_MOST:])


def find(text: str, traces: str) -> Iterator[Span]:
    known = set(traces.split())
    for length in {int(each.partition(":")[0]) for each in known}:
        for start in (each.start() for each in _STARTS.finditer(text)):
            value = text[start : start + length]
            is_whole = len(value) == length and _ENDS.match(text, start + length)
            if is_whole and _trace(value) in known and is_distinctive(value):
                yield start, start + length


def _trace(value: str) -> str:
    checksum = zlib.crc32(value.encode(errors="replace"))
    return f"{len(value)}:{checksum % 2 ** min(len(value), _MOST_BITS)}"
