"""Whether the outbox, mirrors and pointers agree with the receipts, and the memos with them."""

from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import exists, select

from teddy.contracts.findings import Finding, Problem
from teddy.contracts.receipts import Confirmation, Delivery, Receipt
from teddy.conversations.tables import mirrors
from teddy.db.database import Transaction
from teddy.db.rows import AnyRow, finding, pages, wherever
from teddy.dreaming.rules.handoffs import Mirror, confirms
from teddy.dreaming.rules.memos import Did
from teddy.dreaming.tables import handoffs, memos, pointers
from teddy.language.digests import text_digest
from teddy.runs.receipts import chains
from teddy.runs.rules.receipts import Chain
from teddy.runs.tables import receipts


def findings(tx: Transaction) -> Iterator[Finding]:
    yield from _receipts(tx)
    yield from _handoffs(tx)
    yield from _pointers(tx)
    yield from _memos(tx)


def _receipts(tx: Transaction) -> Iterator[Finding]:
    in_outbox = exists().where(handoffs.c.run_id == receipts.c.run_id).label("in_outbox")
    for page in pages(tx, select(receipts.c.run_id, receipts.c.profile_id, in_outbox).distinct()):
        believed = chains(tx, [row.run_id for row in page])
        for row in page:
            if (chain := believed.get(row.run_id)) is None:
                yield finding(Problem.RECEIPT_CORRUPT, receipts, row.profile_id, row.run_id)
            elif chain.latest.handoff and not chain.latest.decision and not row.in_outbox:
                yield finding(Problem.HANDOFF_MISMATCH, receipts, row.profile_id, row.run_id)


def _handoffs(tx: Transaction) -> Iterator[Finding]:
    receipted = exists().where(receipts.c.run_id == handoffs.c.run_id)
    yield from wherever(tx, Problem.RECEIPT_CORRUPT, handoffs, ~receipted)

    still_open = handoffs.c.delivery.in_([state for state in Delivery if state.open])
    named = exists().where(pointers.c.run_id == handoffs.c.run_id, pointers.c.pending)
    yield from wherever(
        tx, Problem.HANDOFF_STRANDED, handoffs, still_open, ~named, handoffs.c.reminder_id.is_(None)
    )

    now = tx.now()
    for page in pages(tx, select(handoffs)):
        believed = chains(tx, [row.run_id for row in page])
        cited = select(mirrors).where(mirrors.c.id.in_([row.mirror_id for row in page]))
        proofs = {row.id: row for row in tx.execute(cited)}
        for row in (row for row in page if row.run_id in believed):
            receipt = believed[row.run_id].latest
            if not _agrees(row, receipt):
                yield finding(Problem.HANDOFF_MISMATCH, handoffs, row.profile_id, row.run_id)
            elif receipt.delivery is Delivery.DELIVERED and not _proves(
                proofs.get(row.mirror_id), receipt, now
            ):
                yield finding(Problem.MIRROR_MISMATCH, handoffs, row.profile_id, row.run_id)


def _agrees(row: AnyRow, receipt: Receipt) -> bool:
    if (row.profile_id, row.delivery) != (receipt.profile_id, receipt.delivery):
        return False
    if receipt.handoff is None or receipt.decision:
        return receipt.decision is not None
    if row.text is None and receipt.delivery is Delivery.WAITING:
        return False
    digests = {row.text_digest} if row.text is None else {row.text_digest, text_digest(row.text)}
    return digests == {receipt.handoff.text_digest}


def _proves(row: AnyRow | None, receipt: Receipt, now: datetime) -> bool:
    if row is None or receipt.handoff is None or row.profile_id != receipt.profile_id:
        return False
    mirror = Mirror(row.id, row.session, row.position, row.text_digest, row.at)
    cited = receipt.confirmation == Confirmation(mirror_id=mirror.id, at=mirror.at)
    return cited and confirms(mirror, receipt.handoff, now)


def _pointers(tx: Transaction) -> Iterator[Finding]:
    for page in pages(tx, select(pointers).where(pointers.c.pending)):
        believed = chains(tx, [row.run_id for row in page])
        for row in page:
            if row.damaged or not _names(row, believed.get(row.run_id)):
                yield finding(Problem.POINTER_BROKEN, pointers, row.profile_id, row.run_id)


def _memos(tx: Transaction) -> Iterator[Finding]:
    other = memos.alias()
    raised_before = exists().where(
        *(
            other.c[name] == memos.c[name]
            for name in ("profile_id", "entry_id", "first_day", "did")
        ),
        other.c.run_id < memos.c.run_id,
        other.c.expires_at > tx.now(),
        (other.c.day > other.c.last_day) == (memos.c.day > memos.c.last_day),
    )
    raised = memos.c.did == Did.RAISED
    yield from wherever(tx, Problem.OCCASION_REPEATED, memos, raised, raised_before)

    rehearsed = exists().where(memos.c.run_id == handoffs.c.run_id, memos.c.did == Did.REHEARSED)
    yield from wherever(tx, Problem.REHEARSAL_SENT, handoffs, rehearsed)


def _names(pointer: AnyRow, chain: Chain | None) -> bool:
    """Any revision will do: a stale pointer heals by itself."""
    if chain is None or chain.latest.profile_id != pointer.profile_id:
        return False
    return pointer.receipt_digest in chain.revisions or chain.latest.decision is not None
