"""Brokers, poolers and Pythons as hosts have them."""

import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
import redis
from sqlalchemy import text

from teddy.db.database import Database
from teddy.queues import Service
from teddy.queues.broker import Broker, folder
from teddy.settings import Settings
from teddy_cli.doctor import installation
from tests.support.needs import need
from tests.support.servers import eventually, free_port, program
from tests.support.tls_proxy import self_signed

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("postgresql_url", ["direct", "pooled"], indirect=True)
def test_every_transaction_has_its_time_limits_and_may_repeat_a_statement(postgresql_url):
    with closing(Database(postgresql_url)) as one, closing(Database(postgresql_url)) as other:
        for _ in range(8):
            for first, second in ((one.write, other.read), (other.write, one.read)):
                with first() as a, second() as b:
                    assert [tx.scalars(text("SHOW lock_timeout")) for tx in (a, b)] == [["20s"]] * 2


def test_a_certificate_that_proves_nothing_is_refused_unless_the_url_says_otherwise(tmp_path):
    (key, certificate), port = self_signed(tmp_path), free_port()
    tls = f"--port 0 --bind 127.0.0.1 --tls-port {port} --tls-auth-clients no"
    command = [
        need(program("redis-server"), "Redis"),
        *tls.split(),
        "--tls-key-file",
        key,
        "--tls-cert-file",
        certificate,
    ]

    def result(host, query=""):
        return installation.broker(Settings(broker_url=f"rediss://{host}:{port}/0{query}")).result

    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as server:
        try:
            trusting = redis.Redis("127.0.0.1", port, ssl=True, ssl_cert_reqs="none")
            eventually(trusting.ping, tolerating=redis.ConnectionError)
            assert result("127.0.0.1") == "failed"
            assert result("127.0.0.1", f"?ssl_ca_certs={certificate}") == "failed"  # Another name.
            assert result("localhost", f"?ssl_ca_certs={certificate}") == "ok"
            assert result("127.0.0.1", "?ssl_cert_reqs=none") == "ok"
        finally:
            server.terminate()


@pytest.mark.parametrize("damage", [b"\xff\xfe\x00", b"", b"[]", b'{"body": 1}'])
def test_a_damaged_nudge_in_the_folder_is_discarded(tmp_path, damage):
    settings, queue = Settings(home=tmp_path), Service.STATUS.queue
    broker = Broker(settings)
    broker.nudge(Service.STATUS, ["1"])
    (folder(settings) / f"0_damaged.{queue}.msg").write_bytes(damage)

    with broker.app.connection() as connection:
        assert connection.default_channel.basic_get(queue, no_ack=True).payload[0] == [["1"]]
    assert not [*folder(settings).glob("*.msg")]


@pytest.mark.parametrize(
    ("has_a_wheel", "said"),
    [("python3.12", "teddy from python3.12"), ("none", "Teddy needs Python 3.11 to 3.14")],
)
def test_run_picks_a_python_that_works_or_says_what_is_needed(tmp_path, has_a_wheel, said):
    for name in ("scripts", "requirements"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (programs := tmp_path / "bin").mkdir()
    for name in ("python3", "python3.14", "python3.13", "python3.12", "python3.11"):
        (programs / name).write_text(f"""#!/bin/sh
            case "$2" in
              venv) mkdir -p "$4/bin"; cp "$0" "$4/bin/python"
                    printf '#!/bin/sh\\necho teddy from {name}' >"$4/bin/teddy"
                    chmod +x "$4/bin/teddy" ;;
              pip) [ {name} = {has_a_wheel} ] ;;
            esac""")
        (programs / name).chmod(0o755)

    path = {"PATH": f"{programs}:/usr/bin:/bin"}
    done = subprocess.run([tmp_path / "scripts/run"], env=path, capture_output=True, text=True)
    assert said in done.stdout + done.stderr
