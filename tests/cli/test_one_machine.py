"""`teddy up` and the command, with nothing configured."""

import json
import re
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest

from teddy.models import encoder_files
from tests.support.servers import eventually

ROOT = Path(__file__).parents[2]


def workers(up):
    return psutil.Process(up.pid).children(recursive=True)


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_up_makes_scenes_restarts_a_dead_worker_and_leaves_none_behind(embedded, tmp_path):
    up = embedded.up("--demo")
    eventually(lambda: "revision 1" in embedded.logs, what="the demo's scene")
    assert embedded.get("/scene", "demo")["scene"]["location"] == "garden"
    eventually(lambda: "basil" in embedded.logs, what="the demo's field book")
    assert re.search(r"I live in Leeds\.  \[superseded by \d+\]", embedded.logs)
    assert re.search(r"driving test is in 12 days\.  \[\d+ \w+ \d{4}\]", embedded.logs)
    assert "already running" in embedded.teddy("up", check=False).stderr

    for worker in (killed := workers(up)):
        worker.kill()
    chat = [
        {"role": "user", "content": "Help me fix my bike."},
        {"role": "assistant", "content": "Sure."},
    ]
    file = tmp_path / "chats.jsonl"
    file.write_text(json.dumps({"messages": chat}))
    added = [json.loads(embedded.teddy("import", file, "--json").stdout) for _ in range(2)]
    assert [report["sources_added"] for report in added] == [1, 0]
    embedded.await_scene()
    assert json.loads(embedded.teddy("scene", "--json").stdout)["kind"] == "proposal"

    restarted = workers(up)
    assert len(restarted) == len(killed) == 2
    up.send_signal(signal.SIGINT)
    assert up.wait() == 0
    assert all(map(gone, restarted))
    assert "Traceback" not in embedded.logs


def test_the_workers_end_when_up_is_killed(embedded):
    up = embedded.up()
    orphans = workers(up)

    up.kill()

    assert orphans
    eventually(lambda: all(map(gone, orphans)), what="the workers to end")


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["scene"], {"scene_lease": "soon"}, "TEDDY_SCENE_LEASE"),
        (["scene"], {"database_url": "sqlite:////no/such/folder/teddy.db"}, "database"),
        (["scene", "--profile", "nobody"], {}, "no profile named 'nobody'"),
        (["import", "missing.jsonl"], {}, "missing.jsonl"),
        (["serve", "coffee"], {}, "'coffee' is not one of"),
        (["cancel", "nothing"], {}, "no run 'nothing'"),
        (["profile", "timezone=Mars/Olympus"], {}, "timezone"),
        (["up"], {"encoder_dir": "/no/such/folder"}, "/no/such/folder"),
    ],
)
def test_a_mistake_gets_one_line_that_names_the_cause(embedded, arguments, settings, cause):
    embedded.configure(**settings)

    done = embedded.teddy(*arguments, check=False)

    (line,) = done.stderr.splitlines()
    assert (done.returncode != 0, done.stdout) == (True, "")
    assert line.startswith("teddy: ")
    assert cause in line


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "teddy_cli", "--help"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr

    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "typer" in imported
    assert not imported & {"celery", "sqlalchemy", "onnxruntime"}


def test_the_wheel_holds_every_file_of_the_packages(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)

    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = set(wheel.namelist())
    assert packed >= {
        file.relative_to(top).as_posix()
        for top in (ROOT / "shared", ROOT / "services")
        for file in top.rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }


def test_up_starts_without_the_encoder_and_takes_it_up_when_it_comes(embedded, tmp_path):
    (folder := tmp_path / "encoder").mkdir()
    embedded.configure(encoder_dir=folder)
    embedded.up()
    embedded.talk()
    eventually(lambda: embedded.post("/recall", {"query": "radio"})["sources"], what="recall")
    assert "recall goes by words" in embedded.logs
    encoder_files.download(folder)
    embedded.post("/runs", {"job": "ambient"})
    embedded.await_scene()
