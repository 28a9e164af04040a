"""The sources that Dreaming may show, shortened. A hidden one is never among them."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import ColumnExpressionArgument, select, text

from teddy.contracts.ambient import Source
from teddy.conversations.sources import numbers, source_of
from teddy.conversations.tables import sources
from teddy.db.database import Transaction

_ORDER = (sources.c.completed_at, sources.c.id)


def latest(tx: Transaction, profile_id: int, most: int) -> list[Source]:
    """Oldest first, as are the others."""
    query = select(sources).where(*_shown(profile_id), ~sources.c.passed_over)
    rows = tx.execute(query.order_by(*(each.desc() for each in _ORDER)).limit(most))
    return [source_of(row).shortened() for row in rows][::-1]


def next_after(tx: Transaction, profile_id: int, at: datetime, most: int) -> list[Source]:
    query = select(sources).where(*_shown(profile_id), sources.c.completed_at >= at)
    return [source_of(row).shortened() for row in tx.execute(query.order_by(*_ORDER).limit(most))]


def hidden(tx: Transaction, ids: Collection[str]) -> set[str]:
    if not ids:
        return set()
    query = select(sources.c.id).where(sources.c.id.in_(numbers(ids)), text("hidden"))
    return {str(id) for id in tx.scalars(query)}


def _shown(profile_id: int) -> list[ColumnExpressionArgument[bool]]:
    return [sources.c.profile_id == profile_id, ~sources.c.hidden]
