"""Deleting what was said, when its time is over or its owner asks. The profiles are locked."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import delete, select, update

from teddy.contracts.values import LONG_AGO
from teddy.conversations import tombstones
from teddy.conversations.tables import early_replies, sessions, sources
from teddy.db.database import Transaction
from teddy.db.sets import split
from teddy.runs import jobs
from teddy.runs.expiry import Expiry, due

_UNCLAIMED = sources.c.claimed_by.is_(None)
_AT_ONCE = 500


def old_sources(tx: Transaction, expiry: Expiry) -> int:
    """Those of the profiles that leave it to the installation."""
    usual = sources.c.kept_until.is_(None)
    return _delete(tx, due(tx, sources.c.id, sources.c.arrived_at, expiry, usual, _UNCLAIMED))


def sources_past_their_own_time(tx: Transaction, expiry: Expiry) -> int:
    until, present = sources.c.kept_until, expiry._replace(cutoff=tx.now())
    return _delete(tx, due(tx, sources.c.id, until, present, until.is_not(None), _UNCLAIMED))


def erase(tx: Transaction, profile_id: int, source_ids: Collection[int]) -> None:
    """No import brings these back."""
    for some in split(sorted(source_ids), _AT_ONCE):
        said = select(sessions.c.key, sources.c.completed_at).select_from(sources)
        said = said.outerjoin(sessions, sessions.c.id == sources.c.session_id)
        spans: defaultdict[str, set[tombstones.Span]] = defaultdict(set)
        for key, at in tx.execute(said.where(sources.c.id.in_(some))):
            spans[tombstones.family(key or tombstones.ANY_SESSION)].add((at, at))
        for key, own in spans.items():
            tombstones.add(tx, profile_id, key, own)
        _delete(tx, some)


def erase_rest_of_session(tx: Transaction, profile_id: int, session_id: int, now: datetime) -> None:
    """What waits for a reply or for its question, and what has expired already."""
    own = update(sessions).where(sessions.c.id == session_id)
    for key in tx.scalars(
        own.values(unanswered=None, unanswered_since=None, secret_traces="").returning(
            sessions.c.key
        )
    ):
        tx.execute(delete(early_replies).filter_by(profile_id=profile_id, session=key))
        tombstones.add(tx, profile_id, key, [(LONG_AGO, now)])


def _delete(tx: Transaction, source_ids: Sequence[int]) -> int:
    if source_ids:
        for job in jobs.every():
            job.before_sources_expire(tx, source_ids)
        tx.execute(delete(sources).where(sources.c.id.in_(source_ids)))
    return len(source_ids)
