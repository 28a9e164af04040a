"""Backing up and restoring."""

from teddy.queues import Service
from teddy.runtime import Runtime
from teddy.store import restoration
from teddy.store.restoration import Marked


def mark_restored(runtime: Runtime) -> Marked:
    """For a database that was restored by other means. No message leaves until all are resumed."""
    with runtime.db.write() as tx:
        marked = restoration.mark(tx)
    runtime.nudge(Service.STATUS)
    return marked
