"""The files that a path stands for: itself, or the JSON files of a folder or a zip."""

import os
import re
import stat
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from teddy.conversations.formats.records import Record, split
from teddy.conversations.import_records import Skip, Skipped
from teddy.errors import TeddyError

MAX_ENTRIES = 100_000
MAX_UNPACKED_BYTES = 16 * 2**30
MAX_PACKING_RATIO = 200

_RATIO_APPLIES_FROM = 64 * 2**20
_JSON = re.compile(r".*\.(json|jsonl|ndjson)", re.IGNORECASE)
_GEMINI_PAGE = re.compile(r".*Gemini[^/]*/[^/]*\.html")
"""Takeout's default format. It is looked at only in order to say what to choose instead."""
_CONVERSATIONS = re.compile(r"conversations(-[0-9]+)?\.json", re.IGNORECASE)
_INNER_ZIP = re.compile(r"conversations.*\.zip", re.IGNORECASE)
_ZIP_DAMAGE = (BadZipFile, EOFError, NotImplementedError, UnicodeDecodeError, zlib.error)


@dataclass(eq=False)
class Member:
    name: str
    """Its path within the folder or zip; empty for a file that was given by itself."""
    size: int
    open_bytes: Callable[[], IO[bytes]]
    position: int = 0

    @property
    def expected(self) -> bool:
        """Whether it is meant to hold conversations, unlike an export's settings and feedback."""
        return not self.name or bool(_CONVERSATIONS.fullmatch(PurePosixPath(self.name).name))

    def opening(self) -> bytes:
        with suppress(*_ZIP_DAMAGE), _naming_failures(), self.open_bytes() as stream:
            return stream.read(512)
        return b""

    def read(self) -> bytes:
        try:
            with _naming_failures(), self.open_bytes() as stream:
                return stream.read()
        except _ZIP_DAMAGE:
            raise TeddyError(f"{self.name}: the zip is damaged; download it again") from None

    def open(self) -> closing[Generator[Record | Skipped]]:
        return closing(self._records())

    def _records(self) -> Generator[Record | Skipped]:
        try:
            with _naming_failures(), self.open_bytes() as stream:
                for record in split(stream, f"{self.name}, " if self.name else ""):
                    self.position = stream.tell()
                    yield record
        except _ZIP_DAMAGE:
            yield Skipped(Skip.CUT_OFF, self.name, "the zip is damaged; download it again")
        self.position = self.size


@dataclass(frozen=True)
class Upload:
    """An open file that has no path."""

    name: str
    stream: IO[bytes]

    def __str__(self) -> str:
        return self.name

    def reopen(self) -> IO[bytes]:
        """From its start. Closing this leaves the upload open."""
        os.lseek(self.stream.fileno(), 0, os.SEEK_SET)
        return open(self.stream.fileno(), "rb", closefd=False)


class _Unread(Exception):
    """A refusal that does not yet name its path."""


def find_members(path: Path | Upload, stack: ExitStack) -> list[Member]:
    """The members by name. An archive stays open until `stack` closes."""
    try:
        with _naming_failures():
            found = _uploaded(path, stack) if isinstance(path, Upload) else _members(path, stack)
            return sorted(found, key=lambda member: member.name)
    except _ZIP_DAMAGE:
        raise TeddyError(f"{path}: the zip is damaged or cut off; download it again") from None
    except _Unread as refusal:
        raise TeddyError(f"{path}: {refusal}") from None


@contextmanager
def _naming_failures() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TeddyError(f"cannot read {error.filename or 'the file'}: {error.strerror}") from None


def _members(path: Path, stack: ExitStack) -> Iterator[Member]:
    mode = path.stat().st_mode
    if stat.S_ISDIR(mode):
        yield from _in_folder(path, stack)
    elif not stat.S_ISREG(mode):
        raise _Unread("it is neither a file nor a folder; save it to a file first")
    elif _starts_like_a_zip(whole := _on_disk(path, name="")):
        yield from _in_zip(path, stack)
    else:
        yield whole


def _uploaded(upload: Upload, stack: ExitStack) -> Iterator[Member]:
    whole = Member("", upload.stream.seek(0, os.SEEK_END), upload.reopen)
    if _starts_like_a_zip(whole):
        yield from _in_zip(stack.enter_context(upload.reopen()), stack)
    else:
        yield whole


def _on_disk(path: Path, name: str) -> Member:
    return Member(name, path.stat().st_size, lambda: path.open("rb"))


def _starts_like_a_zip(whole: Member) -> bool:
    # `is_zipfile` looks at the end, which an interrupted download lacks.
    return whole.opening().startswith((b"PK\x03\x04", b"PK\x05\x06"))


def _in_folder(folder: Path, stack: ExitStack) -> Iterator[Member]:
    entries = 0
    for parent, folders, files in os.walk(folder, onerror=_fail):
        entries += len(folders) + len(files)
        _check_entries(entries)
        folders[:] = [name for name in folders if not _is_hidden(name)]
        for path in (Path(parent, name) for name in files if not _is_hidden(name)):
            name = path.relative_to(folder).as_posix()
            if _is_looked_at(name) and path.is_file():
                yield _on_disk(path, name)
            elif _INNER_ZIP.fullmatch(path.name) and path.is_file():
                yield from _in_zip(path, stack, within=f"{name}/")


def _in_zip(file: Path | IO[bytes], stack: ExitStack, within: str = "") -> Iterator[Member]:
    archive = stack.enter_context(ZipFile(file))
    _check_entries(len(archive.infolist()))
    paths = {entry: PurePosixPath(entry.filename) for entry in archive.infolist()}
    names = {
        entry: path.name
        for entry, path in paths.items()
        if not entry.filename.endswith("/") and not any(map(_is_hidden, path.parts))
    }
    documents = [entry for entry in names if _is_looked_at(entry.filename)]
    # OpenAI's privacy portal packs the export inside another zip.
    inner = [entry for entry, name in names.items() if _INNER_ZIP.fullmatch(name) and not within]
    _check_packing(documents + inner)
    for entry in documents:
        yield Member(within + entry.filename, entry.file_size, partial(archive.open, entry))
    for entry in inner:
        yield from _in_zip(stack.enter_context(archive.open(entry)), stack, f"{entry.filename}/")


def _check_entries(count: int) -> None:
    if count > MAX_ENTRIES:
        raise _Unread(f"it holds more than the limit of {MAX_ENTRIES:,} files")


def _check_packing(entries: list[ZipInfo]) -> None:
    """`zipfile` yields no more than an entry declares, so the declared sizes can be trusted."""
    unpacked = sum(entry.file_size for entry in entries)
    packed = sum(entry.compress_size for entry in entries)
    if unpacked > MAX_UNPACKED_BYTES:
        raise _Unread(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB")
    if unpacked > max(_RATIO_APPLIES_FROM, packed * MAX_PACKING_RATIO):
        raise _Unread(f"it unpacks to more than the limit of {MAX_PACKING_RATIO} times its size")
    if any(entry.flag_bits & 1 for entry in entries):
        raise _Unread("the zip has a password; unpack it and import the folder")
    if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
        raise _Unread("the zip is not packed with Deflate; unpack it and import the folder")


def _is_looked_at(name: str) -> bool:
    return bool(_JSON.fullmatch(name) or _GEMINI_PAGE.fullmatch(name))


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _fail(error: OSError) -> None:
    raise error
