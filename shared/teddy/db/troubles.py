"""What is wrong with the database itself, in words."""

import shutil
import sqlite3

from sqlalchemy.exc import DBAPIError

from teddy.contracts.status import Description
from teddy.db.database import Database

FULL = Description(
    "The database's disk is full.", "Free some space there; Teddy then goes on by itself."
)
DAMAGED = Description(
    "The database's file is damaged.",
    "Stop Teddy, move the file away, and run `teddy restore` on a backup.",
)
UNWRITABLE = Description(
    "The database's disk is full or cannot be written.", "Check its free space, quota and health."
)
AWAY = Description("The database is unavailable.", "Check its server, and TEDDY_DATABASE_URL.")

_LEAST_FREE_BYTES = 20 * 2**20
_BY_CODE = {
    ("SQLITE_FULL", "53100"): FULL,
    ("SQLITE_CORRUPT", "SQLITE_NOTADB", "XX001", "XX002"): DAMAGED,
    ("SQLITE_IOERR", "SQLITE_READONLY", "58030"): UNWRITABLE,
}


def of_error(error: Exception) -> Description | None:
    """None if the error speaks of no particular trouble."""
    cause = error.orig if isinstance(error, DBAPIError) else error
    name = "sqlite_errorname" if isinstance(cause, sqlite3.Error) else "sqlstate"
    code = getattr(cause, name, None) or ""
    return next((each for codes, each in _BY_CODE.items() if code.startswith(codes)), None)


def is_nearly_full(db: Database) -> bool:
    """Only SQLite's disk can be looked at from here."""
    return db.file is not None and shutil.disk_usage(db.file.parent).free < _LEAST_FREE_BYTES


def examine(db: Database) -> Description | None:
    """Reads all of SQLite's file."""
    if db.file is None:
        return None
    try:
        with db.read() as tx:
            is_whole = tx.connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() == "ok"
    except DBAPIError as error:
        return of_error(error) or AWAY
    return DAMAGED if not is_whole else FULL if is_nearly_full(db) else None
