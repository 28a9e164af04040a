"""One SQLite file that several processes share."""

import fcntl
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, create_engine, event
from sqlalchemy.exc import OperationalError

from teddy.errors import TeddyError

OLDEST = (3, 35, 0)
"""The first with RETURNING."""
_POLL_SECONDS = 0.002


def engine(url: str, patience_seconds: float) -> Engine:
    if sqlite3.sqlite_version_info < OLDEST:
        raise TeddyError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and Teddy needs "
            f"{OLDEST[0]}.{OLDEST[1]} or newer; use a newer Python, or PostgreSQL"
        )
    made = create_engine(
        url,
        hide_parameters=True,
        connect_args={"timeout": patience_seconds, "isolation_level": None},
    )

    @event.listens_for(made, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        _write_ahead(connection, patience_seconds)
        for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(made, "begin")
    def begin(connection: Connection) -> None:
        # SQLite has no row locks, so a writer takes its one lock before it reads anything.
        reads_only = connection.get_execution_options().get("read_only")
        connection.exec_driver_sql("BEGIN" if reads_only else "BEGIN IMMEDIATE")

    return made


@contextmanager
def write_lock(file: Path, patience_seconds: float) -> Iterator[None]:
    """Held around every write and every checkpoint, so that no two are ever at the same instant.

    Up to 3.51.2, SQLite loses a commit that resets the log while another connection starts a
    checkpoint (sqlite.org/wal.html#walresetbug). Its own lock does not prevent that, since a
    commit's automatic checkpoint runs after that lock is released. This one outlasts the commit.
    """
    deadline = time.monotonic() + patience_seconds
    lock = os.open(f"{file}-lock", os.O_RDWR | os.O_CREAT, 0o600)
    try:
        while not _take(lock):
            if time.monotonic() > deadline:
                busy = sqlite3.OperationalError("database is locked")
                busy.sqlite_errorcode, busy.sqlite_errorname = sqlite3.SQLITE_BUSY, "SQLITE_BUSY"
                raise OperationalError(None, None, busy)
            time.sleep(_POLL_SECONDS)
        yield
    finally:
        os.close(lock)


def _take(lock: int) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _write_ahead(connection: sqlite3.Connection, patience_seconds: float) -> None:
    """When two processes switch a new file's mode at once, SQLite refuses one without waiting."""
    deadline = time.monotonic() + patience_seconds
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
        time.sleep(0.01)
