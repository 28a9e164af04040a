"""Following the ledger: each run that changed is projected again, from all its evidence."""

import threading

from teddy.runs import changes
from teddy.runtime import Runtime
from teddy.status import projection

SET_SIZE = 500
"""Larger than other services' sets, since projecting locks no profile."""
_GATHER_SECONDS = 0.25

_nudged, _following = threading.Event(), threading.Lock()


def catch_up(runtime: Runtime) -> None:
    while not runtime.stopping.is_set():
        with projection.alone(runtime.db) as tx:
            taken = changes.take(tx, SET_SIZE)
            if run_ids := set(taken):
                old, new = projection.stored(tx, run_ids), projection.current(tx, run_ids)
                projection.replace(tx, old, new)
        if len(taken) < SET_SIZE:
            return


def on_nudge(runtime: Runtime) -> None:
    """One thread does the work, and the nudges that come meanwhile add up to one more round."""
    _nudged.set()
    while _nudged.is_set() and _following.acquire(blocking=False):
        try:
            _nudged.clear()
            catch_up(runtime)
            if _nudged.is_set():  # Under load, a moment's wait lets a run's changes fall together.
                runtime.stopping.wait(_GATHER_SECONDS)
        finally:
            _following.release()
