"""Noticing a write to a followed store long before the next sweep, for two `stat` calls."""

from pathlib import Path

from teddy.conversations import feeds
from teddy.logs import log
from teddy.runtime import Runtime
from teddy_intake.hermes.follower import catch_up_all

_LOOK_EVERY_SECONDS = 1.0

Signature = tuple[tuple[int, int, int] | None, ...]


class Watcher:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._homes: dict[str, Path] = {}
        self._read: dict[str, Signature] = {}

    def sweep(self) -> None:
        """Reads every store, changed or not, and learns which there are to watch."""
        with self._runtime.db.read() as tx:
            self._homes = feeds.homes(tx)
        catch_up_all(self._runtime, self._homes)

    def watch(self) -> None:
        while not self._runtime.stopping.wait(_LOOK_EVERY_SECONDS):
            try:
                self.look()
            except Exception:
                log.exception("a Hermes store was not read; the next sweep tries again")

    def look(self) -> None:
        # Taken before reading, so that a write in between is not missed.
        present = {name: _signature(home) for name, home in self._homes.items()}
        changed = [name for name in present if present[name] != self._read.get(name)]
        self._read = present
        catch_up_all(self._runtime, changed)


def _signature(home: Path) -> Signature:
    return tuple(_version(home / name) for name in ("state.db", "state.db-wal"))


def _version(file: Path) -> tuple[int, int, int] | None:
    try:
        facts = file.stat()
    except OSError:
        return None
    return facts.st_ino, facts.st_size, facts.st_mtime_ns
