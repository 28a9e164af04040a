"""Transactions on SQLite and PostgreSQL, and the clock that they are judged by."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    CursorResult,
    Engine,
    Executable,
    Row,
    Table,
    Update,
    any_,
    bindparam,
    create_engine,
    event,
    func,
    literal,
    make_url,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError

from teddy.db import bulk, sqlite_file
from teddy.db.bulk import Rows

Clock = Callable[[], datetime]
Columns = tuple[Any, ...]
Insert = postgresql.Insert | sqlite.Insert
Amendment = Callable[[Insert], Any]

_PRESENT = select(func.clock_timestamp())
_FETCHED_AT_ONCE = 500
_PATIENCE_SECONDS = 20
"""How long a statement waits for a lock, and how long a frozen worker may sit on one."""
_BOUND_EVERY_WAIT = (
    f"SET {{0}} lock_timeout = '{_PATIENCE_SECONDS}s'; "
    f"SET {{0}} idle_in_transaction_session_timeout = '{_PATIENCE_SECONDS}s'"
)


@dataclass(frozen=True)
class Transaction:
    connection: Connection
    clock: Clock | None

    @property
    def on_postgresql(self) -> bool:
        return self.connection.dialect.name == "postgresql"

    def now(self) -> datetime:
        """The present. Read it after locking, since a lock may take long to get."""
        if self.clock:
            return self.clock()
        if self.on_postgresql:
            moment: datetime = self.execute(_PRESENT).scalar_one()
            return moment.astimezone(UTC)
        return datetime.now(UTC)  # SQLite runs in this process, on this clock.

    def execute(
        self, statement: Executable, values: Rows | Mapping[str, Any] | None = None
    ) -> CursorResult[*Columns]:
        return self.connection.execute(statement, values).yield_per(_FETCHED_AT_ONCE)

    def scalars(self, statement: Executable, values: Mapping[str, Any] | None = None) -> list[Any]:
        return list(self.execute(statement, values).scalars())

    def among(self, column: ColumnElement[Any], values: Iterable[Any]) -> ColumnElement[bool]:
        """`IN`, for a whole set. PostgreSQL takes one array, so the statement's text is fixed."""
        if self.on_postgresql:
            return column == any_(literal(list(values), postgresql.ARRAY(column.type)))
        return column.in_(list(values))

    def insert(self, table: Table) -> Insert:
        """An insert that can say what to do on conflict."""
        return postgresql.insert(table) if self.on_postgresql else sqlite.insert(table)

    def insert_all(
        self, table: Table, rows: Rows, amend: Amendment | None = None
    ) -> Sequence[Row[*Columns]]:
        """`amend` says what to do on conflict, or what to return."""
        if not rows:
            return []
        in_bulk = self._in_bulk(rows)
        insert = _insert(table, tuple(rows[0]), amend, self.on_postgresql, in_bulk)
        result = self.execute(insert, bulk.parameters(rows) if in_bulk else rows)
        return result.all() if insert.exported_columns else []

    def add_all(self, table: Table, rows: Rows) -> list[int]:
        """The new rows' ids, which are given out in the rows' order."""
        return sorted(row.id for row in self.insert_all(table, rows, _with_id))

    def upsert_all(self, table: Table, rows: Rows) -> None:
        if rows:
            self.insert_all(table, rows, _overwriting(tuple(rows[0])))

    def update_all(self, table: Table, changes: Mapping[Any, Mapping[str, Any]]) -> None:
        """Gives each row, named by its primary key, its own new values."""
        (key,) = table.primary_key.columns
        if self._in_bulk(changes):
            name = f"{key.name}"  # SQLAlchemy's own kind of string is slow to write as JSON.
            rows = [{name: id, **values} for id, values in changes.items()]
            self.execute(bulk.update(table, tuple(rows[0])), bulk.parameters(rows))
        elif changes:
            self.execute(_update(table), [{"_key": id, **values} for id, values in changes.items()])

    def _in_bulk(self, rows: Sized) -> bool:
        return len(rows) > 1 and self.on_postgresql


# Statements are built once, since building one takes longer than running it.


@lru_cache(maxsize=256)
def _insert(
    table: Table, names: tuple[str, ...], amend: Amendment | None, postgres: bool, in_bulk: bool
) -> Insert:
    insert = postgresql.insert(table) if postgres else sqlite.insert(table)
    if in_bulk:
        insert = insert.from_select(names, bulk.given(table, names))
    return amend(insert) if amend else insert


def _with_id(insert: Insert) -> Any:
    return insert.returning(insert.table.c.id)


@cache
def _overwriting(names: tuple[str, ...]) -> Amendment:
    def amend(insert: Insert) -> Insert:
        keys = insert.table.primary_key
        fixed = {key.name for key in keys}
        changes = {name: insert.excluded[name] for name in names if name not in fixed}
        return insert.on_conflict_do_update(index_elements=keys, set_=changes)

    return amend


@cache
def _update(table: Table) -> Update:
    (key,) = table.primary_key.columns
    return table.update().where(key == bindparam("_key"))


class Database:
    def __init__(self, url: str, clock: Clock | None = None) -> None:
        is_sqlite = url.startswith("sqlite")
        self.engine = sqlite_file.engine(url, _PATIENCE_SECONDS) if is_sqlite else _postgresql(url)
        self.clock = clock

    @cached_property
    def file(self) -> Path | None:
        """SQLite's."""
        is_sqlite = self.engine.dialect.name == "sqlite"
        return Path(self.engine.url.database) if is_sqlite and self.engine.url.database else None

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        with self.engine.connect() as connection, self.write_lock(), connection.begin():
            yield Transaction(connection, self.clock)

    def write_lock(self) -> AbstractContextManager[None]:
        return sqlite_file.write_lock(self.file, _PATIENCE_SECONDS) if self.file else nullcontext()

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """One consistent snapshot, which blocks no writer."""
        with self.engine.connect() as connection:
            if connection.dialect.name == "postgresql":
                connection.execution_options(isolation_level="REPEATABLE READ")
            with connection.execution_options(read_only=True).begin():
                yield Transaction(connection, self.clock)

    def now(self) -> datetime:
        with self.read() as tx:
            return tx.now()

    def close(self) -> None:
        self.engine.dispose()


def is_transient(error: Exception) -> bool:
    """Whether the database was busy or away, as opposed to unhappy with some row."""
    if not isinstance(error, DBAPIError):
        return False
    if isinstance(error.orig, sqlite3.Error):
        return getattr(error.orig, "sqlite_errorname", "").startswith(
            ("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_IOERR")
        )
    sqlstate = getattr(error.orig, "sqlstate", None) or ""
    return error.connection_invalidated or sqlstate.startswith(("08", "40", "53", "55P03", "57"))


def _postgresql(url: str) -> Engine:
    engine = create_engine(
        make_url(url).set(drivername="postgresql+psycopg"),
        hide_parameters=True,
        pool_pre_ping=True,
        connect_args={"connect_timeout": 10},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, record: Any) -> None:
        # A pooler such as PgBouncer makes up the process id that it tells a client. Behind one,
        # each transaction may get another session, so nothing may be kept in a session.
        (true_id,) = connection.execute("SELECT pg_backend_pid()").fetchone()
        record.info["pooled"] = true_id != connection.info.backend_pid
        if record.info["pooled"]:
            connection.prepare_threshold = None
        else:
            connection.execute(_BOUND_EVERY_WAIT.format("SESSION"))
        connection.commit()

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        if connection.info.get("pooled"):
            connection.exec_driver_sql(_BOUND_EVERY_WAIT.format("LOCAL"))

    return engine
