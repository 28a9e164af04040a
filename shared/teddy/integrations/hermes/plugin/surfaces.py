"""Which of Hermes's sessions on this machine have the owner at the keyboard.

After 0.19 the gateway runs them all, scheduled jobs and bot rooms too, each as a direct chat with
a made-up id. Only the surface that opened one tells them apart.
"""

import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

TERMINALS = ("cli", "tui", "gui", "desktop")


def is_local(chat_id: str) -> bool:
    return bool(re.fullmatch(r"local-[0-9a-f]{64}", chat_id))


def is_a_terminal(source: str, created_source: str | None) -> bool:
    if source == "local":
        return created_source in TERMINALS
    return source in TERMINALS and created_source in (None, *TERMINALS)


def looked_up(home: Path, key: str) -> bool | None:
    """Whether the local session with this id or chat is at a terminal; None if there is none."""
    query = """
        SELECT * FROM sessions WHERE (id = :key OR chat_id = :key) AND chat_id LIKE 'local-%'
        ORDER BY started_at DESC LIMIT 1
    """
    address = f"{(home / 'state.db').as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, 0.1, uri=True)) as store:
        store.row_factory = sqlite3.Row
        if session := dict(store.execute(query, {"key": key}).fetchone() or {}):
            return is_a_terminal(session["source"], session.get("created_source"))
    return None
