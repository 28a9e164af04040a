"""How often a token may ask, in one web process. The admin's has no limit."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from teddy.contracts.access import Grant
from teddy.errors import Busy

_MOST_WAITING = 64
_KEPT_BEFORE_TIDYING = 10_000


@dataclass
class _Allowance:
    left: float
    at: float
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    waiting: int = 0


class Rates:
    """A token of all profiles has an allowance for each. It is used on the event loop alone."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._tidied_at = clock, clock()
        self._allowances: dict[tuple[str, str | None], _Allowance] = {}

    def count(self, grant: Grant, profile: str | None, a_minute: int) -> None:
        """Raises `Busy` for one too many. A minute's requests may come at once."""
        if not grant.token_id:
            return
        now, key = self._clock(), (grant.token_id, grant.profile or profile)
        self._tidy(now)
        own = self._allowances.setdefault(key, _Allowance(a_minute, now))
        own.left, own.at = min(own.left + (now - own.at) * a_minute / 60, a_minute), now
        if own.left < 1:
            cause = (
                f"this token may make {a_minute:,} requests a minute; see TEDDY_REQUESTS_PER_MINUTE"
            )
            raise Busy(cause, math.ceil((1 - own.left) * 60 / a_minute))
        own.left -= 1

    @asynccontextmanager
    async def in_turn(self, grant: Grant, profile: str | None) -> AsyncIterator[None]:
        """One at a time, so that a token holds one thread and one body however many it sends."""
        if (own := self._allowances.get((grant.token_id or "", grant.profile or profile))) is None:
            yield
            return
        if own.waiting >= _MOST_WAITING:
            raise Busy("this token has too many requests under way", retry_after=1)
        own.waiting += 1
        try:
            async with own.turn:
                yield
        finally:
            own.waiting -= 1

    def _tidy(self, now: float) -> None:
        """After a minute an allowance is whole again, and so as good as a new one."""
        if len(self._allowances) > _KEPT_BEFORE_TIDYING and now - self._tidied_at > 60:
            self._tidied_at, known = now, self._allowances.items()
            self._allowances = {key: own for key, own in known if own.waiting or now - own.at < 60}
