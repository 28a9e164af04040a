import fcntl
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from teddy.db import sqlite_file
from teddy.db.database import Database, is_transient
from teddy.db.scrub import scrub
from teddy.errors import TeddyError

KILLED_WHILE_WRITING = """
import os, pathlib, sys
from teddy import home
with home.private_draft(pathlib.Path(sys.argv[1])) as file:
    file.write(b"private")
    file.flush()
    os.kill(os.getpid(), 9)
"""


def is_held(db):
    with Path(f"{db.file}-lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def test_every_commit_and_checkpoint_runs_under_the_write_lock(sqlite_url):
    db, held = Database(sqlite_url), {}

    @event.listens_for(db.engine, "connect")
    def watch(connection, _):
        connection.set_trace_callback(lambda statement: held.update({statement: is_held(db)}))

    with db.write() as tx:
        tx.connection.exec_driver_sql("UPDATE profiles SET settings = '{}'")
    scrub(db)
    steps = ("BEGIN IMMEDIATE", "COMMIT", "PRAGMA wal_checkpoint(TRUNCATE)")
    assert ([held[step] for step in steps], is_held(db)) == ([True] * 3, False)


def test_a_writer_that_waits_in_vain_is_told_that_the_database_is_busy(tmp_path):
    with (
        sqlite_file.write_lock(tmp_path / "teddy.db", 1),
        pytest.raises(OperationalError) as refused,
        sqlite_file.write_lock(tmp_path / "teddy.db", 0.01),
    ):
        pass
    assert is_transient(refused.value)


def test_a_sqlite_that_is_too_old_is_named(sqlite_url, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(TeddyError, match=r"needs 3\.35 or newer"):
        Database(sqlite_url)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has files without a name")
def test_a_killed_backup_leaves_no_file(tmp_path):
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, tmp_path / "backup.gz"])
    assert (killed.returncode, list(tmp_path.iterdir())) == (-9, [])
