"""When each service last finished its work."""

from datetime import datetime

from sqlalchemy import select

from teddy.db.database import Transaction
from teddy.runs.tables import pulses


def record(tx: Transaction, service: str) -> None:
    tx.upsert_all(pulses, [{"service": service, "at": tx.now()}])


def latest(tx: Transaction) -> dict[str, datetime]:
    return {row.service: row.at for row in tx.execute(select(pulses))}
