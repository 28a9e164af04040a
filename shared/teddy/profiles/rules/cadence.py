"""When Ambient runs next for a profile."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from teddy.contracts.runs import Waiting
from teddy.contracts.values import LONG_AGO, Mark

MOST_FAILURES = 3
_SHORTEST_RETRY = timedelta(seconds=10)


class Wait(NamedTuple):
    reason: Waiting
    until: datetime | None = None
    """Null if only a new source or a manual run ends the wait."""


@dataclass(frozen=True, slots=True)
class Cadence:
    newest: Mark = Mark()
    watermark: Mark = Mark()
    slot: int = 0
    """How many runs have been queued; the next one takes the next number."""
    ran_at: datetime = LONG_AGO
    failures: int = 0
    retry_at: datetime = LONG_AGO
    hold_until: datetime = LONG_AGO
    """A file import holds Ambient back, so that the whole backlog costs one model call."""

    def wait(self, min_interval: timedelta, now: datetime) -> Wait:
        if self.newest <= self.watermark:
            return Wait(Waiting.NO_NEW_SOURCES)
        if self.failures >= MOST_FAILURES:
            return Wait(Waiting.RETRIES_EXHAUSTED)
        waits = {
            Waiting.DUE: now,
            Waiting.RETRY_WAIT: self.retry_at,
            Waiting.MIN_INTERVAL: self.ran_at + min_interval,
            Waiting.IMPORT_RUNNING: self.hold_until,
        }
        return Wait(*max(waits.items(), key=lambda wait: wait[1]))

    def after_source(self, source: Mark) -> Self:
        if source <= self.watermark:
            return self
        return replace(self, newest=max(self.newest, source), failures=0, retry_at=LONG_AGO)

    def after_import(self, newest_claimed: Mark) -> Self:
        watermark = max(self.watermark, newest_claimed)
        return replace(self, watermark=watermark, failures=0, retry_at=LONG_AGO)

    def after_failure(self, newest_claimed: Mark, min_interval: timedelta, now: datetime) -> Self:
        """Only a failure on the present source set counts towards the limit."""
        wait = max(min_interval, _SHORTEST_RETRY) * 2 ** min(self.failures, MOST_FAILURES)
        failures = self.failures + 1 if newest_claimed >= self.newest else self.failures
        return replace(self, failures=failures, retry_at=now + wait)

    def after_interruption(self) -> Self:
        """The run was cut short through no fault of its own, so it is as if it had not begun."""
        return replace(self, ran_at=LONG_AGO)
