"""Making a database into what a backup holds.

The rows go into the schema that they came from, which the migrations build anew, and are then
migrated like any other database. So this code needs no knowledge of earlier schemas.
"""

from base64 import urlsafe_b64decode
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime
from itertools import groupby, islice
from typing import IO, Any, cast

from sqlalchemy import (
    Date,
    DateTime,
    LargeBinary,
    MetaData,
    Table,
    delete,
    exists,
    inspect,
    select,
    text,
)

from teddy import schema
from teddy.backup import counters, layout
from teddy.backup.layout import Line, Section, UnusableBackup
from teddy.contracts.profile import DEFAULT_PROFILE
from teddy.db import fulltext
from teddy.db.columns import Instant
from teddy.db.database import Transaction
from teddy.profiles.tables import profiles
from teddy.runs import jobs
from teddy.tables import metadata

_ROWS_AT_ONCE = 1_000
_REVISION_TABLE = "alembic_version"
_READERS: dict[type, Callable[[str], object]] = {
    Instant: datetime.fromisoformat,
    Date: date.fromisoformat,
    LargeBinary: urlsafe_b64decode,
}
MISFIT = "the backup's contents do not fit the schema that it names"


def holds_data(tx: Transaction) -> bool:
    """Whether there is more than a first start leaves. The schema is this release's."""
    touched = (profiles.c.name != DEFAULT_PROFILE) | (profiles.c.settings != "{}")
    owned = [exists(select(each)) for each in metadata.tables.values() if "profile_id" in each.c]
    return any(tx.execute(select(exists().where(touched), *owned)).one())


def load(tx: Transaction, file: IO[bytes]) -> int:
    """Replaces this release's tables, and says how many rows it loaded."""
    header, lines = layout.read(file)
    metadata.drop_all(tx.connection)
    tx.execute(text(f"DROP TABLE {_REVISION_TABLE}"))
    not_ours = {_REVISION_TABLE, *inspect(tx.connection).get_table_names()}
    schema.upgrade(tx, header.revision)
    made = set(inspect(tx.connection).get_table_names()) - not_ours
    unfilled = {name for name in made if not fulltext.is_internal(name)}

    count = 0
    for section, rows in _sections(lines):
        if section.table not in unfilled:
            raise UnusableBackup(MISFIT)
        unfilled.remove(section.table)
        count += _fill(tx, section, rows)
    if unfilled - {table.name for table in jobs.added_tables()}:  # A job may be newer than it.
        raise UnusableBackup(MISFIT)
    schema.upgrade(tx, "head")
    return count


def _sections(lines: Iterator[Line]) -> Iterator[tuple[Section, Iterator[Sequence[Any]]]]:
    current: list[Section] = []

    def section_of(line: Line) -> Section:
        if isinstance(line, Section):
            current[:] = [line]
        return current[0]

    for section, group in groupby(lines, section_of):
        yield section, cast(Iterator[Sequence[Any]], islice(group, 1, None))


def _fill(tx: Transaction, section: Section, rows: Iterator[Sequence[Any]]) -> int:
    table = Table(section.table, MetaData(), autoload_with=tx.connection, resolve_fks=False)
    if sorted(section.columns) != sorted(table.c.keys()):
        raise UnusableBackup(MISFIT)
    times = [column.name for column in table.c if isinstance(column.type, DateTime)]
    for name in times:
        table.c[name].type = Instant()
    readers = {
        column.name: read
        for column in table.c
        for kind, read in _READERS.items()
        if isinstance(column.type, kind)
    }

    def named(row: Sequence[Any]) -> dict[str, Any]:
        values = dict(zip(section.columns, row, strict=True))
        return values | {
            name: read(values[name]) for name, read in readers.items() if values[name] is not None
        }

    tx.execute(delete(table))  # A migration may have put rows there.
    count = 0
    while some := [named(row) for row in islice(rows, _ROWS_AT_ONCE)]:
        tx.insert_all(table, some)
        count += len(some)
    if section.last_id:
        counters.continue_after(tx, table, section.last_id)
    if tx.on_postgresql:  # Or the first sweeps are planned as if every table were empty.
        tx.execute(text(f"ANALYZE {tx.connection.dialect.identifier_preparer.format_table(table)}"))
    return count
