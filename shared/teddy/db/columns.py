"""The column types and conventions that all tables share."""

from datetime import UTC, datetime
from enum import Enum, auto
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    text,
)

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pk",
        "fk": "%(table_name)s_%(column_0_name)s_fk",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ix": "%(table_name)s_%(column_0_N_name)s_index",
    }
)

Serial = BigInteger().with_variant(Integer(), "sqlite")


class Holds(Enum):
    """What a table holds, which decides what retention and `forget` do with its rows."""

    NO_PROFILE = auto()
    """Nothing of any one profile's. Both leave it."""
    SETTINGS = auto()
    """What a profile needs in order to go on. Both leave it."""
    KNOWLEDGE = auto()
    """What outlives the text that it came from. `forget` deletes it."""
    TEXT = auto()
    """Retention deletes it after its term, if it has one, and `forget` deletes it."""
    DERIVED = auto()
    """Retention deletes it with its run, and `forget` deletes it."""
    HISTORY = auto()
    """Retention deletes it with its run. `forget` leaves it, once its job has erased any text."""

    @property
    def forgotten(self) -> bool:
        return self in (Holds.KNOWLEDGE, Holds.TEXT, Holds.DERIVED)


def holds(table: Table) -> Holds:
    """Each table says so in its `info`."""
    if not isinstance(said := table.info.get("holds"), Holds):
        raise LookupError(f'the table {table.name} needs info={{"holds": Holds...}}')
    return said


class Instant(TypeDecorator[datetime]):
    """A moment in UTC. SQLite would otherwise drop the offset and keep the wall time."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


def required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def owner(**options: Any) -> Column[int]:
    """The profile that a row belongs to, and goes with."""
    profile = ForeignKey("profiles.id", ondelete="CASCADE")
    return Column("profile_id", BigInteger, profile, nullable=False, **options)


def of_execution() -> Column[str]:
    return Column("run_id", Text, ForeignKey("executions.id", ondelete="CASCADE"), primary_key=True)


def index_where(name: str, condition: str, *columns: str, unique: bool = False) -> Index:
    """Covers the few rows that need attention, so that idle profiles cost a sweep nothing."""
    where = text(condition)
    return Index(name, *columns, unique=unique, postgresql_where=where, sqlite_where=where)
