"""The database and the backup that release 93bba07 wrote open whole."""

import gzip
import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from sqlalchemy import MetaData, Table, select

from teddy.contracts.profile import ProfileSettings
from teddy.db import schema
from teddy.db.backup import load
from teddy.operations import backups, control
from teddy.operations.validation import validate
from tests.release.shown import shown

STEM = Path(__file__).with_name("93bba07")
BACKUP = STEM.with_suffix(".jsonl.gz")
THEN = json.loads(STEM.with_suffix(".json").read_text())


def written():
    """The rows of each table, as the backup has them."""
    _, *lines, _ = map(json.loads, gzip.decompress(BACKUP.read_bytes()).splitlines())
    tables = {}
    for line in lines:
        if isinstance(line, dict):
            columns, rows = line["columns"], tables.setdefault(line["table"], [])
        else:
            rows.append(dict(zip(columns, line, strict=True)))
    return tables


def meaning(table, row):
    """A migration may store a value in another form. Each such form is read here."""
    if table == "profiles":
        row = {**row, "settings": ProfileSettings.model_validate_json(row["settings"]).model_dump()}
    if table == "feeds" and "cursor_row" in row:
        row = dict(row)
        cursor = json.dumps([row.pop("cursor_row"), row.pop("cursor_stamp")])
        row |= {"agent": "hermes", "cursor": cursor}
    return {name: _as_written(value) for name, value in row.items()}


def _as_written(value):
    if not isinstance(value, datetime):
        return value
    instant = value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
    return instant.isoformat().replace("+00:00", "Z")


def lost(world):
    """Each written row of which some value is no longer there."""
    with world.db.read() as tx:
        for name, rows in written().items():
            table = Table(name, MetaData(), autoload_with=tx.connection, resolve_fks=False)
            kept = [meaning(name, row) for row in tx.execute(select(table)).mappings()]
            for row in rows:
                if not any(within(meaning(name, row), each) for each in kept):
                    yield name, row


def within(old, new):
    """Whether all of the old value is in the new one, whose objects may have gained keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def assert_shows_the_same(world):
    now = shown(world.runtime, THEN["tokens"])
    assert now["grants"] == THEN["shown"]["grants"]
    for name, parts in THEN["shown"]["profiles"].items():
        for part, then in parts.items():
            assert within(then, now["profiles"][name][part]), (name, part, then)
    assert validate(world.runtime).findings == []


@pytest.fixture
def later(blank):
    blank.clock.now = datetime.fromisoformat(THEN["at"])
    return blank


@pytest.fixture
def upgraded(later):
    with closing(sqlite3.connect(later.db.engine.url.database)) as database:
        database.executescript(STEM.with_suffix(".sql").read_text())
    schema.migrate(later.db)
    return later


only_sqlite = pytest.mark.parametrize("blank", ["blank-sqlite"], indirect=True)


def test_the_data_has_rows_in_every_table_but_those_of_the_status_service():
    assert [name for name, rows in written().items() if not rows] == ["audit", "changes"]


@only_sqlite
def test_the_database_keeps_every_value_and_shows_the_same(upgraded):
    assert list(lost(upgraded)) == []
    assert_shows_the_same(upgraded)


@only_sqlite
def test_a_changed_value_is_noticed(upgraded):
    with upgraded.db.write() as tx:
        tx.connection.exec_driver_sql("UPDATE sources SET user_text = '' WHERE id = 1")
    assert [(name, row["id"]) for name, row in lost(upgraded)] == [("sources", 1)]


@only_sqlite
def test_the_open_claim_is_settled_and_the_handoff_goes_to_no_other_channel(upgraded):
    upgraded.enable_dreaming()  # The stored channel's receiver is long gone.
    revision = upgraded.scene().revision
    upgraded.sweep()
    assert (upgraded.scene().kind, upgraded.scene().revision) == ("proposal", revision + 1)
    assert upgraded.receiver.letters == []
    assert validate(upgraded.runtime).findings == []


def test_the_backup_loads_every_value(later):
    schema.migrate(later.db)
    with BACKUP.open("rb") as file, later.db.write() as tx:
        load.load(tx, file)
    assert list(lost(later)) == []


def test_the_restored_backup_shows_the_same(later):
    with BACKUP.open("rb") as file:
        backups.restore(later.runtime, file)
    control.resume(later.runtime, None)
    assert_shows_the_same(later)
