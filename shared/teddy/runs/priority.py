"""Lets background work in this process pause while urgent work needs the processor."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_PAUSE_SECONDS = 0.5
_SHORTEST_STRETCH_SECONDS = 0.1
"""After a longest pause. So background work keeps a sixth of the time however much is urgent."""

_changed = threading.Condition()
_urgent = 0
_runs_until = 0.0


@contextmanager
def urgent() -> Iterator[None]:
    global _urgent
    with _changed:
        _urgent += 1
    try:
        yield
    finally:
        with _changed:
            _urgent -= 1
            _changed.notify_all()


def give_way() -> None:
    """Background work calls it between its small steps."""
    global _runs_until
    with _changed:
        may_pause = time.monotonic() >= _runs_until
        if may_pause and not _changed.wait_for(lambda: not _urgent, _LONGEST_PAUSE_SECONDS):
            _runs_until = time.monotonic() + _SHORTEST_STRETCH_SECONDS
