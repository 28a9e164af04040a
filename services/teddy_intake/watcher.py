"""Noticing a write to a followed store long before the next sweep, for a `stat` of each file."""

from pathlib import Path

from teddy.agents import registry
from teddy.conversations import feeds
from teddy.logs import log
from teddy.runtime import Runtime
from teddy_intake.follower import catch_up_all

_LOOK_EVERY_SECONDS = 1.0

Signature = tuple[tuple[int, int, int] | None, ...]


class Watcher:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._homes: dict[tuple[str, str], Path] = {}
        self._read: dict[tuple[str, str], Signature] = {}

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
                log.exception("an agent's store was not read; the next sweep tries again")

    def look(self) -> None:
        # Taken before reading, so that a write in between is not missed.
        present = {
            (name, agent): _signature(agent, home) for (name, agent), home in self._homes.items()
        }
        changed = [feed for feed in present if present[feed] != self._read.get(feed)]
        self._read = present
        catch_up_all(self._runtime, changed)


def _signature(agent: str, home: Path) -> Signature:
    reader = registry.known().get(agent)
    return tuple(map(_version, reader.watched(home))) if reader else ()


def _version(file: Path) -> tuple[int, int, int] | None:
    try:
        facts = file.stat()
    except OSError:
        return None
    return facts.st_ino, facts.st_size, facts.st_mtime_ns
