"""Removing sessions that are long over, so that their messages are still not taken again."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import delete, exists, select, update

from teddy.contracts.values import LONG_AGO, digest
from teddy.conversations.tables import pruned_sessions, sessions, sources
from teddy.db.database import Transaction
from teddy.runs.expiry import Expiry, due

_WITHOUT_DATES = "openai:"
"""That format is dated at its import, so only its ids can tell what has come before."""


def horizons(tx: Transaction, profile_id: int, keys: Collection[str]) -> dict[str, datetime]:
    """For each session, up to when its messages have been taken and pruned."""
    by_digest, own = {_digest(key): key for key in keys}, pruned_sessions.c.profile_id == profile_id
    query = select(pruned_sessions).where(own, pruned_sessions.c.key_digest.in_(by_digest))
    found = {by_digest[row.key_digest]: row.until for row in tx.execute(query)} if keys else {}
    return dict.fromkeys(keys, LONG_AGO) | found


def old_sessions(tx: Transaction, expiry: Expiry) -> int:
    """A route's current session stays, since a birthday's message may still go there."""
    if not (ids := due(tx, sessions.c.id, sessions.c.looked_at, expiry)):
        return 0
    later = sessions.alias().c
    is_replaced = exists().where(
        later.profile_id == sessions.c.profile_id,
        later.route == sessions.c.route,
        later.active_at > sessions.c.active_at,
    )
    over = delete(sessions).where(
        sessions.c.id.in_(ids),
        sessions.c.active_at < expiry.cutoff,
        sessions.c.unanswered.is_(None),
        sessions.c.route.is_(None) | is_replaced,
        ~sessions.c.key.startswith(_WITHOUT_DATES),
        ~exists().where(sources.c.session_id == sessions.c.id),
    )
    gone = tx.execute(over.returning(*sessions.c["profile_id", "key", "active_at"])).all()
    rows = [{"profile_id": id, "key_digest": _digest(key), "until": at} for id, key, at in gone]
    tx.upsert_all(pruned_sessions, rows)
    tx.execute(update(sessions).where(sessions.c.id.in_(ids)).values(looked_at=tx.now()))
    return len(ids)


def _digest(key: str) -> str:
    return digest(key)[:16]
