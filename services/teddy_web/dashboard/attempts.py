"""The limit on logging in with a token."""

import math
import time
from collections import Counter
from collections.abc import Callable

MOST_ATTEMPTS = 10
WINDOW_SECONDS = 60


class Attempts:
    """Counts by address, and forgets everyone once a minute, so it stays small."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._counts = Counter[str]()
        self._window_ends = -math.inf

    def wait_for(self, address: str) -> int:
        """Counts one attempt, and gives the seconds to wait if it is one too many."""
        now = self._clock()
        if now >= self._window_ends:
            self._counts.clear()
            self._window_ends = now + WINDOW_SECONDS
        self._counts[address] += 1
        return math.ceil(self._window_ends - now) if self._counts[address] > MOST_ATTEMPTS else 0
