"""Finding the profiles whose handoffs need another look."""

from collections.abc import Sequence

from sqlalchemy import select, union

from teddy.conversations.tables import mirrors
from teddy.db.database import Transaction
from teddy.db.sets import in_sets
from teddy.dreaming.confirm_delivery import hold, reconcile
from teddy.dreaming.tables import handoffs, pointers
from teddy.profiles import profiles
from teddy.queues import Service
from teddy.runtime import Runtime

_NEW_MIRRORS = select(mirrors.c.profile_id).where(~mirrors.c.examined)


def examine_mirrors(runtime: Runtime) -> None:
    with runtime.db.read() as tx:
        profile_ids = tx.scalars(_NEW_MIRRORS.distinct())
    _reconcile(runtime, profile_ids)


def examine_all(runtime: Runtime) -> None:
    """Also each pending pointer, which may be stale or damaged, and each deadline that is up."""
    with runtime.db.read() as tx:
        pending = select(pointers.c.profile_id).where(pointers.c.pending, ~pointers.c.damaged)
        overdue = select(handoffs.c.profile_id).where(handoffs.c.deadline <= tx.now())
        profile_ids = tx.scalars(union(_NEW_MIRRORS, pending, overdue))
    _reconcile(runtime, profile_ids)


def _reconcile(runtime: Runtime, profile_ids: Sequence[int]) -> None:
    def work(tx: Transaction, ids: Sequence[int]) -> list[None]:
        reconcile(tx, profiles.lock(tx, ids).keys(), tx.now())
        return []

    in_sets(runtime.db, profile_ids, work, hold)
    if profile_ids:
        runtime.nudge(Service.STATUS)
