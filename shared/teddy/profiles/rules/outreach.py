"""What Dreaming remembers of a profile between runs."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Self

from teddy.contracts.values import LONG_AGO, Mark

_FIRST_BACKOFF = timedelta(hours=1)
_MOST_DOUBLINGS = 6


@dataclass(frozen=True, slots=True)
class Outreach:
    cursor: Mark = Mark()
    failures: int = 0
    backoff_until: datetime = LONG_AGO
    repeating: bool = False
    """Whether the last failure was a repeated message."""
    quiet_until: datetime | None = None
    """The end of the last pause that the owner asked for in conversation."""
    quiet_decided_at: datetime | None = None
    """A request for quiet from before this has been granted, or lifted."""
    restored_at: datetime | None = None

    def after_decision(self, newest_read: Mark) -> Self:
        cursor = max(self.cursor, newest_read)
        return replace(self, cursor=cursor, failures=0, backoff_until=LONG_AGO, repeating=False)

    def after_failure(self, now: datetime, *, repeating: bool = False) -> Self:
        """One failure costs nothing. From the second in a row, the wait doubles up to 64 hours."""
        doublings = min(self.failures - 1, _MOST_DOUBLINGS)
        until = now + _FIRST_BACKOFF * 2**doublings if self.failures else LONG_AGO
        return replace(self, failures=self.failures + 1, backoff_until=until, repeating=repeating)
