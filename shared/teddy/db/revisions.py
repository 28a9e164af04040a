"""Compares the database's schema revision with those that this release knows."""

from functools import cache
from pathlib import Path

from sqlalchemy import inspect, text

from teddy.db.database import Transaction
from teddy.errors import TeddyError

MIGRATIONS = Path(__file__).parent / "migrations"
_REVISION = text("SELECT version_num FROM alembic_version")


class UnusableSchema(TeddyError):
    """The database is older or newer than this release."""


class NewerSchema(UnusableSchema):
    """No migration helps: this release is too old."""


@cache
def known() -> list[str]:
    """Oldest first. Read from the file names, so that no service has to import Alembic."""
    return sorted(file.name[:4] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def stored(tx: Transaction) -> str | None:
    if not inspect(tx.connection).has_table("alembic_version"):
        return None
    return tx.execute(_REVISION).scalar()


def refuse_newer(tx: Transaction) -> None:
    """For a transaction that must not miss a table which a newer release has added."""
    is_outdated(tx.execute(_REVISION).scalar())


def is_outdated(found: str | None) -> bool:
    if found and found not in known():
        raise NewerSchema(f"the database has the schema of a newer Teddy ({found}); upgrade Teddy")
    return found != known()[-1]
