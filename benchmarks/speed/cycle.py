"""A scene cycle as three transactions, for those who run it without Teddy's queues.

They are Teddy's own functions, so the database work is the same by construction.
"""

from collections.abc import Mapping, Sequence

from teddy.contracts.runs import Job
from teddy.settings import Settings
from teddy.store import ledger, projection
from teddy.store.database import Transaction
from teddy.store.tables.status import history
from teddy_heartbeat.settle import _settle
from teddy_proposal import calls
from teddy_proposal.ambient import _claim


def claim(settings: Settings, tx: Transaction, profile_ids: Sequence[int]) -> list[calls.Call]:
    now = tx.now()
    runs = ledger.enqueue(tx, [ledger.new(id, Job.AMBIENT, now) for id in profile_ids], now)
    return _claim(settings, tx, [run.id for run in runs])


def publish(
    settings: Settings, tx: Transaction, profile_ids: Sequence[int], answers: Mapping[str, str]
) -> None:
    calls.record(tx, answers, tx.now())
    _settle(settings.scene_lease, tx, profile_ids)


def project(tx: Transaction, run_ids: Sequence[str]) -> None:
    """Without the shared tallies, on whose row concurrent workflows would queue."""
    tx.insert_all(history, list(projection.current(tx, run_ids).values()))
