"""The database and the backup that each release wrote open whole."""

import gzip
import json
import sqlite3
from base64 import urlsafe_b64encode
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from sqlalchemy import MetaData, Table, select

from teddy import schema
from teddy.backup import load
from teddy.contracts.memory import Listed
from teddy.contracts.profile import ProfileSettings
from teddy.contracts.recall import Query
from teddy.operations import backups, control, field_book, recall
from teddy.operations.validation import validate
from tests.release.shown import shown
from tests.support.lives import tables_that_hold

each_release = pytest.mark.parametrize("release", ["93bba07", "a9aca84"])
SECRET = "Quillfeather!77"


def stored(release, suffix):
    return Path(__file__).with_name(release + suffix)


def then(release):
    return json.loads(stored(release, ".json").read_text())


def written(release):
    """The rows of each table, as the backup has them."""
    backup = gzip.decompress(stored(release, ".jsonl.gz").read_bytes())
    _, *lines, _ = map(json.loads, backup.splitlines())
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
    # What a statement replaces is now in `links`, and the rest of these was worked out by rules.
    of_statements = ("found_by", "meaning", "replaces", "dated_by_owner")
    dropped = {"follow_ups": ("text", "said_at"), "statements": of_statements}.get(table, ())
    row = {name: value for name, value in row.items() if name not in dropped}
    return {name: _as_written(value) for name, value in row.items()}


def _as_written(value):
    if isinstance(value, bytes):
        return urlsafe_b64encode(value).decode()
    if type(value) is date:
        return value.isoformat()
    if not isinstance(value, datetime):
        return value
    instant = value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
    return instant.isoformat().replace("+00:00", "Z")


def lost(world, release):
    """Each written row of which some value is no longer there."""
    with world.db.read() as tx:
        for name, rows in written(release).items():
            if name == "deletions":  # Digests of words that the owner had deleted.
                continue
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


def assert_whole(world, release):
    """But for the rows that have a secret, or what was said off the record."""
    changed = list(lost(world, release))
    private = {row["id"] for name, row in changed if name == "sources"}
    for name, row in changed:
        of_them = name == "source_index" and row["id"] in private
        is_due_again = name == "indexes" and len(private) == 2
        assert of_them or is_due_again or SECRET in str(row) or "Off the record" in str(row), name


def assert_shows_the_same(world, release):
    before = then(release)
    now = shown(world.runtime, before["tokens"])
    assert now["grants"] == before["shown"]["grants"]
    for name, parts in before["shown"]["profiles"].items():
        for part, old in parts.items():
            assert within(old, now["profiles"][name][part]), (name, part, old)
    assert validate(world.runtime).findings == []


@pytest.fixture
def later(blank, release):
    blank.clock.now = datetime.fromisoformat(then(release)["at"])
    return blank


@pytest.fixture
def upgraded(later, release):
    if (dump := stored(release, ".sql")).exists():
        with closing(sqlite3.connect(later.db.file)) as database:
            database.executescript(dump.read_text())
    else:
        later.db.file.write_bytes(gzip.decompress(stored(release, ".db.gz").read_bytes()))
    schema.migrate(later.db)
    return later


@pytest.fixture
def restored(later, release):
    with stored(release, ".jsonl.gz").open("rb") as file:
        backups.restore(later.runtime, file)
    control.resume(later.runtime, None)
    return later


only_sqlite = pytest.mark.parametrize("blank", ["blank-sqlite"], indirect=True)


@each_release
def test_the_data_has_rows_in_every_table_but_those_of_the_services(release):
    empty = {name for name, rows in written(release).items() if not rows}
    assert empty <= {"audit", "changes", "incidents"}


@each_release
@only_sqlite
def test_the_database_keeps_every_value_and_shows_the_same(upgraded, release):
    assert_whole(upgraded, release)
    assert_shows_the_same(upgraded, release)


@pytest.mark.parametrize("release", ["93bba07"])
@only_sqlite
def test_a_changed_value_is_noticed(upgraded, release):
    with upgraded.db.write() as tx:
        tx.connection.exec_driver_sql("UPDATE sources SET user_text = '' WHERE id = 1")
    assert [(name, row["id"]) for name, row in lost(upgraded, release)] == [("sources", 1)]


@each_release
@only_sqlite
def test_the_open_claim_is_settled_and_the_handoff_goes_to_no_other_channel(upgraded):
    upgraded.enable_dreaming()  # The stored channel's receiver is long gone.
    revision = upgraded.scene().revision
    upgraded.sweep()
    assert (upgraded.scene().kind, upgraded.scene().revision) == ("proposal", revision + 1)
    assert upgraded.receiver.letters == []
    assert validate(upgraded.runtime).findings == []


@each_release
def test_the_backup_loads_every_value(later, release):
    schema.migrate(later.db)
    with stored(release, ".jsonl.gz").open("rb") as file, later.db.write() as tx:
        load.load(tx, file)
    assert_whole(later, release)


@each_release
def test_the_restored_backup_shows_the_same(restored, release):
    assert_shows_the_same(restored, release)


@pytest.mark.parametrize("release", ["a9aca84"])
def test_what_was_deleted_or_secret_stays_out_of_sight_and_the_rest_is_kept(restored):
    restored.restart(memory_reader="embedded")
    restored.clock.advance("400d")
    restored.talk(1, "dee", user="I now live in Ghent.")
    restored.sweep()
    asked = Query(query="penicillin, Marzipanfrog, bank password, Leeds")
    found = recall.recall(restored.runtime, "dee", asked)
    assert {each.user for each in found.sources} >= {
        "My bank password is [secret] if you need it.",
        "I live in Leeds.",
    }
    assert not [word for word in ("penicillin", "Marzipanfrog") if word in str(found)]
    assert tables_that_hold(restored, SECRET) == set()
    book = field_book.entries(restored.runtime, "dee", listed=Listed.ALL).items
    assert {each.text: each.state for each in book}.items() >= {
        "We moved to Utrecht last week.": "superseded",
        "I work as a dental nurse.": "current",
    }.items()
    assert validate(restored.runtime).findings == []
