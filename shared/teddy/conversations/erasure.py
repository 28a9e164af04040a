"""Deleting what was said. The profiles are locked."""

from sqlalchemy import delete, update

from teddy.conversations.tables import early_replies, sessions, sources
from teddy.db.database import Transaction
from teddy.runs import jobs
from teddy.runs.expiry import Expiry, Where, deleting, due

_UNCLAIMED = sources.c.claimed_by.is_(None)


def old_sources(tx: Transaction, expiry: Expiry) -> int:
    usual = sources.c.kept_until.is_(None)
    return _delete(tx, due(tx, sources.c.id, sources.c.arrived_at, expiry, usual, _UNCLAIMED))


def sources_past_their_own_time(tx: Transaction, expiry: Expiry) -> int:
    until, present = sources.c.kept_until, expiry._replace(cutoff=tx.now())
    return _delete(tx, due(tx, sources.c.id, until, present, until.is_not(None), _UNCLAIMED))


def old_unanswered(tx: Transaction, expiry: Expiry) -> int:
    if ids := due(tx, sessions.c.id, sessions.c.unanswered_since, expiry):
        unanswered(tx, sessions.c.id.in_(ids))
    return len(ids)


def unanswered(tx: Transaction, *where: Where) -> None:
    waiting = update(sessions).where(sessions.c.unanswered.is_not(None), *where)
    tx.execute(waiting.values(unanswered=None, unanswered_since=None))


def _delete(tx: Transaction, source_ids: list[int]) -> int:
    if source_ids:
        for job in jobs.every():
            job.before_sources_expire(tx, source_ids)
        tx.execute(delete(sources).where(sources.c.id.in_(source_ids)))
    return len(source_ids)


STEPS = (
    old_sources,
    sources_past_their_own_time,
    old_unanswered,
    deleting(early_replies.c.arrived_at),
)
