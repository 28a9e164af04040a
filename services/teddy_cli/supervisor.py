"""Keeping child processes alive, and leaving none behind."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from teddy.logs import log

_LONGEST_REST_SECONDS = 30.0


class _Child(threading.Thread):
    def __init__(self, arguments: Sequence[str], variables: Mapping[str, str]) -> None:
        super().__init__(daemon=True)
        self._command, self._variables = [sys.executable, "-P", "-m", *arguments], variables
        self._stopping = threading.Event()
        self._starting = threading.Lock()
        self.process = self._spawn()

    def run(self) -> None:
        rest = 0.25
        while True:
            started = time.monotonic()
            with self.process:
                status = self.process.wait()
            if self._stopping.is_set():
                return
            log.warning("a process ended and is started again", extra={"status": status})
            lasted = time.monotonic() - started > _LONGEST_REST_SECONDS
            rest = 0.5 if lasted else min(rest * 2, _LONGEST_REST_SECONDS)
            self._stopping.wait(rest)
            with self._starting:
                if self._stopping.is_set():
                    return
                self.process = self._spawn()

    def stop(self) -> None:
        with self._starting:
            self._stopping.set()
            self.process.terminate()

    def _spawn(self) -> subprocess.Popen[bytes]:
        # A session of its own, so that Ctrl-C reaches the supervisor alone and each child is asked
        # only once: Celery takes a second signal as an order to drop its work.
        return subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,  # Logs go to stderr; this is only Celery's chatter.
            env={**os.environ, **self._variables},
            start_new_session=True,
        )


@contextmanager
def supervising(
    modules: Sequence[Sequence[str]], variables: Mapping[str, str], patience: float
) -> Iterator[None]:
    """Runs each Python module with its arguments. At the end each has `patience` to finish."""
    children = [_Child(arguments, variables) for arguments in modules]
    for child in children:
        child.start()
    try:
        yield
    finally:
        deadline = time.monotonic() + patience
        with suppress(KeyboardInterrupt):
            for child in children:
                child.stop()
            for child in children:
                child.join(max(deadline - time.monotonic(), 0))
        for child in children:
            child.process.kill()
            child.process.wait()


def end_with_parent() -> None:
    """For a child. Its parent holds this pipe open, so it closes however the parent ends."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
