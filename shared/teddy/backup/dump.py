"""Writing every table to a backup, from one snapshot."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import IO

from sqlalchemy import ColumnElement, Table, exists, select, text

from teddy.backup import counters, layout
from teddy.backup.layout import Header, Line, Section
from teddy.db import revisions
from teddy.db.database import Transaction
from teddy.db.rows import each
from teddy.tables import metadata


def dump(tx: Transaction, file: IO[bytes]) -> tuple[Header, int]:
    """Also says how many rows it wrote."""
    if tx.on_postgresql:  # The file may be a slow pipe, and a snapshot keeps no writer waiting.
        tx.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
    revisions.refuse_newer(tx)
    revision = revisions.known()[-1]
    header = Header(revision=revision, release=version("teddy"), made_at=tx.now())
    return header, layout.write(file, header, _lines(tx))


def _lines(tx: Transaction) -> Iterator[Line]:
    for table in metadata.sorted_tables:
        yield Section(table=table.name, columns=table.c.keys(), last_id=counters.last_id(tx, table))
        yield from map(tuple, each(tx, select(table).where(*_attached(table))))


def _attached(table: Table) -> Iterator[ColumnElement[bool]]:
    """Leaves out what a deletion by hand has orphaned, which no database would take back."""
    for key in table.foreign_keys:
        held = exists().where(key.column == key.parent, *_attached(key.column.table))
        held = held.correlate(table)
        yield held | key.parent.is_(None) if key.parent.nullable else held
