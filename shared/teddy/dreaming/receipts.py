"""A handoff's receipts. A revision commits with the outbox row and the pointer that describe it."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import bindparam, func, update

from teddy.contracts.receipts import Delivery, Receipt
from teddy.db.database import Transaction
from teddy.dreaming import memos
from teddy.dreaming.tables import handoffs, pointers
from teddy.runs.receipts import digest, write


def append_receipts(tx: Transaction, revisions: Sequence[Receipt], now: datetime) -> None:
    """The profiles are locked."""
    write(tx, revisions, now)
    if of_handoffs := [each for each in revisions if each.delivery is not Delivery.NONE]:
        _update_outbox(tx, of_handoffs)
        _move_pointers(tx, of_handoffs)
        memos.note_unsent(tx, [e.run_id for e in of_handoffs if e.delivery is Delivery.NOT_SENT])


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
            "next_attempt_at": receipt.next_attempt_at,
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
