"""Deleting what was said. The profiles are locked."""

from sqlalchemy import delete, update

from teddy.conversations.tables import sessions, sources
from teddy.db.database import Transaction
from teddy.runs import jobs
from teddy.runs.expiry import Expiry, Where, due


def old_sources(tx: Transaction, expiry: Expiry) -> int:
    if ids := due(tx, sources.c.id, sources.c.arrived_at, expiry, sources.c.claimed_by.is_(None)):
        for job in jobs.every():
            job.before_sources_expire(tx, ids)
        tx.execute(delete(sources).where(sources.c.id.in_(ids)))
    return len(ids)


def old_unanswered(tx: Transaction, expiry: Expiry) -> int:
    if ids := due(tx, sessions.c.id, sessions.c.unanswered_since, expiry):
        unanswered(tx, sessions.c.id.in_(ids))
    return len(ids)


def unanswered(tx: Transaction, *where: Where) -> None:
    waiting = update(sessions).where(sessions.c.unanswered.is_not(None), *where)
    tx.execute(waiting.values(unanswered=None, unanswered_since=None))
