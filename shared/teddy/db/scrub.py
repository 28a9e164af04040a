"""Removing what a deletion leaves in the database's files."""

from contextlib import closing

from teddy.db.database import Database

_SCRUB_PATIENCE_MS = 2_000


def scrub(db: Database) -> None:
    """Empties SQLite's write-ahead log, which still has the pages as they were before a deletion.

    Writers wait meanwhile, so it soon gives way to a long reader such as a backup.
    """
    if db.engine.dialect.name == "sqlite":
        with closing(db.engine.raw_connection()) as connection:
            connection.detach()
            connection.cursor().execute(f"PRAGMA busy_timeout = {_SCRUB_PATIENCE_MS}")
            connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
