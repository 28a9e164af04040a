"""Backing up and restoring."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO

from sqlalchemy.exc import DatabaseError, DataError, IntegrityError

from teddy import home, schema
from teddy.backup import layout, load
from teddy.backup.dump import dump
from teddy.backup.layout import UnusableBackup
from teddy.contracts.values import Contract
from teddy.db import revisions, scrub
from teddy.errors import Conflict, TeddyError
from teddy.queues import Service
from teddy.runs import restore_marker
from teddy.runs.restore_marker import Marked
from teddy.runtime import Runtime


class Backup(Contract):
    made_at: datetime
    revision: str
    rows: int


class Restored(Backup):
    marked: Marked


def back_up(runtime: Runtime, path: Path, *, replace: bool = False) -> Backup:
    """The file appears whole or not at all. `replace` overwrites only an older backup."""
    if path.exists() and not path.is_file():
        raise TeddyError(f"{path} is not a file; give the name of the file to write")
    if path.exists() and path.stat().st_size:
        if not _is_backup(path):
            raise Conflict(f"{path} exists and is not a Teddy backup; choose another name")
        if not replace:
            raise Conflict(f"{path} exists; choose another name, or give --replace")
    with home.private_draft(path) as file:
        return stream(runtime, file)


def stream(runtime: Runtime, file: IO[bytes]) -> Backup:
    with runtime.db.read() as tx:
        header, rows = dump(tx, file)
    scrub.finish(runtime.db)
    return Backup(made_at=header.made_at, revision=header.revision, rows=rows)


def check(file: IO[bytes]) -> layout.Header:
    """Reads the whole file, and touches no database."""
    header = layout.verify(file)
    if header.revision not in revisions.known():
        raise UnusableBackup(layout.NEWER)
    return header


def restore(runtime: Runtime, file: IO[bytes], *, replace: bool = False) -> Restored:
    """One transaction, so the database is afterwards either restored and marked, or as it was."""
    header = check(file)
    with _plain_failures(runtime), runtime.db.write() as tx:
        if revisions.stored(tx) not in (None, *revisions.known()):
            raise Conflict("the database has a newer Teddy's schema; restore into an empty one")
        schema.upgrade(tx, "head")
        if not replace and load.holds_data(tx):
            raise Conflict("the database holds data; give --replace to lose that data")
        rows = load.load(tx, file)
        marked = restore_marker.mark(tx)
    scrub.scrub(runtime.db)
    runtime.nudge(Service.STATUS)
    return Restored(made_at=header.made_at, revision=header.revision, rows=rows, marked=marked)


def mark_restored(runtime: Runtime) -> Marked:
    """For a database that was restored by other means. No message leaves until all are resumed."""
    with runtime.db.write() as tx:
        revisions.refuse_newer(tx)
        marked = restore_marker.mark(tx)
    runtime.nudge(Service.STATUS)
    return marked


def _is_backup(path: Path) -> bool:
    with path.open("rb") as file:
        try:
            layout.read(file)
        except UnusableBackup:
            return False
    return True


@contextmanager
def _plain_failures(runtime: Runtime) -> Iterator[None]:
    """The database's own words would quote a row, or leave the way out unsaid."""
    try:
        yield
    except (IntegrityError, DataError):
        raise UnusableBackup(load.MISFIT) from None
    except DatabaseError as error:
        code = getattr(error.orig, "sqlite_errorcode", None)
        if code not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise
        damaged = runtime.db.engine.url.database
        raise Conflict(f"the database is damaged; move {damaged}* away, then restore") from None
