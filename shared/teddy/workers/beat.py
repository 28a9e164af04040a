"""Setting off the sweeps. Celery's own scheduler stands still when the clock is put back."""

import math
import time
from typing import Any

from celery import beat


class Scheduler(beat.Scheduler):
    """All entries share one interval, which is timed by a clock that cannot be set."""

    _swept_at = -math.inf

    def tick(self, *_: Any, **__: Any) -> float:
        """Says how many seconds to sleep."""
        interval = min(each["schedule"] for each in self.app.conf.beat_schedule.values())
        if time.monotonic() >= self._swept_at + interval:
            self._swept_at = time.monotonic()
            for entry in self.schedule.values():
                self.apply_entry(entry, producer=self.producer)
        return float(min(self._swept_at + interval - time.monotonic(), self.max_interval or 1))
