"""Opening an agent's SQLite file for reading, so that the agent never waits."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from teddy.agents.store import StoreUnavailable
from teddy.contracts.feeds import Trouble

_PATIENCE_SECONDS = 1
_EXPLANATIONS = {
    Trouble.ABSENT: "there is no {} store here",
    Trouble.LOCKED: "the {} store is locked; try again",
    Trouble.UNREADABLE: "this cannot be read as {}'s store",
    Trouble.UNKNOWN_LAYOUT: "{} keeps it in a layout that this Teddy does not know",
}


def is_sqlite(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as content:
        return content.read(16) == b"SQLite format 3\x00"


def unavailable(file: Path, title: str, trouble: Trouble, detail: str = "") -> StoreUnavailable:
    message = f"{file}: {_EXPLANATIONS[trouble].format(title)}"
    return StoreUnavailable(f"{message} ({detail})" if detail else message, trouble)


@contextmanager
def opened(file: Path, title: str) -> Iterator[sqlite3.Connection]:
    """Raises `StoreUnavailable`, on opening or later."""
    try:
        file.stat()
        address = f"{file.absolute().as_uri()}?mode=ro"
    except (FileNotFoundError, NotADirectoryError):
        raise unavailable(file, title, Trouble.ABSENT) from None
    except OSError as error:
        raise unavailable(file, title, Trouble.UNREADABLE, error.strerror or "") from None
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=_PATIENCE_SECONDS)) as connection:
            connection.text_factory = lambda text: text.decode(errors="replace")
            yield connection
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            raise unavailable(file, title, Trouble.LOCKED) from None
        raise unavailable(file, title, Trouble.UNREADABLE, str(error)) from None


def columns(connection: sqlite3.Connection, table: str) -> set[str]:
    return {column[1] for column in connection.execute(f"PRAGMA table_info({table})").fetchall()}
