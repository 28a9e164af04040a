"""Conversations from a file, a folder or a zip, in a format that is recognised by content."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any, Protocol

from pydantic import ValidationError

from teddy.contracts.memory import EXPORTED_BOOK, ExportedBook, ExportedEntry
from teddy.contracts.messages import Message
from teddy.conversations.formats import (
    chatgpt,
    claude,
    gemini,
    lookalikes,
    open_webui,
    openai_chat,
    teddy_messages,
)
from teddy.conversations.formats.members import Member, Upload, find_members
from teddy.conversations.formats.records import Record
from teddy.conversations.import_records import Reading, Skip, Skipped
from teddy.errors import TeddyError, describe

__all__ = ["Upload", "read"]


class Format(Protocol):
    """What a format's module provides."""

    NAME: str

    def recognises(self, value: Any) -> bool: ...

    def messages(
        self, records: Iterable[Record | Skipped], now: datetime
    ) -> Iterator[Message | Skipped]: ...


# The earliest that fits wins: an export may hold attachments that look like a later format.
FORMATS: tuple[Format, ...] = (chatgpt, claude, open_webui, gemini, teddy_messages, openai_chat)

_RECORDS_TO_RECOGNISE = 100
_LARGEST_BOOK = 128 * 2**20
_EXPECTED = (
    "expected an export of ChatGPT, Claude.ai, Open WebUI or Gemini, OpenAI chat JSONL or "
    "Teddy's messages"
)


@contextmanager
def read(path: Path | Upload, now: datetime) -> Iterator[Reading]:
    """Stream the messages at `path`. Those of a format without times are dated `now`."""
    with ExitStack() as stack:
        listed = find_members(path, stack)
        book = next((each for each in listed if Path(each.name).name == EXPORTED_BOOK), None)
        entries = _entries(path, book) if book else []
        found = {each: _recognise(each) for each in listed if each is not book}
        chosen = next((each for each in FORMATS if each in found.values()), None)
        if chosen is None and entries:
            chosen = teddy_messages
        if chosen is None:
            raise TeddyError(f"{path}: {_why_nothing(found)}")
        members = [member for member, finding in found.items() if finding is chosen]
        for member in members:
            member.position = 0
        records = chain.from_iterable(stack.enter_context(each.open()) for each in members)
        yield Reading(
            format=chosen.NAME,
            size=sum(member.size for member in members),
            position=lambda: sum(member.position for member in members),
            records=chain(chosen.messages(records, now), _unread(found, chosen)),
            entries=entries,
            notes="\n".join(map(_notes, listed)) if chosen is claude else "",
        )


def _entries(path: Path | Upload, book: Member) -> list[ExportedEntry]:
    if book.size > _LARGEST_BOOK:
        raise TeddyError(f"{path}: {book.name} is over the limit of {_LARGEST_BOOK >> 20} MiB")
    try:
        text = book.read().decode("utf-8-sig")
        return ExportedBook.model_validate_json(text, extra="ignore").items
    except UnicodeError:
        raise TeddyError(f"{path}: {book.name} is not UTF-8 text") from None
    except ValidationError as error:
        raise TeddyError(f"{path}: {book.name}: {describe(error.errors())}") from None


def _notes(member: Member) -> str:
    if Path(member.name).name != claude.MEMORIES:
        return ""
    with member.open() as records:
        return "\n".join(claude.notes(each.value) for each in records if isinstance(each, Record))


def _recognise(member: Member) -> Format | str:
    """The file's format, or else why it has none."""
    problem = None
    with member.open() as records:
        for record in islice(records, _RECORDS_TO_RECOGNISE):
            if isinstance(record, Skipped):
                problem = problem or f"{record.where}: {record.detail}"
            elif known := next((each for each in FORMATS if each.recognises(record.value)), None):
                return known
            else:
                problem = problem or f"{record.where} is in no known format; {_EXPECTED}"
    return problem or f"{member.name or 'the file'} is empty"


def _why_nothing(found: dict[Member, Format | str]) -> str:
    problems = (str(finding) for member, finding in found.items() if member.expected)
    likenesses = filter(None, map(_likeness, islice(found, _RECORDS_TO_RECOGNISE)))
    return next(chain(likenesses, problems), f"it holds no conversations; {_EXPECTED}")


def _likeness(member: Member) -> str | None:
    if not (what := lookalikes.by_opening(member.opening())):
        with member.open() as records:
            first = next(records, None)
        what = lookalikes.by_record(first.value) if isinstance(first, Record) else None
    return what and f"{member.name or 'it'} seems to be {what}"


def _unread(found: dict[Member, Format | str], chosen: Format) -> Iterator[Skipped]:
    for member, finding in found.items():
        if isinstance(finding, str):
            if member.expected:
                yield Skipped(Skip.UNREAD_FILE, member.name, finding)
        elif finding is not chosen:
            detail = f"its format is {finding.NAME}; import it on its own"
            yield Skipped(Skip.UNREAD_FILE, member.name, detail)
