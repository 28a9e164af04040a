"""An agent's `openclaw-agent.sqlite`, opened read-only."""

import json
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from teddy.agents.store import StoreUnavailable
from teddy.contracts.feeds import Trouble
from teddy.integrations import sqlite_store
from teddy.integrations.openclaw.layout import Layout

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_TITLE = "OpenClaw"
_LARGEST_EVENT = 16 * 2**20
_COLUMNS = {
    "session_windows": "session_id session_key created_at",
    "transcript_events": "session_id seq event_json event_zstd",
    "conversations": "conversation_id channel kind peer_id delivery_target native_channel_id"
    " updated_at",
    "conversation_deliveries": "operation_id conversation_id message_hash status updated_at",
}


class Conversation(NamedTuple):
    """A direct one. A chat has one for each of the agent's accounts, and for each thread."""

    id: str
    channel: str
    peer: str
    target: str | None
    native_id: str | None
    updated_at: datetime

    @property
    def chat(self) -> str:
        return f"{self.channel}:{self.peer}"


class Session(NamedTuple):
    id: str
    key: str
    last_seq: int


class Event(NamedTuple):
    seq: int
    body: dict[str, Any] | None
    """None if it cannot be read."""

    @property
    def id(self) -> str:
        return str((self.body or {}).get("id", ""))


class Delivery(NamedTuple):
    operation: str
    conversation: str
    sha256: str
    stamp: int


def find(path: Path) -> Path | None:
    """The store, if the path is a state folder, an agent's folder or a store of any version."""
    if path.is_dir():
        layout = Layout.of(path.absolute())
        return layout.store if layout.store.is_file() or layout.config.is_file() else None
    if sqlite_store.is_sqlite(path):
        with suppress(StoreUnavailable), sqlite_store.opened(path, _TITLE) as connection:
            return path if sqlite_store.columns(connection, "transcript_events") else None
    return None


def instant(milliseconds: object) -> datetime:
    """A time that makes no sense comes out as long ago or far ahead."""
    known = milliseconds if isinstance(milliseconds, int | float) else 0
    return datetime.fromtimestamp(min(max(known / 1_000, 0), 2**37), UTC)


@contextmanager
def opened(file: Path) -> Iterator["Store"]:
    if not file.exists() and any(file.parent.parent.glob("sessions/*.jsonl")):
        detail = "JSONL transcripts, as older releases wrote them; update OpenClaw"
        raise sqlite_store.unavailable(file, _TITLE, Trouble.UNKNOWN_LAYOUT, detail)
    with sqlite_store.opened(file, _TITLE) as connection:
        if cause := _why_unknown(connection):
            raise sqlite_store.unavailable(file, _TITLE, Trouble.UNKNOWN_LAYOUT, cause)
        yield Store(connection)


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._query = connection.execute

    def conversations(self) -> dict[str, Conversation]:
        """By id, the latest first."""
        query = """
            SELECT conversation_id, channel, peer_id, delivery_target, native_channel_id, updated_at
            FROM conversations WHERE kind = 'direct' ORDER BY updated_at DESC
        """
        rows = self._query(query).fetchall()
        return {row[0]: Conversation._make((*row[:-1], instant(row[-1]))) for row in rows}

    def sessions(self) -> list[Session]:
        """The oldest first."""
        query = """
            SELECT session_id, session_key, coalesce(
                (SELECT max(seq) FROM transcript_events WHERE session_id = w.session_id), -1
            )
            FROM session_windows w ORDER BY created_at
        """
        return list(map(Session._make, self._query(query).fetchall()))

    def events(self, session: str, first_seq: int, most: int) -> list[Event]:
        query = """
            SELECT seq, event_json, event_zstd FROM transcript_events
            WHERE session_id = ? AND seq >= ? ORDER BY seq LIMIT ?
        """
        rows = self._query(query, [session, first_seq, most]).fetchall()
        return [Event(seq, _body(plain, packed)) for seq, plain, packed in rows]

    def sent(self, operations: str, since: int) -> list[Delivery]:
        """What the platform has acknowledged, of the operations whose ids start so."""
        query = """
            SELECT operation_id, conversation_id, message_hash, updated_at
            FROM conversation_deliveries
            WHERE status = 'sent' AND operation_id GLOB ? AND updated_at >= ? ORDER BY updated_at
        """
        return list(map(Delivery._make, self._query(query, [f"{operations}*", since]).fetchall()))


def _why_unknown(connection: sqlite3.Connection) -> str | None:
    """The store's version rises with almost every release, and says nothing of what is read."""
    for table, needed in _COLUMNS.items():
        if missing := set(needed.split()) - sqlite_store.columns(connection, table):
            return f"it has no {table}.{min(missing)}"
    latest = """
        SELECT event_json, event_zstd FROM transcript_events
        ORDER BY session_id DESC, seq DESC LIMIT 20
    """
    events = [body for row in connection.execute(latest) if (body := _body(*row)) is not None]
    if events and not any("type" in each for each in events):
        return "its events have no `type`"
    said = [each.get("message") for each in events if each.get("type") == "message"]
    if said and not any(isinstance(each, dict) and "role" in each for each in said):
        return "its messages have no `message.role`"
    return None


def _body(plain: str | None, packed: bytes | None) -> dict[str, Any] | None:
    try:
        body = json.loads(
            plain or zstd.ZstdDecompressor().decompress(packed or b"", _LARGEST_EVENT)
        )
    except (ValueError, TypeError, RecursionError, zstd.ZstdError):
        return None
    return body if isinstance(body, dict) else None
