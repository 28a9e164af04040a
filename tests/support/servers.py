"""Throwaway PostgreSQL and Redis servers on free loopback ports."""

import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections import deque
from pathlib import Path

import psycopg
import redis

_PORTS_HELD = 100
_holders = deque()


def free_port():
    """A port that refuses connections until a server listens on it.

    The latest ports stay bound, so that no other process is given one while its server is not yet
    up, or is down. Only Linux lets the server bind beside the holder.
    """
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    port = holder.getsockname()[1]
    _holders.append(holder)
    if len(_holders) > _PORTS_HELD or sys.platform != "linux":
        _holders.popleft().close()
    return port


def eventually(condition, seconds=90, what="the condition", tolerating=()):
    """Waits for something true, and returns it. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            if result := condition():
                return result
        except tolerating:
            pass
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)


def program(name):
    """On the PATH, or where Debian keeps PostgreSQL's."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return shutil.which(name) or (str(debian[-1]) if debian else None)


class Server:
    stop_signal = signal.SIGTERM

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="teddy-"))
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()
            self.process = None

    def restart(self):
        self.stop()
        self.start()


class Postgres(Server):
    stop_signal = signal.SIGINT

    def __init__(self, fsync=False):
        super().__init__()
        self._fsync = "on" if fsync else "off"
        self._as = {"cwd": self.folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self._as |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        options = "-D data -U teddy -A trust -E UTF8 --no-locale --no-sync"
        subprocess.run([program("initdb"), *options.split()], check=True, **self._as)
        # Version 15 made the slower way, through the log, the default.
        version = int((self.folder / "data" / "PG_VERSION").read_text())
        self._by_copying = "STRATEGY FILE_COPY" if version >= 15 else ""

    def start(self):
        options = f"-D data -h 127.0.0.1 -p {self.port} -N 300 -c fsync={self._fsync}"
        command = [program("postgres"), *options.split(), "-c", "unix_socket_directories="]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self._as)
        eventually(lambda: self.execute("SELECT 1"), what="PostgreSQL", tolerating=psycopg.Error)

    def url(self, database):
        return f"postgresql://teddy@127.0.0.1:{self.port}/{database}"

    def create(self, template="template0"):
        """The name of a new database."""
        name = f"teddy_{secrets.token_hex(6)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template} {self._by_copying}")
        return name

    def drop(self, database):
        self.execute(f"DROP DATABASE {database} WITH (FORCE)")

    def execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            return connection.execute(statement)


class Redis(Server):
    def __init__(self):
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url, socket_timeout=None)

    def start(self):
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port)]
        self.process = subprocess.Popen(
            [*command, "--save", ""], cwd=self.folder, stdout=subprocess.DEVNULL
        )
        eventually(self.client.ping, what="Redis", tolerating=redis.ConnectionError)


class PgBouncer(Server):
    """In transaction mode, with so few sessions that clients must share them."""

    stop_signal = signal.SIGKILL  # A background job inherits a SIGQUIT that is ignored.

    def __init__(self, postgres):
        super().__init__()
        self._postgres = postgres
        (self.folder / "users").write_text('"teddy" ""')
        (self.folder / "ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = trust\nauth_file = users\npool_mode = transaction\ndefault_pool_size = 5\n"
        )
        self.folder.chmod(0o755)

    def start(self):
        as_nobody = ["-u", "nobody"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen(
            [program("pgbouncer"), "-q", *as_nobody, "ini"], cwd=self.folder
        )
        url = self.pooled(self._postgres.url("postgres"))
        eventually(
            lambda: not psycopg.connect(url).close(), what="PgBouncer", tolerating=psycopg.Error
        )

    def pooled(self, url):
        return url.replace(f":{self._postgres.port}/", f":{self.port}/")
