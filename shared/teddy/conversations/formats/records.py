"""A stream of JSON, cut into records that are parsed one at a time.

The cut comes before the parse so that one bad record costs only itself: a streaming parser
stops for good at its first fault.
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import accumulate, count
from typing import IO, Any

from teddy.conversations.import_records import Skip, Skipped

MAX_RECORD_BYTES = 16 * 2**20
MAX_DEPTH = 100
MAX_VALUES = 750_000

_CHUNK = 2**16
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_TOO_LARGE = f"it is larger than the limit of {MAX_RECORD_BYTES >> 20} MiB"
_TOO_DEEP = f"it is nested deeper than the limit of {MAX_DEPTH} levels"
_SPANS_LINES = re.compile(
    r"""\s*+ (?: \[ \s*+ (?: [\[\]{] | null | \Z )        # an array
               | (?= \{ ) .*? (?: [\[{,] \s*? \n [ \t"]   # an object that goes on in the next line
                                | \} , \s*? \n ) )        # objects with commas between them
    """,
    re.VERBOSE,
)
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NO_BRACKETS = bytes(set(range(256)) - set(b"[{]}"))
# No group is possessive: Python before 3.11.5, which Debian 12 has, matches those wrongly.
_UP_TO_A_BRACKET = re.compile(
    rb"""(?: [^"\[\]{}]++ | " (?: [^"\\]++ | \\. )* " )*
         (?: (?P<opens> [\[{] ) | (?P<closes> [\]}] )
           | (?P<quote> " ) (?: [^"\\]++ | \\. )* (?P<escape> \\? )
           | \Z )
    """,
    re.VERBOSE | re.DOTALL,
)


@dataclass(frozen=True)
class Record:
    where: str
    value: Any


def split(stream: IO[bytes], prefix: str) -> Iterator[Record | Skipped]:
    """The lines of JSON Lines, the items of an array, or a run of pretty-printed objects."""
    head = stream.read(_CHUNK).decode("utf-8-sig", errors="replace")
    stream.seek(0)
    return _items(stream, prefix) if _SPANS_LINES.match(head) else _lines(stream, prefix)


def _lines(stream: IO[bytes], prefix: str) -> Iterator[Record | Skipped]:
    for number, line in enumerate(iter(partial(stream.readline, MAX_RECORD_BYTES + 1), b""), 1):
        where = f"{prefix}line {number}"
        if len(line) > MAX_RECORD_BYTES:
            yield _parse(line, where)
            while line and not line.endswith(b"\n"):
                line = stream.readline(_CHUNK)
        elif not _is_filler(line):
            yield from _line(line, where)


def _line(line: bytes, where: str) -> list[Record | Skipped]:
    record = _parse(line, where)
    if isinstance(record, Record) or record.reason is not Skip.NOT_JSON:
        return [record]
    # Joining files that lack a last newline leaves two records on one line.
    records: list[Record | Skipped] = []
    for item in _items(BytesIO(line), prefix=""):
        if isinstance(item, Skipped):
            is_cut_off = item.reason is Skip.CUT_OFF and not line.endswith(b"\n")
            return [_cut_off(where) if is_cut_off else record]
        records.append(Record(where, item.value))
    return records or [record]


def _items(stream: IO[bytes], prefix: str) -> Iterator[Record | Skipped]:
    places = (f"{prefix}record {number}" for number in count(1))
    item, depth, in_array = bytearray(), 0, False

    def depth_in_a_long_record() -> int:
        return depth if len(item) > _CHUNK else 0

    for piece, step in _pieces(stream, depth_in_a_long_record):
        if len(item) <= MAX_RECORD_BYTES:
            item += piece
        elif not in_array:
            yield Skipped(Skip.TOO_LARGE, next(places), f"{_TOO_LARGE}; the rest was not read")
            return
        if depth:
            depth += step
            if depth > MAX_DEPTH:
                yield Skipped(Skip.TOO_DEEP, next(places), f"{_TOO_DEEP}; the rest was not read")
                return
            if not depth:
                yield _parse(item, next(places))
                item.clear()
        elif step:
            if not _is_filler(item[:-1]):
                yield _parse(item[:-1].strip(b", \t\r\n"), next(places))
            item.clear()
            if step < 0 or (piece.endswith(b"[") and not in_array):
                in_array = step > 0
            else:
                item, depth = bytearray(piece[-1:]), 1
    if depth or in_array:
        yield _cut_off(next(places))
    elif not _is_filler(item):
        yield _parse(item, next(places))


def _pieces(stream: IO[bytes], depth: Callable[[], int]) -> Iterator[tuple[bytes, int]]:
    """All the bytes, cut after each bracket outside a string, with the change in depth.

    Where `depth` tells how deep into a long record they lie, a chunk within it is left whole.
    """
    open_string = b""
    while chunk := stream.read(_CHUNK):
        if depth() and (skimmed := _skim(open_string + chunk, depth())):
            step, open_string = skimmed
            yield chunk, step
            continue
        data, start, open_string = open_string + chunk, len(open_string), b""
        for found in _UP_TO_A_BRACKET.finditer(data):
            yield data[start : found.end()], 1 if found["opens"] else -1 if found["closes"] else 0
            start = found.end()
            if found["quote"]:
                open_string = found["quote"] + found["escape"]


def _skim(data: bytes, depth: int) -> tuple[int, bytes] | None:
    """The change in depth and the string left open, unless the record ends or nests too deep."""
    spans = data.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')
    steps = b"".join(spans[::2]).translate(_STEPS, _NO_BRACKETS).replace(b"\x01\xff", b"")
    depths = list(accumulate(memoryview(steps).cast("b"), initial=depth))
    if min(depths) < 1 or max(depths) > MAX_DEPTH:
        return None
    escape = b"\\" if (len(data) - len(data.rstrip(b"\\"))) % 2 else b""
    return depths[-1] - depth, b"" if len(spans) % 2 else b'"' + escape


def _parse(raw: bytes | bytearray, where: str) -> Record | Skipped:
    if len(raw) > MAX_RECORD_BYTES:
        return Skipped(Skip.TOO_LARGE, where, _TOO_LARGE)
    if raw.count(b",") > MAX_VALUES and _STRING.sub(b"", raw).count(b",") > MAX_VALUES:
        return Skipped(
            Skip.TOO_LARGE, where, f"it has more than the limit of {MAX_VALUES:,} values"
        )
    try:
        value = json.loads(raw.decode("utf-8-sig"), strict=False)
    except UnicodeDecodeError:
        return Skipped(Skip.NOT_UTF8, where, "it is not UTF-8 text; save the file as UTF-8")
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at character {error.pos + 1}"
        return Skipped(Skip.NOT_JSON, where, f"it is not JSON: {cause}")
    except ValueError:
        return Skipped(Skip.NOT_JSON, where, "it holds a number that is too long")
    except RecursionError:
        return Skipped(Skip.TOO_DEEP, where, _TOO_DEEP)
    return Skipped(Skip.TOO_DEEP, where, _TOO_DEEP) if _is_too_deep(value) else Record(where, value)


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = [each for each in level if isinstance(each, (dict, list))]
        if not containers:
            return False
        level = [x for c in containers for x in (c.values() if isinstance(c, dict) else c)]
    return True


def _is_filler(raw: bytes | bytearray) -> bool:
    return len(raw) < _CHUNK and not raw.decode("utf-8-sig", "replace").replace(",", "").strip()


def _cut_off(where: str) -> Skipped:
    return Skipped(Skip.CUT_OFF, where, "the file is cut off here")
