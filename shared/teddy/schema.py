"""Migrates a database to this release's schema, and refuses one that has another."""

from sqlalchemy import func, inspect, select, text

from teddy.db import revisions
from teddy.db.database import Database, Transaction
from teddy.db.revisions import UnusableSchema
from teddy.profiles import profiles
from teddy.runs import jobs
from teddy.tables import metadata

_MIGRATION_LOCK = int.from_bytes(b"teddy")


def check(db: Database) -> None:
    """Every process starts with this, or with `migrate`."""
    with db.read() as tx:
        if _behind(tx):
            state = f"is at schema {found}" if (found := revisions.stored(tx)) else "is empty"
            raise UnusableSchema(f"the database {state}; run `teddy migrate`")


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


def _behind(tx: Transaction) -> bool:
    has_table, added = inspect(tx.connection).has_table, jobs.added_tables()
    return revisions.is_outdated(revisions.stored(tx)) or not all(
        has_table(each.name) for each in added
    )
