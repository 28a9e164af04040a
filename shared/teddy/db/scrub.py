"""Removing what a deletion leaves in the database's files."""

from contextlib import closing, suppress
from pathlib import Path

from teddy.db.database import Database

_SCRUB_PATIENCE_MS = 2_000


def scrub(db: Database) -> None:
    """Empties SQLite's write-ahead log, which still has the pages as they were before a deletion.

    Writers wait meanwhile, so it soon gives way to a long reader such as a backup. A mark beside
    the database then says that it is still to be done.
    """
    if mark := _mark(db):
        with suppress(OSError):  # On a full disk it is tried all the same.
            mark.touch(mode=0o600)
        with closing(db.engine.raw_connection()) as connection, db.write_lock():
            connection.detach()
            cursor = connection.cursor()
            cursor.execute(f"PRAGMA busy_timeout = {_SCRUB_PATIENCE_MS}")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            if not any(is_busy for is_busy, *_ in cursor.fetchall()):
                mark.unlink(missing_ok=True)


def finish(db: Database) -> None:
    """Does what a reader has held up."""
    if (mark := _mark(db)) and mark.exists():
        scrub(db)


def _mark(db: Database) -> Path | None:
    return db.file and db.file.with_name(f"{db.file.name}-scrub")
