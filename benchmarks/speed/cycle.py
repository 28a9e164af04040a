"""A scene cycle as three transactions, for those who run it without Teddy's queues.

They are Teddy's own functions, so the database work is the same by construction.
"""

from collections.abc import Mapping, Sequence

from teddy.ambient.claim_sources import _claim
from teddy.ambient.close_batches import _settle
from teddy.contracts.runs import Job
from teddy.db.database import Transaction
from teddy.runs import ledger, model_calls
from teddy.settings import Settings
from teddy.status import projection
from teddy.status.tables import history


def claim(
    settings: Settings, tx: Transaction, profile_ids: Sequence[int]
) -> list[model_calls.Call]:
    now = tx.now()
    runs = ledger.enqueue(tx, [ledger.new(id, Job.AMBIENT, now) for id in profile_ids], now)
    return _claim(settings, tx, [run.id for run in runs])


def publish(
    settings: Settings, tx: Transaction, profile_ids: Sequence[int], answers: Mapping[str, str]
) -> None:
    model_calls.record(tx, answers, tx.now())
    _settle(settings, tx, profile_ids)


def project(tx: Transaction, run_ids: Sequence[str]) -> None:
    """Without the shared tallies, on whose row concurrent workflows would queue."""
    tx.insert_all(history, list(projection.current(tx, run_ids).values()))
