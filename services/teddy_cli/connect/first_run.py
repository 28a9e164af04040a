"""Showing that the connection works: the import, the first scene and a test message."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from tempfile import TemporaryFile
from urllib.parse import urlsplit

from teddy.agents.store import StoreUnavailable
from teddy.contracts.runs import Job
from teddy.errors import TeddyError
from teddy.operations import profiles, runs, scenes, status
from teddy.runtime import Runtime
from teddy.settings import Settings
from teddy_cli.commands.runs import await_end, try_channel
from teddy_cli.commands.scene import say_scene
from teddy_cli.output import counted, say
from teddy_intake import follower

_PATIENCE_SECONDS = 180


def is_up(settings: Settings) -> bool:
    address = urlsplit(settings.address)
    try:
        socket.create_connection((address.hostname, settings.port), timeout=5).close()
    except OSError:
        return False
    return True


def import_history(runtime: Runtime, profile: str, agent: str, had: int) -> None:
    """If Teddy is up, its intake service reads some or all of it first."""
    try:
        follower.catch_up(runtime, profile, agent)
    except StoreUnavailable as error:
        return say(f"Nothing is imported yet, and Teddy keeps trying. {error}")
    new = max(profiles.source_count(runtime, profile) - had, 0)
    say(f"Imported {counted(new, 'new exchange')}.")


def needs_a_scene(runtime: Runtime, profile: str) -> bool:
    return status.profile_status(runtime, profile).ambient.sources_waiting > 0


def show_scene(runtime: Runtime, profile: str) -> None:
    if needs_a_scene(runtime, profile):
        await_end(runtime, runs.run(runtime, profile, Job.AMBIENT), _PATIENCE_SECONDS)
    say_scene(scenes.scene(runtime, profile))


def send_test(profile: str) -> None:
    say("Sending a test message ...")
    try_channel(profile, _PATIENCE_SECONDS)


def await_up(settings: Settings, process: subprocess.Popen[bytes] | None = None) -> bool:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not _is_serving(settings):
        if time.monotonic() > deadline or (process and process.poll() is not None):
            return False
        time.sleep(0.2)
    return True


def _is_serving(settings: Settings) -> bool:
    """The port opens earlier, before `teddy up` has cleared away old nudges."""
    try:
        with closing(HTTPConnection(urlsplit(settings.address).netloc, timeout=5)) as http:
            http.request("GET", "/healthz")
            return http.getresponse().status == 200
    except (OSError, HTTPException):
        return False


@contextmanager
def teddy_up(settings: Settings) -> Iterator[None]:
    say("Starting Teddy for a moment ...")
    command = [sys.executable, "-P", "-m", "teddy_cli", "up"]
    with (
        TemporaryFile("w+") as log,
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as process,
    ):
        try:
            if not await_up(settings, process):
                log.seek(0)
                cause = log.read().strip().rpartition("\n")[2].removeprefix("teddy: ")
                raise TeddyError(f"`teddy up` did not start: {cause}")
            yield
        finally:
            process.terminate()
