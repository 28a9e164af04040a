"""The backup file: gzipped JSON Lines, as in docs/operator/data.md. It knows no database."""

import gzip
import hashlib
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from pydantic import ValidationError
from pydantic_core import from_json, to_json

from teddy.contracts.values import Contract, Instant
from teddy.errors import TeddyError

FORMAT = "teddy-backup"
VERSION = 1
NEWER = "the backup was made by a newer Teddy; upgrade Teddy to restore it"

_FOREIGN = "the file is not a Teddy backup"
_CUT_SHORT = "the backup is cut short"
_ALTERED = "the backup is damaged or was altered"
_GZIP = b"\x1f\x8b"
_LONGEST_LINE = 64 * 2**20


class UnusableBackup(TeddyError):
    """The file cannot be restored, and the database is as it was."""


class Header(Contract):
    format: str = FORMAT
    version: int = VERSION
    revision: str
    """Of the schema that the rows belong to."""
    release: str
    made_at: Instant


class Section(Contract):
    """Announces one table's rows."""

    table: str
    columns: list[str]
    last_id: int | None = None
    """The highest id that the table ever gave out, so that none is given out again."""


Line = Section | Sequence[Any]


def write(file: IO[bytes], header: Header, lines: Iterable[Line]) -> int:
    """Says how many rows it wrote."""
    digest, rows = hashlib.sha256(), 0
    with gzip.GzipFile("", "wb", compresslevel=4, fileobj=file) as packed:

        def put(value: object) -> None:
            line = to_json(value, bytes_mode="base64") + b"\n"
            digest.update(line)
            packed.write(line)

        put(header)
        for line in lines:
            put(line)
            rows += not isinstance(line, Section)
        put({"sha256": digest.hexdigest()})
    return rows


def read(file: IO[bytes]) -> tuple[Header, Iterator[Line]]:
    """From the start of the file. The lines can be believed only once the last has been taken."""
    lines = _lines(file)
    first = next(lines, b"")
    return _header(first), _body(first, lines)


def verify(file: IO[bytes]) -> Header:
    header, lines = read(file)
    for _ in lines:
        pass
    return header


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    """Some browsers unpack what they download, so a backup may come either way."""
    file.seek(0)
    packed = file.read(len(_GZIP)) == _GZIP
    file.seek(0)
    source = gzip.GzipFile(fileobj=file, mode="rb") if packed else file
    try:
        while line := source.readline(_LONGEST_LINE):
            yield line
    except EOFError:
        raise UnusableBackup(_CUT_SHORT) from None
    except (gzip.BadGzipFile, zlib.error):
        raise UnusableBackup(_ALTERED) from None


def _header(line: bytes) -> Header:
    """`format` and `version` come first and alone: a later version may change all else."""
    try:
        stated = from_json(line)
    except ValueError:
        stated = None
    if not isinstance(stated, dict) or stated.get("format") != FORMAT:
        raise UnusableBackup(_ALTERED if FORMAT.encode() in line[:100] else _FOREIGN)
    if isinstance(stated.get("version"), int) and stated["version"] > VERSION:
        raise UnusableBackup(NEWER)
    try:
        return Header.model_validate(stated)
    except ValidationError:
        raise UnusableBackup(_ALTERED) from None


def _body(first: bytes, lines: Iterator[bytes]) -> Iterator[Line]:
    digest, width = hashlib.sha256(first), None
    for line in lines:
        try:
            value = from_json(line)
            if isinstance(value, dict) and value == {"sha256": digest.hexdigest()}:
                break
            if not (isinstance(value, list) and len(value) == width):
                value = Section.model_validate(value)
                width = len(value.columns)
        except ValueError:
            raise UnusableBackup(_ALTERED if line.endswith(b"\n") else _CUT_SHORT) from None
        digest.update(line)
        yield value
    else:
        raise UnusableBackup(_CUT_SHORT)
    if any(line.strip() for line in lines):
        raise UnusableBackup(_ALTERED)
