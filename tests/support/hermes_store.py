"""A Hermes conversation store, written to as Hermes 0.19 writes to its own."""

import itertools
import json
import sqlite3
from contextlib import suppress
from datetime import UTC, datetime, timedelta

CHAT = "telegram:123"
SUMMARY = "[CONTEXT COMPACTION] The story so far."

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
CREATE TABLE sessions (
    id TEXT PRIMARY KEY, source TEXT, user_id TEXT, chat_id TEXT, chat_type TEXT, thread_id TEXT,
    display_name TEXT, model_config TEXT, parent_session_id TEXT, started_at REAL, ended_at REAL,
    end_reason TEXT
);
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT, role TEXT, content TEXT,
    tool_calls TEXT, finish_reason TEXT, timestamp REAL, observed INTEGER DEFAULT 0,
    active INTEGER DEFAULT 1, compacted INTEGER DEFAULT 0
);
CREATE TABLE gateway_routing (session_key TEXT PRIMARY KEY, entry_json TEXT);
"""
_ids = itertools.count(1)


class HermesStore:
    """Its own time starts an hour before `now`, and each row takes a second of it."""

    def __init__(self, home, now=None):
        home.mkdir(parents=True, exist_ok=True)
        self.home, self.file = home, home / "state.db"
        self.time = ((now or datetime.now(UTC)) - timedelta(hours=1)).timestamp()
        self.db = sqlite3.connect(self.file, isolation_level=None, check_same_thread=False)
        self.db.row_factory = sqlite3.Row
        self.db.executescript(_SCHEMA)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.db.close()

    def session(self, chat=CHAT, **columns):
        """In a direct chat, where it becomes the current one; or of a bare source, like `cli`."""
        source, _, chat_id = chat.partition(":")
        row = {"id": f"s{next(_ids)}", "source": source, "started_at": self.tick()}
        if chat_id:
            row |= {"chat_id": chat_id, "user_id": chat_id, "chat_type": "dm"}
            entry = json.dumps({"session_id": row["id"]})
            self.insert("gateway_routing", {"session_key": chat, "entry_json": entry})
        self.insert("sessions", row | columns)
        return Session(self, row["id"], chat)

    def local_session(self, source, surface):
        """As the gateway runs one after 0.19: a direct chat with a made-up id."""
        with suppress(sqlite3.OperationalError):
            self.db.execute("ALTER TABLE sessions ADD created_source TEXT")
        return self.session(f"{source}:local-{next(_ids):064x}", created_source=surface)

    def tick(self):
        self.time += 1
        return self.time

    def insert(self, table, row):
        values = ", ".join("?" * len(row))
        self.db.execute(
            f"REPLACE INTO {table} ({', '.join(row)}) VALUES ({values})", [*row.values()]
        )


class Session:
    def __init__(self, store, id, chat):
        self.store, self.id, self.chat = store, id, chat

    def add(self, role, content, **columns):
        row = {"session_id": self.id, "role": role, "content": content}
        self.store.insert("messages", row | {"timestamp": self.store.tick()} | columns)

    def reply(self, text, **columns):
        self.add("assistant", text, finish_reason="stop", **columns)

    def talk(self, *questions):
        for question in questions:
            self.add("user", question)
            self.reply(f"About {question}")
        return self

    def retry(self):
        """All rows go, and come back under new ids, neighbours of one role merged."""
        *kept, question, _ = self._live()
        self._change("DELETE FROM messages")
        for _, (first, *others) in itertools.groupby(kept, lambda row: row["role"]):
            text = "\n".join(row["content"] for row in (first, *others))
            self.add(**first | {"content": text})
        self.add("user", question["content"])
        self.reply("Another answer.")

    def undo(self):
        last_two = "SELECT id FROM messages WHERE active ORDER BY id DESC LIMIT 2"
        self.store.db.execute(f"UPDATE messages SET active = 0 WHERE id IN ({last_two})")

    def compact(self, *, in_place=True, redated=False):
        """Keeps the first question and the last turn. Returns the session that goes on."""
        first, *_, question, reply = self._live()
        summary = {"role": "assistant", "content": SUMMARY, "timestamp": self.store.tick()}
        if in_place:
            self._change("UPDATE messages SET compacted = compacted OR active, active = 0")
        heir = self if in_place else self.end("compression", parent_session_id=self.id)
        heir._copy([first, summary, question, reply], pace=1e-6 if redated else None)
        return heir

    def branch(self):
        child = self.end("branched", parent_session_id=self.id)
        child._copy(self._live(), pace=0.002)
        return child

    def end(self, reason="session_reset", **columns):
        """Returns the session that takes its place."""
        ending = "UPDATE sessions SET ended_at = ?, end_reason = ? WHERE id = ?"
        self.store.db.execute(ending, [self.store.tick(), reason, self.id])
        return self.store.session(self.chat, **columns)

    def _copy(self, rows, pace):
        start = self.store.tick()
        for number, row in enumerate(rows):
            self.add(**row | ({"timestamp": start + number * pace} if pace else {}))

    def _live(self):
        query = """
            SELECT role, content, tool_calls, finish_reason, timestamp FROM messages
            WHERE session_id = ? AND active ORDER BY id
        """
        return [dict(row) for row in self.store.db.execute(query, [self.id])]

    def _change(self, statement):
        self.store.db.execute(f"{statement} WHERE session_id = ?", [self.id])
