"""How much a profile may store."""

from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import func, select, update

from teddy.conversations.tables import early_replies, messages, sessions, sources, stored_sizes
from teddy.db.database import Transaction
from teddy.errors import Conflict
from teddy.runs import jobs

ROW_BYTES = 300
"""What a row takes besides its text, with its indexes."""
_RECOUNT_AFTER = timedelta(minutes=1)


def refusal(tx: Transaction, profile_id: int, most_mb: int, now: datetime) -> Conflict | None:
    """The profile is locked. The running sum never falls, so a full one is counted anew.

    Raise it after the commit, which keeps that count.
    """
    known = tx.execute(select(stored_sizes).filter_by(profile_id=profile_id)).first()
    size = known.size if known else 0
    if known is None or (size >= most_mb << 20 and abs(now - known.counted_at) > _RECOUNT_AFTER):
        size = _count(tx, profile_id)
        tx.upsert_all(stored_sizes, [{"profile_id": profile_id, "size": size, "counted_at": now}])
    if size < most_mb << 20:
        return None
    return Conflict(
        f"the profile has reached its quota of {most_mb:,} MB of stored data; "
        "keep conversations for less long, or raise TEDDY_PROFILE_QUOTA_MB"
    )


def add(tx: Transaction, profile_id: int, texts: Collection[str]) -> None:
    """Each may take a row of its own, and a share of a session's and a source's."""
    if size := sum(len(text) + 2 * ROW_BYTES for text in texts):
        own = update(stored_sizes).filter_by(profile_id=profile_id)
        tx.execute(own.values(size=stored_sizes.c.size + size))


def _count(tx: Transaction, profile_id: int) -> int:
    length = func.length
    sizes = (
        (sources, length(sources.c.user_text) + length(sources.c.assistant_text)),
        (sessions, func.coalesce(length(sessions.c.unanswered), 0)),
        (early_replies, length(early_replies.c.text)),
        *((text.table, length(text)) for job in jobs.every() for text in job.counted_in_quota),
    )
    sums = [
        select(func.sum(size + ROW_BYTES)).where(table.c.profile_id == profile_id)
        for table, size in sizes
    ]
    ids = select(func.count() * ROW_BYTES).select_from(messages.join(sessions))
    sums.append(ids.where(sessions.c.profile_id == profile_id))
    return sum(int(tx.execute(each).scalar() or 0) for each in sums)
