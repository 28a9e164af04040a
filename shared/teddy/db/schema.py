"""Bringing a database to the schema that this release uses.

A revision named `0007_from_0005` also serves the releases that end at 0005 and 0006, which is what
lets them run on through a rolling update. One named plain `0007` serves no earlier release.
"""

from functools import cache
from pathlib import Path

from sqlalchemy import func, inspect, select, text

from teddy.db.columns import metadata
from teddy.db.database import Database, Transaction
from teddy.errors import TeddyError
from teddy.profiles import profiles
from teddy.runs import jobs

MIGRATIONS = Path(__file__).parent / "migrations"
_MIGRATION_LOCK = int.from_bytes(b"teddy")
_SERVES_FROM = "_from_"
_REVISION = text("SELECT version_num FROM alembic_version")


class UnusableSchema(TeddyError):
    """The database is older or newer than this release."""


class NewerSchema(UnusableSchema):
    """No migration helps: this release is too old."""


@cache
def known_revisions() -> list[str]:
    """Oldest first. Read from the file names, so that no service has to import Alembic."""
    return sorted(file.name[:4] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def revision(tx: Transaction) -> str | None:
    return _stored(tx).partition(_SERVES_FROM)[0] or None


def check(db: Database) -> None:
    with db.read() as tx:
        if _behind(tx):
            state = f"is at schema {found}" if (found := revision(tx)) else "is empty"
            raise UnusableSchema(f"the database {state}; run `teddy migrate`")


def refuse_newer(tx: Transaction) -> None:
    """For a worker, in the transaction that takes work or sets it aside."""
    _outdated(tx.execute(_REVISION).scalar() or "")


def check_exact(tx: Transaction) -> str:
    """For work that must know every table. It follows `check`, so the schema is not older."""
    if revision(tx) != (own := known_revisions()[-1]):
        raise UnusableSchema("the database has the schema of a newer Teddy; do this with that one")
    return own


def migrate(db: Database) -> bool:
    """Says whether anything was to do. Two at once are safe: the second waits for the first."""
    with db.write() as tx:
        if tx.on_postgresql:
            _await_other_migrations(tx)
        behind = _behind(tx)
        if behind:
            upgrade(tx, "head")
            profiles.create_default(tx)
    return behind


def upgrade(tx: Transaction, target: str) -> None:
    from alembic import command, config

    setup = config.Config(attributes={"connection": tx.connection})
    setup.set_main_option("script_location", "teddy.db:migrations")
    command.upgrade(setup, target)
    metadata.create_all(tx.connection, jobs.added_tables())


def _await_other_migrations(tx: Transaction) -> None:
    patience = tx.execute(select(func.current_setting("lock_timeout"))).scalar_one()
    tx.execute(text("SET LOCAL lock_timeout = 0"))
    tx.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    # Every query of a table waits behind a migration that waits for it, so that wait is bounded.
    tx.execute(select(func.set_config("lock_timeout", patience, True)))


def _stored(tx: Transaction) -> str:
    if not inspect(tx.connection).has_table("alembic_version"):
        return ""
    return tx.execute(_REVISION).scalar() or ""


def _behind(tx: Transaction) -> bool:
    has_table = inspect(tx.connection).has_table
    return _outdated(_stored(tx)) or not all(has_table(each.name) for each in jobs.added_tables())


def _outdated(stored: str) -> bool:
    found, _, oldest_served = stored.partition(_SERVES_FROM)
    if not found or found in known_revisions():
        return found != known_revisions()[-1]
    if oldest_served in known_revisions():
        return False
    raise NewerSchema(f"the database has the schema of a newer Teddy ({found}); upgrade Teddy")
