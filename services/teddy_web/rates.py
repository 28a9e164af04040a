"""How often a token may ask, and an address may try to log in, at one web process."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from throttled import MemoryStore, Throttled, per_min

from teddy.contracts.access import Grant
from teddy.errors import Busy

LOGINS_A_MINUTE = 10
_MOST_WAITING = 64
_MOST_KEYS = 100_000


class RateLimit:
    """A whole minute's requests may come at once."""

    def __init__(self, a_minute: int) -> None:
        store = MemoryStore(options={"MAX_SIZE": _MOST_KEYS})
        # Of the library's algorithms, only this one goes by the monotonic clock.
        self._throttle = Throttled(using="gcra", quota=per_min(a_minute), store=store)

    def wait_for(self, key: str) -> int:
        """Counts one request, and gives the seconds to wait if it is one too many."""
        result = self._throttle.limit(key)
        return max(math.ceil(result.state.retry_after), 1) if result.limited else 0


@dataclass
class _Queue:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    length: int = 0


class TokenLimits:
    """The admin's token has none. A token of all profiles has them for each."""

    def __init__(self, a_minute: int) -> None:
        self._a_minute, self._rate = a_minute, RateLimit(a_minute)
        self._queues = WeakValueDictionary[str, _Queue]()

    def count(self, grant: Grant, profile: str | None) -> None:
        """Raises `Busy` for one too many."""
        if grant.token_id and (seconds := self._rate.wait_for(_key(grant, profile))):
            allowed = f"this token may make {self._a_minute:,} requests a minute"
            raise Busy(f"{allowed}; see TEDDY_REQUESTS_PER_MINUTE", seconds)

    @asynccontextmanager
    async def in_turn(self, grant: Grant, profile: str | None) -> AsyncIterator[None]:
        """One at a time, so that a token holds one thread and one body however many it sends."""
        if not grant.token_id:
            yield
            return
        queue = self._queues.setdefault(_key(grant, profile), _Queue())
        if queue.length >= _MOST_WAITING:
            raise Busy("this token has too many requests under way", retry_after=1)
        queue.length += 1
        try:
            async with queue.turn:
                yield
        finally:
            queue.length -= 1


def _key(grant: Grant, profile: str | None) -> str:
    return f"{grant.token_id} {grant.profile or profile}"
