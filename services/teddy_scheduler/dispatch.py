"""Giving each due profile its row in the ledger. Two schedulers at once are harmless."""

from datetime import timedelta

from sqlalchemy import select, update

from teddy.db.database import Transaction
from teddy.db.planner_stats import StatsRefresher
from teddy.db.sets import SET_SIZE, in_one_set
from teddy.profiles.profiles import locking
from teddy.profiles.tables import profiles
from teddy.queues import Service
from teddy.runs import jobs
from teddy.runs.definition import JobDefinition
from teddy.runs.tables import executions
from teddy.runtime import Runtime

_SET_ASIDE_FOR = timedelta(hours=1)


def dispatch(runtime: Runtime) -> None:
    """A set of each job in turn, so that thousands who are due for one delay no other."""
    working = [job for job in jobs.every() if job.is_on(runtime.settings)]
    stats, more = StatsRefresher(runtime.db, executions), True
    while more and not runtime.stopping.is_set():
        more = SET_SIZE in [dispatch_job(runtime, job) for job in working]
        stats.note_set(full=more)


def dispatch_job(runtime: Runtime, job: JobDefinition) -> int:
    """One set. Says how many profiles were due."""
    due_at, table = job.due_at, job.due_at.table

    def pick(tx: Transaction) -> list[int]:
        owned = profiles if table is profiles else table.join(profiles)
        due = select(profiles.c.id).select_from(owned).where(due_at <= tx.now())
        return tx.scalars(locking(due.order_by(due_at).limit(SET_SIZE), skip_locked=True))

    def set_aside(tx: Transaction, profile_id: int) -> None:
        whose, now = table.c.get("profile_id", profiles.c.id), tx.now()
        due = update(due_at.table).where(whose == profile_id, due_at <= now)
        tx.execute(due.values({due_at: now + _SET_ASIDE_FOR}))

    worked = in_one_set(runtime.db, pick, job.queue, set_aside)
    if worked.results:
        runtime.nudge(job.goes_to, [run.id for run in worked.results])
        runtime.nudge(Service.STATUS)
    return len(worked.keys)
