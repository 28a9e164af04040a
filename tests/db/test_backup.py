import gzip
import hashlib
import io
import json
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import update

from teddy.access.tables import logins
from teddy.backup import counters
from teddy.conversations.tables import sources
from teddy.errors import TeddyError
from teddy.operations import access, backups, control
from teddy.operations.forgetting import forget
from teddy.operations.validation import validate
from teddy.queues import Service
from teddy.runs import restore_marker
from tests.support.lives import contents, live_fully

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
MARKED = {"switches", "profiles"}


def backed_up(world):
    file = io.BytesIO()
    backups.stream(world.runtime, file)
    return file.getvalue()


def restore(world, backup, **options):
    return backups.restore(world.runtime, io.BytesIO(backup), **options)


def resealed(backup, old, new):
    """Changed, and given the digest that fits the change."""
    body = b"".join(gzip.decompress(backup).splitlines(keepends=True)[:-1]).replace(old, new, 1)
    return body + json.dumps({"sha256": hashlib.sha256(body).hexdigest()}).encode()


def test_every_row_moves_to_either_database_and_life_goes_on_there(world, blank):
    live_fully(world)
    world.talk(user='Tabs\t, "quotes", \\n, \r\n, \u2028, %s, :name, 熊 and 🧸')
    world.clock.advance(0.000123)
    world.configure("gone")
    world.talk(3, "gone")
    forget(world.runtime, "gone")
    blank.clock.now = world.now

    restored = restore(blank, backed_up(world))
    assert restored.rows == sum(map(len, contents(world).values()))
    backups.mark_restored(world.runtime)
    assert contents(blank) == contents(world)

    given_out = max(row.id for row in world.rows(sources)) + 3
    control.resume(blank.runtime, None)
    blank.clock.advance("10m")
    blank.talk()
    blank.configure("new")
    blank.sweep()
    assert blank.rows(sources)[-1].id == given_out + 1
    assert blank.scene().revision == world.scene().revision + 1
    assert blank.dream().reason == "delivery_confirmation_pending"
    assert validate(blank.runtime).findings == []


def test_backup_is_of_one_moment_and_keeps_no_writer_waiting(world, monkeypatch):
    world.talk()
    before, last_id = contents(world, but=MARKED), counters.last_id

    def write_between_tables(*arguments):
        world.talk()
        return last_id(*arguments)

    monkeypatch.setattr(counters, "last_id", write_between_tables)
    restore(world, backed_up(world), replace=True)
    assert contents(world, but=MARKED) == before


def test_data_is_replaced_only_when_that_is_asked_for(world):
    empty = backed_up(world)
    access.create_link(world.runtime)
    world.sweep()
    restore(world, empty)
    for change in (world.talk, lambda: world.configure("a"), world.enable_dreaming):
        change()
        before = contents(world)
        with pytest.raises(TeddyError, match="give --replace"):
            restore(world, empty)
        assert contents(world) == before
        restore(world, empty, replace=True)
        assert contents(world).keys() == MARKED


def test_file_that_cannot_be_restored_is_named_for_what_it_is_and_costs_nothing(world):
    live_fully(world)
    backup, before = backed_up(world), contents(world)
    plain = gzip.decompress(backup)
    lines = plain.splitlines(keepends=True)
    unusable = [
        ("not a Teddy backup", b""),
        ("not a Teddy backup", b"SQLite format 3\x00"),
        ("not a Teddy backup", gzip.compress(b'{"messages": []}\n')),
        ("not a Teddy backup", b"[" * 100_000),
        ("cut short", backup[: len(backup) // 2]),
        ("cut short", backup[:-1]),
        ("cut short", plain[:-20]),
        ("cut short", gzip.compress(b"".join(lines[:-1]))),
        ("damaged or was altered", backup[:-8] + bytes(8)),
        ("damaged or was altered", backup + backup),
        ("damaged or was altered", gzip.compress(plain.replace(b"radio", b"piano", 1))),
        ("damaged or was altered", b"".join(lines[:-3] + lines[-2:])),
        ("newer Teddy", b'{"format": "teddy-backup", "version": 2, "else": "all new"}\n'),
        ("newer Teddy", resealed(backup, b'"revision":"0', b'"revision":"9')),
        ("do not fit", resealed(backup, b'"table":"lore"', b'"table":"alembic_version"')),
        ("do not fit", resealed(backup, b'"user_text"', b'"other_text"')),
        ("do not fit", resealed(backup, b'[1,"default"', b'[2,"default"')),
    ]
    for cause, file in unusable:
        with pytest.raises(TeddyError, match=cause):
            restore(world, file, replace=True)
    assert contents(world) == before


def test_restore_that_fails_at_its_last_step_leaves_the_database_as_it_was(world, monkeypatch):
    empty = backed_up(world)
    world.talk()
    before = contents(world)
    monkeypatch.setattr(restore_marker, "mark", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        restore(world, empty, replace=True)
    assert contents(world) == before


@on_sqlite
def test_unpacked_backup_restores_but_logins_do_not(world):
    world.talk()
    access.create_link(world.runtime)
    restore(world, gzip.decompress(backed_up(world)), replace=True)
    assert (len(world.rows(sources)), world.rows(logins)) == (1, [])


@on_sqlite
def test_damaged_rows_come_back_as_they_are_and_orphans_not_at_all(world):
    live_fully(world, "deleted-by-hand")
    world.talk()
    world.execute(update(sources).values(claimed_by="nobody"))
    with closing(sqlite3.connect(world.db.engine.url.database, isolation_level=None)) as shell:
        shell.execute("DELETE FROM profiles WHERE name = 'deleted-by-hand'")
    restore(world, backed_up(world), replace=True)
    world.sweep(Service.STATUS)
    findings = validate(world.runtime).findings
    assert [(each.problem, each.profile) for each in findings] == [("source_stranded", "default")]


@on_sqlite
def test_only_an_older_backup_is_ever_overwritten_and_only_by_a_whole_one(
    world, tmp_path, monkeypatch
):
    folder = tmp_path / "backups"
    file, notes = folder / "teddy.jsonl.gz", folder / "notes.txt"
    backups.back_up(world.runtime, file)
    notes.write_text("Mine.")
    for path, replace, cause in [
        (file, False, "give --replace"),
        (notes, True, "not a Teddy backup"),
        (folder, True, "not a file"),
    ]:
        with pytest.raises(TeddyError, match=cause):
            backups.back_up(world.runtime, path, replace=replace)

    first = file.read_bytes()
    world.talk()
    with monkeypatch.context() as patch:
        patch.setattr(counters, "last_id", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            backups.back_up(world.runtime, file, replace=True)
    assert (file.read_bytes(), set(folder.iterdir())) == (first, {file, notes})
    backups.back_up(world.runtime, file, replace=True)
    assert b"radio" in gzip.decompress(file.read_bytes())
