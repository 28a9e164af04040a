"""Records of what the owner has erased, by which an import leaves it out.

A tombstone is a digest of a session's key, and a span of time. It says nothing of what was said,
and holds back nothing that is said later.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime

from sqlalchemy import select

from teddy.contracts.values import UNDATED, digest_of_canonical
from teddy.conversations.tables import erased, sessions, sources
from teddy.db.database import Transaction
from teddy.db.rows import each

ANY_SESSION = ""
"""For a source from before schema 0006, whose session is not known."""

_REGROUPED = "gemini:"
"""Its exports of different years put the same exchange in different sessions."""

Span = tuple[datetime, datetime]


def family(session: str) -> str:
    """The key under which a single exchange of this session has its tombstone."""
    return _REGROUPED if session.startswith(_REGROUPED) else session


def add(tx: Transaction, profile_id: int, key: str, spans: Iterable[Span]) -> None:
    shared = {"profile_id": profile_id, "key_digest": _digest(key), "erased_at": tx.now()}
    tx.insert_all(erased, [shared | {"since": since, "until": until} for since, until in spans])


def spans(tx: Transaction, profile_id: int, keys: Collection[str]) -> defaultdict[str, list[Span]]:
    by_digest, found = {_digest(key): key for key in keys}, defaultdict[str, list[Span]](list)
    own = (erased.c.profile_id == profile_id, erased.c.key_digest.in_(by_digest))
    for row in tx.execute(select(erased).where(*own)):
        found[by_digest[row.key_digest]].append((row.since, row.until))
    return found


def covers(marked: Iterable[Span], *moments: datetime) -> bool:
    return any(since <= at <= until for since, until in marked for at in moments)


def returned(tx: Transaction) -> Iterator[int]:
    """The profile of each source that has come, after an erasure, in the erased one's place."""
    query = select(sources.c.profile_id, sessions.c.key, erased.c.key_digest).where(
        erased.c.since == erased.c.until,
        sources.c.profile_id == erased.c.profile_id,
        sources.c.completed_at == erased.c.since,
        sources.c.arrived_at > erased.c.erased_at,
        sources.c.completed_at > UNDATED,
        sessions.c.id == sources.c.session_id,
    )
    return (row.profile_id for row in each(tx, query) if _digest(family(row.key)) == row.key_digest)


def _digest(key: str) -> str:
    return digest_of_canonical(key)[:16]
