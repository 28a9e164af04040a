"""Transactions on SQLite and PostgreSQL, and the clock that they are judged by."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    Connection,
    CursorResult,
    Engine,
    Executable,
    Table,
    bindparam,
    create_engine,
    event,
    func,
    make_url,
    select,
    update,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError

Clock = Callable[[], datetime]
Columns = tuple[Any, ...]
Rows = Sequence[Mapping[str, Any]]

_PATIENCE_SECONDS = 20
"""How long a statement waits for a lock, and how long a frozen worker may sit on one."""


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
            moment: datetime = self.execute(select(func.clock_timestamp())).scalar_one()
            return moment.astimezone(UTC)
        return datetime.now(UTC)  # SQLite runs in this process, on this clock.

    def execute(self, statement: Executable, rows: Rows | None = None) -> CursorResult[*Columns]:
        return self.connection.execute(statement, rows)

    def scalars(self, statement: Executable) -> list[Any]:
        return list(self.execute(statement).scalars())

    def insert(self, table: Table) -> postgresql.Insert | sqlite.Insert:
        """An insert that can say what to do on conflict."""
        return postgresql.insert(table) if self.on_postgresql else sqlite.insert(table)

    def insert_all(self, table: Table, rows: Rows) -> None:
        if rows:
            self.execute(table.insert(), rows)

    def upsert_all(self, table: Table, rows: Rows) -> None:
        if rows:
            insert, keys = self.insert(table), table.primary_key.columns
            changes = {name: insert.excluded[name] for name in rows[0] if name not in keys}
            self.execute(insert.on_conflict_do_update(index_elements=keys, set_=changes), rows)

    def update_all(self, table: Table, rows: Mapping[Any, Mapping[str, Any]]) -> None:
        """Gives each row, named by its primary key, its own new values."""
        if rows:
            (key,) = table.primary_key.columns
            statement = update(table).where(key == bindparam("_key"))
            self.execute(statement, [{"_key": id, **values} for id, values in rows.items()])


class Database:
    def __init__(self, url: str, clock: Clock | None = None) -> None:
        self.engine = _sqlite(url) if url.startswith("sqlite") else _postgresql(url)
        self.clock = clock

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        with self.engine.begin() as connection:
            yield Transaction(connection, self.clock)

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
    def bound_every_wait(connection: Any, _: object) -> None:
        connection.execute(f"SET lock_timeout = '{_PATIENCE_SECONDS}s'")
        connection.execute(f"SET idle_in_transaction_session_timeout = '{_PATIENCE_SECONDS}s'")
        connection.commit()

    return engine


def _sqlite(url: str) -> Engine:
    engine = create_engine(
        url,
        hide_parameters=True,
        connect_args={"timeout": _PATIENCE_SECONDS, "isolation_level": None},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for pragma in (
            "journal_mode=WAL",
            "synchronous=FULL",
            "foreign_keys=ON",
            "secure_delete=ON",
        ):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # SQLite has no row locks, so a writer takes its one lock before it reads anything.
        reads_only = connection.get_execution_options().get("read_only")
        connection.exec_driver_sql("BEGIN" if reads_only else "BEGIN IMMEDIATE")

    return engine
