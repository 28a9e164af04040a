"""The migrations build what the models describe, from nothing and from schema 0005."""

import gzip
import json
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest
from sqlalchemy import inspect

from teddy import schema
from teddy.conversations.tables import sources
from teddy.memory.tables import lore
from teddy.operations import backups, control
from teddy.operations.validation import validate
from teddy.tables import metadata
from tests.support.lives import STORED, contents

each_release = pytest.mark.parametrize("revision", sorted(f.stem for f in STORED.glob("*.sql")))
only_sqlite = pytest.mark.parametrize("blank", ["blank-sqlite"], indirect=True)


def shape(db):
    """Columns, keys, cascades and indexes with their conditions, as the database reports them."""

    def plain(value):
        if isinstance(value, dict):
            return {key: plain(each) for key, each in value.items()}
        return list(map(plain, value)) if isinstance(value, list) else str(value)

    with db.read() as tx:
        found = inspect(tx.connection)
        kinds = ("columns", "foreign_keys", "unique_constraints", "check_constraints", "indexes")
        described = {
            (table, kind): sorted(plain(getattr(found, f"get_{kind}")(table)), key=str)
            for table in set(found.get_table_names()) - {"alembic_version"}
            for kind in kinds
        }
        return described | {
            table: (found.get_pk_constraint(table), never_reuses_ids(tx, table))
            for table, _ in described
        }


def never_reuses_ids(tx, table):
    query = "SELECT sql LIKE '%AUTOINCREMENT%' FROM sqlite_master WHERE name = ?"
    return tx.on_postgresql or tx.connection.exec_driver_sql(query, (table,)).scalar()


def shape_of_the_models(blank):
    metadata.create_all(blank.db.engine)
    found = shape(blank.db)
    metadata.drop_all(blank.db.engine)
    return found


def read(revision):
    """When the backup was made, and how many rows each table had."""
    header, *lines, _ = map(json.loads, gzip.decompress(backup(revision).read_bytes()).splitlines())
    counts = {}
    for line in lines:
        if isinstance(line, dict):
            table = line["table"]
        else:
            counts[table] = counts.get(table, 0) + 1
    return datetime.fromisoformat(header["made_at"]), counts


def backup(revision):
    return STORED / f"{revision}.jsonl.gz"


def assert_whole_and_alive(world, counts):
    kept = {name: len(rows) for name, rows in contents(world).items()}
    assert {name: count for name, count in counts.items() if kept.get(name, 0) < count} == {}
    assert {row.user_text for row in world.rows(sources)} > {"The radio still hums."}
    assert [row.text for row in world.rows(lore)] == ["Is mending an old radio."]

    world.enable_dreaming()  # The stored channel's receiver is long gone.
    revision = world.scene().revision
    world.sweep()
    assert (world.scene().kind, world.scene().revision) == ("proposal", revision + 1)
    assert "delivered" in {item.category for item in world.items("dreaming")}
    assert validate(world.runtime).findings == []


def test_migrations_build_what_the_models_describe(blank):
    expected = shape_of_the_models(blank)
    schema.migrate(blank.db)
    assert shape(blank.db) == expected


def test_some_schema_is_stored():
    assert list(STORED.glob("*.sql"))


@each_release
@only_sqlite
def test_stored_database_upgrades_whole(blank, revision):
    expected = shape_of_the_models(blank)
    with closing(sqlite3.connect(blank.db.engine.url.database)) as database:
        database.executescript((STORED / f"{revision}.sql").read_text())
    blank.clock.now, counts = read(revision)
    schema.migrate(blank.db)
    assert shape(blank.db) == expected
    assert_whole_and_alive(blank, counts)


@each_release
def test_stored_backup_restores_whole(blank, revision):
    blank.clock.now, counts = read(revision)
    with backup(revision).open("rb") as file:
        backups.restore(blank.runtime, file)
    control.resume(blank.runtime, None)
    del counts["logins"]
    assert_whole_and_alive(blank, counts)
