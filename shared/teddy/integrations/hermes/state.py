"""Hermes's `state.db`, opened read-only. Each query stands alone, so that Hermes never waits."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from teddy.contracts.feeds import DirectChat
from teddy.integrations import sqlite_store
from teddy.integrations.hermes.plugin import surfaces

# Hermes adds columns without a new version. These stand in where a store has none yet.
_MESSAGE_COLUMNS = {"active": "1", "compacted": "0", "observed": "0", "display_kind": "NULL"}
_SESSION_COLUMNS = dict.fromkeys(
    ["chat_id", "chat_type", "thread_id", "display_name", "created_source"], "NULL"
)

_ROWS = """
    SELECT id, session_id, role, iif(role IN ('user', 'assistant'), content, NULL),
        timestamp, finish_reason, coalesce(tool_calls, '') NOT IN ('', '[]'),
        active IS 0 AND NOT compacted,
        observed IS 1 OR coalesce(display_kind, '') IN ('hidden', 'failed_turn')
    FROM all_messages
"""
_SESSIONS = """
    SELECT id, source, chat_id, chat_type, thread_id, user_id, parent_session_id, started_at,
        ended_at IS NULL, end_reason, instr(model_config, '"_delegate_from"') > 0,
        instr(model_config, '"_branched_from"') > 0, created_source
    FROM all_sessions
"""


class Cursor(NamedTuple):
    """The last row that was read. Its timestamp tells it from another store's row of that id."""

    row: int = 0
    stamp: float = 0.0


class Row(NamedTuple):
    id: int
    session: str
    role: str
    content: object
    stamp: float
    finish_reason: str | None
    calls_tools: bool
    undone: bool
    hidden: bool


class Session(NamedTuple):
    id: str
    source: str
    chat_id: str | None
    chat_type: str | None
    thread_id: str | None
    user_id: str | None
    parent: str | None
    started: float
    is_open: bool
    end_reason: str | None
    is_delegate: bool
    is_branch: bool = False
    created_source: str | None = None

    @property
    def is_local(self) -> bool:
        """On this machine, and not in a chat."""
        return self.chat_id is None or surfaces.is_local(self.chat_id)

    @property
    def is_at_a_terminal(self) -> bool:
        return self.is_local and surfaces.is_a_terminal(self.source, self.created_source)


def file_of(home: Path) -> Path:
    return home / "state.db"


def find(path: Path) -> Path | None:
    """The store, if the path is a Hermes home or an SQLite file."""
    file = file_of(path) if path.is_dir() else path
    return file if sqlite_store.is_sqlite(file) else None


def instant(stamp: float) -> datetime:
    """A timestamp that makes no sense comes out as long ago or far ahead."""
    return datetime.fromtimestamp(min(max(stamp, 0), 2**37), UTC)


@contextmanager
def opened(file: Path) -> Iterator["Store"]:
    with sqlite_store.opened(file, "Hermes") as connection:
        yield Store(connection)


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._query = connection.execute
        self._columns = partial(sqlite_store.columns, connection)
        self._query("PRAGMA temp_store = MEMORY")
        self._complete("messages", _MESSAGE_COLUMNS)
        self._complete("sessions", _SESSION_COLUMNS)
        self._query(f"{_ROWS} LIMIT 0")

    def last_row(self) -> int:
        return int(self._query("SELECT coalesce(max(id), 0) FROM messages").fetchone()[0])

    def continues(self, cursor: Cursor) -> bool:
        """Whether all that is new lies past the cursor. If not, the store was replaced."""
        if found := self._rows("WHERE id = ?", cursor.row):
            return found[0].stamp == cursor.stamp
        never_reused = "SELECT 1 FROM sqlite_sequence WHERE name = 'messages' AND seq >= ?"
        return bool(
            self._columns("sqlite_sequence") and self._query(never_reused, [cursor.row]).fetchall()
        )

    def rows_after(self, row: int, most: int, session: str | None = None) -> list[Row]:
        if session is None:
            return self._rows("WHERE id > ? ORDER BY id LIMIT ?", row, most)
        return self._rows("WHERE id > ? AND session_id = ? ORDER BY id LIMIT ?", row, session, most)

    def rows_before(self, row: int, session: str) -> Iterator[Row]:
        """The session's earlier rows, the latest first."""
        query = "SELECT id FROM messages WHERE session_id = ? AND id < ? ORDER BY id DESC"
        for (id,) in self._query(query, [session, row]).fetchall():
            yield from self._rows("WHERE id = ?", id)

    def session(self, id: str) -> Session | None:
        return next(iter(self._sessions("WHERE id = ?", id)), None)

    def sessions_in(self, chat: str) -> list[Session]:
        """The oldest first."""
        where = "WHERE source = ? AND chat_id = ? ORDER BY started_at"
        return self._sessions(where, *chat.split(":", 1))

    def routed_sessions(self) -> set[str]:
        """Those that the gateway calls current."""
        if not self._columns("gateway_routing"):
            return set()
        query = """
            SELECT json_extract(entry_json, '$.session_id') FROM gateway_routing
            WHERE json_valid(entry_json)
        """
        return {id for (id,) in self._query(query).fetchall() if isinstance(id, str)}

    def direct_chats(self) -> list[DirectChat]:
        """The latest first. A chat in which several people have written is not among them."""
        query = """
            SELECT source || ':' || chat_id, max(display_name), count(*), CAST(max(coalesce(
                (SELECT max(timestamp) FROM messages WHERE session_id = s.id), started_at, 0
            )) AS REAL) AS latest
            FROM all_sessions s WHERE chat_type = 'dm' AND chat_id IS NOT NULL
            GROUP BY source, chat_id HAVING count(DISTINCT user_id) <= 1 ORDER BY latest DESC
        """
        found = []
        for chat, name, count, latest in self._query(query).fetchall():
            if surfaces.is_local(chat.partition(":")[2]):
                continue
            try:
                at = instant(latest)
                found.append(DirectChat(chat=chat, name=name, sessions=count, last_active_at=at))
            except ValidationError:
                continue  # It could not be named in a feed either.
        return found

    def _rows(self, where: str, *values: object) -> list[Row]:
        rows = map(Row._make, self._query(f"{_ROWS} {where}", values).fetchall())
        return [row._replace(stamp=_number(row.stamp)) for row in rows]

    def _sessions(self, where: str, *values: object) -> list[Session]:
        found = map(Session._make, self._query(f"{_SESSIONS} {where}", values).fetchall())
        return [session._replace(started=_number(session.started)) for session in found]

    def _complete(self, table: str, defaults: dict[str, str]) -> None:
        """Makes a view, in this connection alone, that has every column."""
        present = self._columns(table)
        added = "".join(
            f", {each} AS {name}" for name, each in defaults.items() if name not in present
        )
        self._query(f"CREATE TEMP VIEW all_{table} AS SELECT *{added} FROM {table}")


def _number(value: object) -> float:
    return float(value) if isinstance(value, int | float) else 0.0
