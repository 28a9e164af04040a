"""An OpenClaw agent's store, written to as OpenClaw 2026.9 writes to its own."""

import hashlib
import itertools
import json
import sqlite3
from datetime import timedelta

from teddy.integrations.openclaw.state import zstd

OWNER, GUEST, GROUP = "111", "222", "-100500"
CHAT = f"telegram:{OWNER}"
MAIN = "agent:main:main"

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
PRAGMA user_version = 45;
CREATE TABLE session_windows (session_id TEXT PRIMARY KEY, session_key TEXT, created_at INT);
CREATE TABLE transcript_events (session_id TEXT, seq INT, event_json TEXT, event_zstd BLOB);
CREATE TABLE conversations (
    conversation_id TEXT PRIMARY KEY, channel TEXT, kind TEXT, peer_id TEXT, delivery_target TEXT,
    native_channel_id TEXT, updated_at INT
);
CREATE TABLE conversation_deliveries (
    operation_id TEXT PRIMARY KEY, conversation_id TEXT, message_hash TEXT, status TEXT,
    updated_at INT
);
"""
_ids = itertools.count(1)


class OpenClawStore:
    """Its own time starts an hour before `now`, and each event takes a second of it."""

    def __init__(self, home, now):
        self.home, self.time = home, now - timedelta(hours=1)
        self.file = home / "agents/main/agent/openclaw-agent.sqlite"
        self.file.parent.mkdir(parents=True)
        self.db = sqlite3.connect(self.file, isolation_level=None, check_same_thread=False)
        self.db.executescript(_SCHEMA)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.db.close()

    def ask(self, text, sender=OWNER, chat=None, session=MAIN, client=None, **fields):
        peer = chat or sender
        kind = "group" if peer == GROUP else "direct"
        row = [f"conv_{peer}", "telegram", kind, peer, f"telegram:{peer}", None, self._stamp()]
        self._put("conversations", row)
        transport = {"clients": [{"mode": client}]} if client else {"conversationRef": row[0]}
        own = {"senderIsOwner": sender == OWNER, "senderId": sender, "transport": transport}
        self.add(session, message={"role": "user", "content": text, "__openclaw": own} | fields)

    def answer(self, text, session=MAIN, stop="stop", provider="mock"):
        message = {"role": "assistant", "content": [{"type": "text", "text": text}]}
        self.add(session, message=message | {"stopReason": stop, "provider": provider})

    def talk(self, text, session=MAIN, **fields):
        self.ask(text, session=session, **fields)
        self.answer(f"About {text[:40]}", session)

    def add(self, session=MAIN, type="message", **fields):
        self.time += timedelta(seconds=1)
        event = {"type": type, "id": f"e{next(_ids)}", "timestamp": self.time.isoformat(), **fields}
        plain = json.dumps(event)
        stored = [None, zstd.compress(plain.encode())] if len(plain) > 1_024 else [plain, None]
        last = "SELECT coalesce(max(seq), -1) FROM transcript_events WHERE session_id = ?"
        seq = self.db.execute(last, [session]).fetchone()[0] + 1
        if not seq:
            self._put("session_windows", [session, session, self._stamp()])
        self._put("transcript_events", [session, seq, *stored])

    def record(self, params, status, at):
        """What `conversations.send` leaves."""
        sha256 = hashlib.sha256(params["message"].encode()).hexdigest()
        row = [params["operationId"], params["conversationRef"], sha256, status]
        self._put("conversation_deliveries", [*row, int(at.timestamp() * 1_000)])

    def _stamp(self):
        return int(self.time.timestamp() * 1_000)

    def _put(self, table, row):
        self.db.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
