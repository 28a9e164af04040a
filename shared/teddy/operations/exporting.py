"""A profile's field book and conversations as one zip, which `teddy import` reads."""

from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import select, text

from teddy import home
from teddy.contracts.memory import EXPORTED_BOOK, ExportedBook
from teddy.contracts.messages import Message, Role
from teddy.contracts.values import Contract
from teddy.conversations import pruning
from teddy.conversations.tables import sessions, sources
from teddy.db.database import Transaction
from teddy.db.rows import AnyRow, each
from teddy.errors import Conflict
from teddy.memory import export_import
from teddy.memory.rules import entry_text
from teddy.profiles import profiles
from teddy.runtime import Runtime

_WITHOUT_A_SESSION = "earlier"


class Exported(Contract):
    entries: int
    sources: int


def export(runtime: Runtime, name: str, path: Path, *, replace: bool = False) -> Exported:
    """The file appears whole or not at all."""
    if path.is_dir() or (path.exists() and not replace):
        raise Conflict(f"{path} exists; choose another name, or for a file give --replace")
    with home.private_draft(path) as file:
        return stream(runtime, name, file)


def stream(runtime: Runtime, name: str, file: IO[bytes]) -> Exported:
    with runtime.db.read() as tx, ZipFile(file, "w", ZIP_DEFLATED) as archive:
        if tx.on_postgresql:  # The disk may be slow, and a snapshot keeps no writer waiting.
            tx.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
        profile = profiles.get(tx, name)
        book = ExportedBook(items=export_import.exported(tx, profile.id))
        archive.writestr("field-book.md", entry_text.markdown(book.items, profile.settings.zone))
        archive.writestr(EXPORTED_BOOK, book.model_dump_json(indent=2))
        with archive.open("conversations.jsonl", "w", force_zip64=True) as lines:
            count = _write_conversations(tx, profile.id, lines)
    return Exported(entries=len(book.items), sources=count)


def _write_conversations(tx: Transaction, profile_id: int, lines: IO[bytes]) -> int:
    query = (
        select(sources, sessions.c.key)
        .outerjoin(sessions, sessions.c.id == sources.c.session_id)
        .where(sources.c.profile_id == profile_id, ~sources.c.hidden)
        .order_by(sources.c.completed_at, sources.c.id)
    )
    count = 0
    for row in each(tx, query):
        lines.write(_line(row, Role.USER, row.user_text))
        lines.write(_line(row, Role.ASSISTANT, row.assistant_text))
        count += 1
    return count


def _line(row: AnyRow, role: Role, said: str) -> bytes:
    """Another installation may have given out the same id, but hardly at the same time."""
    message = Message(
        id=f"{pruning.EXPORTED}{row.completed_at:%Y%m%dT%H%M%S}:{row.id}:{role}",
        session=row.key or _WITHOUT_A_SESSION,
        role=role,
        text=said,
        at=row.completed_at,
    )
    return message.model_dump_json(exclude_none=True).encode() + b"\n"
