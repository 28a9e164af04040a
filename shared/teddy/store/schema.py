"""Bringing a database to the schema that this release uses."""

from functools import cache
from pathlib import Path

from sqlalchemy import func, inspect, select, text

from teddy.errors import TeddyError
from teddy.store import profiles
from teddy.store.database import Database, Transaction

MIGRATIONS = Path(__file__).parent / "migrations"
_MIGRATION_LOCK = int.from_bytes(b"teddy")


class UnusableSchema(TeddyError):
    """The database is older or newer than this release."""


@cache
def known_revisions() -> list[str]:
    """Oldest first. Read from the file names, so that no service has to import Alembic."""
    return sorted(file.name[:4] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def revision(tx: Transaction) -> str | None:
    if not inspect(tx.connection).has_table("alembic_version"):
        return None
    return tx.execute(text("SELECT version_num FROM alembic_version")).scalar()


def check(db: Database) -> None:
    with db.read() as tx:
        found = _usable(revision(tx))
    if found != known_revisions()[-1]:
        state = f"is at schema {found}" if found else "is empty"
        raise UnusableSchema(f"the database {state}; run `teddy migrate`")


def migrate(db: Database) -> bool:
    """Says whether anything was to do. Two at once are safe: the second waits for the first."""
    with db.write() as tx:
        if tx.on_postgresql:
            tx.execute(text("SET LOCAL lock_timeout = 0"))
            tx.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        behind = _usable(revision(tx)) != known_revisions()[-1]
        if behind:
            upgrade(tx, "head")
            profiles.create_default(tx)
    return behind


def upgrade(tx: Transaction, target: str) -> None:
    from alembic import command, config

    setup = config.Config(attributes={"connection": tx.connection})
    setup.set_main_option("script_location", "teddy.store:migrations")
    command.upgrade(setup, target)


def _usable(found: str | None) -> str | None:
    if found is not None and found not in known_revisions():
        raise UnusableSchema("the database has the schema of a newer Teddy; upgrade Teddy")
    return found
