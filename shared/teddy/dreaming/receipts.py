"""Receipts. A revision commits together with the outbox row and the pointer that describe it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import bindparam, func, select, update

from teddy.contracts.receipts import Delivery, Receipt
from teddy.contracts.values import digest_of_canonical
from teddy.db.database import Transaction
from teddy.dreaming.rules.sending import next_attempt_at
from teddy.dreaming.tables import handoffs, pointers
from teddy.runs import changes
from teddy.runs.rules.receipts import Chain, StoredReceipt, verify
from teddy.runs.tables import receipts


def digest(receipt: Receipt) -> str:
    return digest_of_canonical(receipt.canonical())


def stored(tx: Transaction, run_ids: Collection[str]) -> defaultdict[str, list[StoredReceipt]]:
    """Each run's revisions as they are in the database, oldest first and unverified."""
    found: defaultdict[str, list[StoredReceipt]] = defaultdict(list)
    if run_ids:
        query = select(receipts).where(receipts.c.run_id.in_(run_ids)).order_by(receipts.c.revision)
        for row in tx.execute(query):
            found[row.run_id].append(StoredReceipt(**row._asdict()))
    return found


def chains(tx: Transaction, run_ids: Collection[str]) -> dict[str, Chain]:
    """The runs whose receipts can be believed."""
    verified = {run_id: verify(rows) for run_id, rows in stored(tx, run_ids).items()}
    return {run_id: chain for run_id, chain in verified.items() if chain}


def append(tx: Transaction, revisions: Sequence[Receipt], now: datetime) -> None:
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
    if of_handoffs := [each for each in revisions if each.delivery is not Delivery.NONE]:
        _update_outbox(tx, of_handoffs)
        _move_pointers(tx, of_handoffs)


def _update_outbox(tx: Transaction, revisions: Sequence[Receipt]) -> None:
    attempted = bindparam("_attempted_at", type_=handoffs.c.attempted_at.type)
    statement = (
        update(handoffs)
        .where(handoffs.c.run_id == bindparam("_run_id"))
        .values(attempted_at=func.coalesce(attempted, handoffs.c.attempted_at))
    )
    rows = [
        {
            "_run_id": receipt.run_id,
            "_attempted_at": receipt.at if receipt.delivery is Delivery.SENDING else None,
            "delivery": receipt.delivery,
            "next_attempt_at": next_attempt_at(receipt),
            "deadline": receipt.deadline,
            "mirror_id": receipt.confirmation and receipt.confirmation.mirror_id,
        }
        for receipt in revisions
    ]
    tx.execute(statement, rows)


def _move_pointers(tx: Transaction, revisions: Sequence[Receipt]) -> None:
    """Only a pointer that names the run moves, so one run's end never frees another's."""
    statement = update(pointers).where(
        pointers.c.profile_id == bindparam("_profile_id"),
        pointers.c.run_id == bindparam("_run_id"),
        ~pointers.c.damaged,
    )
    rows = [
        {
            "_profile_id": receipt.profile_id,
            "_run_id": receipt.run_id,
            "receipt_digest": digest(receipt),
            "pending": receipt.delivery.open,
        }
        for receipt in revisions
    ]
    tx.execute(statement, rows)
