"""`teddy connect openclaw` on a home that a test has made."""

import json
import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from typer.testing import CliRunner

from teddy.operations import access, erasing, feeds, field_book, profiles
from teddy_cli import options
from teddy_cli.main import app
from tests.support.openclaw_store import CHAT, OpenClawStore
from tests.support.servers import free_port

CONFIG = "// Mine.\n{agents: {defaults: {userTimezone: 'Europe/Oslo',},}}"
USER = """\
# USER.md

_Learn about the person you're helping._

- **Name:** Ada
- **Pronouns:** _(optional)_
- Lives in Bergen.
- The wifi password is plum-otter-9.
<!-- observed: 2020-01-01 | status: superseded -->

- Lives in Oslo.
"""
MEMORY = "The server runs Debian.\n§\nUser keeps bees."


@pytest.fixture
def home(tmp_path, sqlite_template, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("TEDDY_", "OPENCLAW_"))]:
        monkeypatch.delenv(name)
    (tmp_path / "teddy").mkdir()
    shutil.copy(sqlite_template, tmp_path / "teddy/teddy.db")
    monkeypatch.setenv("TEDDY_HOME", str(tmp_path / "teddy"))
    monkeypatch.setenv("TEDDY_PORT", str(free_port()))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(home := tmp_path / "openclaw"))
    # Too old to be imported, so that no service has to start.
    with OpenClawStore(home, datetime.now(UTC) - timedelta(days=60)) as store:
        store.talk("Hello.")
    (home / "openclaw.json").write_text(CONFIG)
    (home / "workspace").mkdir()
    (home / "workspace/USER.md").write_text(USER, encoding="utf-8-sig", newline="\r\n")
    (home / "workspace/MEMORY.md").write_text(MEMORY)
    return home


@pytest.fixture
def connect(home, program):
    def run(*flags):
        usual = ["--yes", "--no-test", "--chat", CHAT, "--command", str(program.path)]
        return (
            CliRunner()
            .invoke(app, ["connect", "openclaw", *usual, *flags], catch_exceptions=False)
            .output
        )

    return run


def book():
    return {each.text: each for each in field_book.entries(options.connect(), "default").items}


def test_a_dry_run_tells_every_change_and_makes_none(connect, program, home):
    said = connect("--dry-run")

    for words in ("Europe/Oslo", "install the plugin", "2 notes from", "session.dmScope"):
        assert words in said
    assert (program.calls, book(), (home / "teddy").exists()) == ([], {}, False)


def test_connecting_twice_changes_things_once_and_undoing_takes_all_back(connect, program, home):
    connect()
    runtime, saved = options.connect(), home / "teddy/main.json"
    token = json.loads(saved.read_text())["token"]
    assert saved.stat().st_mode & 0o777 == 0o600
    assert access.grant_of_token(runtime, token).profile == "default"
    assert profiles.show(runtime, "default").dreaming["channel"]["kind"] == "openclaw"
    assert "There is nothing to change." in connect()
    assert len(program.calls) == 2

    assert "Disconnected." in connect("--undo")

    assert access.grant_of_token(runtime, token) is None
    assert feeds.followed(runtime, "default") == {}
    assert not saved.exists()
    assert not (home / "extensions/teddy").exists()


def test_the_agents_notes_on_the_owner_are_taken_and_a_deleted_one_stays_away(connect):
    connect("--no-notes")
    assert book() == {}

    connect()
    assert book().keys() == {"Name: Ada", "Lives in Bergen.", "User keeps bees."}
    erasing.entry(options.connect(), "default", book()["User keeps bees."].id)

    assert "There is nothing to change." in connect()
