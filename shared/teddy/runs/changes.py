"""The runs that status has yet to look at again."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import delete, select

from teddy.db.database import Transaction
from teddy.runs.tables import changes


def note(tx: Transaction, run_ids: Iterable[str], now: datetime) -> None:
    tx.insert_all(changes, [{"run_id": run_id, "at": now} for run_id in run_ids])


def take(tx: Transaction, limit: int) -> list[str]:
    """Deletes the oldest changes and returns their run ids."""
    first = select(changes.c.id).order_by(changes.c.id).limit(limit)
    return tx.scalars(delete(changes).where(changes.c.id.in_(first)).returning(changes.c.run_id))


def oldest(tx: Transaction) -> datetime | None:
    return tx.execute(select(changes.c.at).order_by(changes.c.id).limit(1)).scalar()
