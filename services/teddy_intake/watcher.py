"""Choosing which followed stores to read. No step's cost grows with the number of them."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from teddy.agents import registry
from teddy.conversations import feeds
from teddy.conversations.feeds import Followed
from teddy.logs import log
from teddy.runtime import Runtime
from teddy_intake.follower import try_to_catch_up

LOOKED_AT_ONCE = 1_000
READ_A_SWEEP = 50
_LOOK_EVERY_SECONDS = 1.0

Signature = tuple[tuple[int, int, int] | None, ...]


class _Seen(NamedTuple):
    signature: Signature
    caught_up: bool
    at: datetime


class _Turns:
    """Goes round the followed stores, so many at a time."""

    def __init__(self, runtime: Runtime, size: int) -> None:
        self._runtime, self._size = runtime, size
        self._last: Followed | None = None

    @property
    def round_is_over(self) -> bool:
        return self._last is None

    def take(self) -> list[Followed]:
        with self._runtime.db.read() as tx:
            taken = feeds.following(tx, self._last, self._size + 1)
        self._last = taken[self._size - 1] if len(taken) > self._size else None
        return taken[: self._size]


class Watcher:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._to_read = _Turns(runtime, READ_A_SWEEP)
        self._to_look_at = _Turns(runtime, LOOKED_AT_ONCE)
        self._last_round: dict[Followed, _Seen] = {}
        self._this_round: dict[Followed, _Seen] = {}

    def sweep(self) -> None:
        """Reads the new stores, and some others in turn, in case a change did not show."""
        with self._runtime.db.read() as tx:
            new = feeds.never_read(tx, READ_A_SWEEP)
        for feed in dict.fromkeys([*new, *self._to_read.take()]):
            try_to_catch_up(self._runtime, feed.name, feed.agent)

    def watch(self) -> None:
        while not self._runtime.stopping.wait(_LOOK_EVERY_SECONDS):
            try:
                self.look()
            except Exception:
                log.exception("an agent's store was not read; the next look tries again")

    def look(self) -> None:
        """Reads the stores whose files have changed, for a `stat` of each file.

        Once a sweep's interval, one that failed is tried again, and the others count as read.
        """
        now, interval = self._runtime.db.now(), self._runtime.settings.sweep_interval
        unchanged = []
        for feed in self._to_look_at.take():
            # Before reading, so that a write in between is not missed.
            signature = _signature(feed)
            seen = self._last_round.get(feed)
            is_due = seen and abs(now - seen.at) >= interval
            if not seen or seen.signature != signature or (is_due and not seen.caught_up):
                seen = _Seen(signature, try_to_catch_up(self._runtime, feed.name, feed.agent), now)
            elif is_due:
                unchanged.append(feed)
                seen = seen._replace(at=now)
            self._this_round[feed] = seen
        if self._to_look_at.round_is_over:
            self._last_round, self._this_round = self._this_round, {}
        if unchanged:
            with self._runtime.db.write() as tx:
                feeds.note_unchanged(tx, unchanged, now)


def _signature(feed: Followed) -> Signature:
    reader = registry.known().get(feed.agent)
    return tuple(map(_version, reader.watched(feed.home))) if reader else ()


def _version(file: Path) -> tuple[int, int, int] | None:
    try:
        facts = file.stat()
    except OSError:
        return None
    return facts.st_ino, facts.st_size, facts.st_mtime_ns
