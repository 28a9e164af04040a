"""The runs that status has yet to look at again."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import delete, select

from teddy.store.database import Transaction
from teddy.store.tables.core import changes


def note(tx: Transaction, run_ids: Iterable[str], now: datetime) -> None:
    tx.insert_all(changes, [{"run_id": run_id, "at": now} for run_id in run_ids])


def take(tx: Transaction, limit: int) -> list[str]:
    """Strikes the oldest changes, and says whose they were."""
    first = select(changes.c.id).order_by(changes.c.id).limit(limit)
    return tx.scalars(delete(changes).where(changes.c.id.in_(first)).returning(changes.c.run_id))


def oldest(tx: Transaction) -> datetime | None:
    return tx.execute(select(changes.c.at).order_by(changes.c.id).limit(1)).scalar()
