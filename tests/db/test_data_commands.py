"""The data commands and the home, as one person on one machine meets them."""

import json
import os
import re
import stat
import subprocess
from datetime import UTC, datetime

import pytest

from tests.support.cluster import BIN
from tests.support.servers import eventually
from tests.support.world import exchanges


@pytest.fixture
def careless_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def open_to_others(folder):
    """A closed folder hides all that is in it."""
    return {path.name for path in folder.iterdir() if path.stat().st_mode & 0o077}


@pytest.mark.usefixtures("careless_umask")
def test_files_are_private_even_in_a_home_that_is_not(embedded, model):
    home = embedded.home
    home.mkdir()
    (home / "teddy.db").touch()
    embedded.configure(model_url=model.url, admin_token="")
    embedded.start("teddy", "up")
    expected = {"teddy.db", "teddy.db-wal", "teddy.db-shm", "queues", "admin-token"}
    eventually(lambda: expected <= {path.name for path in home.iterdir()}, 180, "the files")
    embedded.teddy("backup", home / "backup.jsonl.gz")
    embedded.configure(database_url=f"sqlite:///{home}/named.db")
    embedded.teddy("restore", home / "backup.jsonl.gz")
    assert (home / "named.db").exists()
    assert open_to_others(home) == set()


def test_owner_pipes_a_backup_loses_the_database_restores_and_forgets(embedded, tmp_path):
    def refusal(*arguments):
        done = embedded.teddy(*arguments, check=False)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
        return done.stderr

    def piped(*arguments, **options):
        command = [BIN / "teddy", *arguments, "-"]
        return subprocess.check_output(command, env=embedded.environment, timeout=300, **options)

    turns = [{"role": "user", "content": "It hums."}, {"role": "assistant", "content": "Good."}]
    (tmp_path / "chat.jsonl").write_text(json.dumps({"messages": turns}))
    embedded.teddy("import", tmp_path / "chat.jsonl")
    assert stat.S_IMODE(embedded.home.stat().st_mode) == 0o700
    backup = piped("backup")
    (tmp_path / "whole").write_bytes(backup)
    (tmp_path / "half").write_bytes(backup[: len(backup) // 2])
    assert refusal("restore", tmp_path / "half", "--check") == "teddy: the backup is cut short\n"

    for file in embedded.home.glob("teddy.db*"):
        file.unlink()
    (embedded.home / "teddy.db").write_bytes(b"What a failing disk left. " * 200)
    assert "teddy.db* away" in refusal("restore", tmp_path / "whole")
    (embedded.home / "teddy.db").unlink()
    assert b"`teddy resume --all`" in piped("restore", input=backup)
    assert json.loads(embedded.teddy("forget", "--yes", "--json").stdout)["sources"] == 1
    assert embedded.teddy("validate").stdout == "All is in order.\n"


def test_the_owner_dismisses_erases_and_exports_by_command(embedded, tmp_path):
    said = ["I am allergic to penicillin.", "I live in Ghent.", "Do bees sleep?"]
    posted = [m for text in said for m in exchanges(1, datetime.now(UTC), user=text)]
    (file := tmp_path / "messages.jsonl").write_text("\n".join(map(json.dumps, posted)))
    embedded.teddy("import", file)
    book = json.loads(embedded.teddy("lore", "--json").stdout)["items"]
    ids = {entry["text"]: entry["id"] for entry in book}

    assert "[dismissed]" in embedded.teddy("lore", "--dismiss", ids[said[1]]).stdout
    assert "the exchange of " in embedded.teddy("lore", "--delete", ids[said[0]]).stderr
    assert embedded.teddy("exchange", 3, "--delete").stdout == "Erased 1 exchange.\n"
    for keep, refusal in [("90", "give a unit"), ("2h", "erases 1 of the 1 stored")]:
        refused = embedded.teddy(
            "profile", f"memory.keep_conversations={keep}", check=False, input=""
        )
        assert (refused.returncode, refusal in refused.stderr) == (1, True)
    assert "Exported 1 exchange" in embedded.teddy("export", tmp_path / "export.zip").stdout
    assert re.search(r"SQLite 3\.\d+\.\d+", embedded.teddy("doctor", check=False).stdout)
