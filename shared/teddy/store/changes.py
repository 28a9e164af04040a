"""The runs that status has yet to look at again."""

from collections.abc import Iterable
from datetime import datetime

from teddy.store.database import Transaction
from teddy.store.tables.core import changes


def note(tx: Transaction, run_ids: Iterable[str], now: datetime) -> None:
    tx.insert_all(changes, [{"run_id": run_id, "at": now} for run_id in run_ids])
