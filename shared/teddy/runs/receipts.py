"""Receipts: what came of a run that made no claim."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import select

from teddy.contracts.receipts import Receipt
from teddy.contracts.values import digest_of_canonical
from teddy.db.database import Transaction
from teddy.runs import changes
from teddy.runs.rules.receipts import Chain, StoredReceipt, verify
from teddy.runs.tables import receipts


def digest(receipt: Receipt) -> str:
    return digest_of_canonical(receipt.canonical())


def stored(tx: Transaction, run_ids: Collection[str]) -> defaultdict[str, list[StoredReceipt]]:
    """Each run's revisions as they are in the database, oldest first and unverified."""
    found: defaultdict[str, list[StoredReceipt]] = defaultdict(list)
    if run_ids:
        query = (
            select(receipts)
            .where(tx.among(receipts.c.run_id, run_ids))
            .order_by(receipts.c.revision)
        )
        for row in tx.execute(query):
            found[row.run_id].append(StoredReceipt(**row._asdict()))
    return found


def chains(tx: Transaction, run_ids: Collection[str]) -> dict[str, Chain]:
    """The runs whose receipts can be believed."""
    verified = {run_id: verify(rows) for run_id, rows in stored(tx, run_ids).items()}
    return {run_id: chain for run_id, chain in verified.items() if chain}


def write(tx: Transaction, revisions: Sequence[Receipt], now: datetime) -> None:
    """The profiles are locked. The primary key refuses a revision that exists."""
    bodies = {receipt: receipt.canonical() for receipt in revisions}
    rows = [
        {
            "run_id": receipt.run_id,
            "revision": receipt.revision,
            "profile_id": receipt.profile_id,
            "body": body,
            "digest": digest_of_canonical(body),
        }
        for receipt, body in bodies.items()
    ]
    tx.insert_all(receipts, rows)
    changes.note(tx, [receipt.run_id for receipt in revisions], now)
