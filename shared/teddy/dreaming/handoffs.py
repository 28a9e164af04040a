"""The outbox."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import func, select

from teddy.contracts.profile import MOST_MESSAGES
from teddy.contracts.receipts import Delivery, Receipt
from teddy.db.database import Transaction
from teddy.dreaming import pointers
from teddy.dreaming.receipts import append_receipts
from teddy.dreaming.rules.handoffs import Pointer
from teddy.dreaming.tables import handoffs
from teddy.language.digests import gist_digest, text_digest
from teddy.runs import receipts


class Outgoing(NamedTuple):
    receipt: Receipt
    text: str
    is_test: bool = False
    reminder: tuple[int, datetime] | None = None
    """Its id and its time."""


@dataclass(frozen=True, slots=True)
class PastMessage:
    run_id: str
    at: datetime
    gist: str
    text: str | None = field(repr=False)


def open_all(tx: Transaction, outgoing: Sequence[Outgoing], now: datetime) -> None:
    """The profiles are locked, and but for a reminder their pointers are free."""
    rows = [
        {
            "run_id": receipt.run_id,
            "profile_id": receipt.profile_id,
            "is_test": is_test,
            "text": text,
            "text_digest": text_digest(text),
            "gist": gist_digest(text),
            "handed_at": now,
            "delivery": receipt.delivery,
            "reminder_id": reminder and reminder[0],
            "reminder_at": reminder and reminder[1],
        }
        for receipt, text, is_test, reminder in outgoing
    ]
    tx.insert_all(handoffs, rows)
    append_receipts(tx, [each.receipt for each in outgoing], now)
    first = (each.receipt for each in outgoing if not each.reminder)
    named = {each.profile_id: Pointer(each.run_id, receipts.digest(each), True) for each in first}
    pointers.put(tx, named, now)


def maybe_sent(
    tx: Transaction, profile_ids: Collection[int]
) -> defaultdict[int, list[PastMessage]]:
    """The latest messages that each owner may have received, newest first: Dreaming's own."""
    latest_first = handoffs.c.handed_at.desc()
    rank = func.row_number().over(partition_by=handoffs.c.profile_id, order_by=latest_first)
    ranked = (
        select(handoffs, rank.label("rank"))
        .where(handoffs.c.profile_id.in_(profile_ids))
        .where(handoffs.c.delivery != Delivery.NOT_SENT, ~handoffs.c.is_test)
        .where(handoffs.c.reminder_id.is_(None))
        .subquery()
    )
    found: defaultdict[int, list[PastMessage]] = defaultdict(list)
    for row in tx.execute(select(ranked).where(ranked.c.rank <= MOST_MESSAGES).order_by("rank")):
        at = row.attempted_at or row.handed_at
        found[row.profile_id].append(PastMessage(row.run_id, at, row.gist, row.text))
    return found


def states(tx: Transaction, run_ids: Collection[str]) -> dict[str, Delivery]:
    query = select(handoffs.c.run_id, handoffs.c.delivery).where(handoffs.c.run_id.in_(run_ids))
    return {row.run_id: Delivery(row.delivery) for row in tx.execute(query)}


def texts(tx: Transaction, profile_id: int, run_ids: Collection[str]) -> dict[str, str]:
    """As far as they are still kept."""
    kept = (handoffs.c.profile_id == profile_id, handoffs.c.text.is_not(None))
    query = select(handoffs.c.run_id, handoffs.c.text).where(handoffs.c.run_id.in_(run_ids), *kept)
    return {row.run_id: row.text for row in tx.execute(query)} if run_ids else {}


def waiting_tests(tx: Transaction, profile_id: int) -> list[str]:
    own = {"profile_id": profile_id, "is_test": True, "delivery": Delivery.WAITING}
    return tx.scalars(select(handoffs.c.run_id).filter_by(**own))
