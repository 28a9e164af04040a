"""Bringing handoffs and pointers up to date with the mirrors and the clock."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from sqlalchemy import ColumnElement, exists, select, tuple_, update

from teddy.conversations.tables import mirrors
from teddy.db.database import Transaction
from teddy.dreaming import pointers
from teddy.dreaming.receipts import append_receipts
from teddy.dreaming.rules import handoffs as rules
from teddy.dreaming.rules.handoffs import Mirror, Pointer
from teddy.dreaming.tables import handoffs
from teddy.dreaming.tables import pointers as pointer_rows
from teddy.runs import changes, receipts
from teddy.runs.rules.receipts import Chain

_TIMED = handoffs.c.deadline.is_not(None) | handoffs.c.next_attempt_at.is_not(None)


def reconcile(tx: Transaction, profile_ids: Collection[int], now: datetime) -> None:
    """The profiles are locked."""
    pending = {id: each for id, each in pointers.get(tx, profile_ids).items() if each.pending}
    unsettled = _unsettled(tx, profile_ids)
    chains = receipts.chains(tx, {*unsettled, *(pointer.run_id for pointer in pending.values())})
    candidates = _mirrors(tx, chains.values())

    followed = {
        id: rules.follow(pointer, _own(chains, id, pointer), candidates[id], now)
        for id, pointer in pending.items()
    }
    pointers.put(tx, {id: each for id, each in followed.items() if each != pending[id]}, now)
    held = {pointer.run_id for pointer in followed.values() if pointer.damaged}

    revisions = []
    for run_id in unsettled:
        if run_id in chains and run_id not in held:
            receipt = chains[run_id].latest
            if revision := rules.reconcile(receipt, candidates[receipt.profile_id], now):
                revisions.append(revision)
                if proof := revision.confirmation:
                    _spend(candidates[receipt.profile_id], proof.mirror_id, run_id)
    append_receipts(tx, revisions, now)

    stop_watching(tx, [id for id in unsettled if id not in chains or id in held], now)
    _mark_examined(tx, profile_ids)


def hold(tx: Transaction, profile_id: int) -> None:
    """Stops all work on a profile's handoffs until an operator resolves them."""
    now = tx.now()
    pending = update(pointer_rows).where(
        pointer_rows.c.profile_id == profile_id, pointer_rows.c.pending
    )
    changes.note(tx, tx.scalars(pending.values(damaged=True).returning(pointer_rows.c.run_id)), now)
    stop_watching(tx, _unsettled(tx, [profile_id], handoffs.c.reminder_id.is_(None)), now)
    # No decision frees a reminder, so it keeps its deadline, and is tried again after that.
    tx.execute(update(handoffs).filter_by(profile_id=profile_id).values(next_attempt_at=None))
    _mark_examined(tx, [profile_id])


def _mark_examined(tx: Transaction, profile_ids: Collection[int]) -> None:
    new = (mirrors.c.profile_id.in_(profile_ids), ~mirrors.c.examined)
    tx.execute(update(mirrors).where(*new).values(examined=True))


def _own(chains: dict[str, Chain], profile_id: int, pointer: Pointer) -> Chain | None:
    chain = chains.get(pointer.run_id)
    return chain if chain and chain.latest.profile_id == profile_id else None


def _unsettled(
    tx: Transaction, profile_ids: Collection[int], *where: ColumnElement[bool]
) -> list[str]:
    """Newest first, which gives the latest handoff the first right to a mirror."""
    mirrored = exists().where(
        mirrors.c.profile_id == handoffs.c.profile_id,
        mirrors.c.text_digest == handoffs.c.text_digest,
    )
    unsettled = _TIMED | (handoffs.c.delivery.in_(rules.MAY_YET_BE_CONFIRMED) & mirrored)
    query = select(handoffs.c.run_id).where(
        handoffs.c.profile_id.in_(profile_ids), unsettled, *where
    )
    return tx.scalars(query.order_by(handoffs.c.handed_at.desc()))


def _mirrors(tx: Transaction, chains: Collection[Chain]) -> defaultdict[int, list[Mirror]]:
    """By profile, the mirrors that have the text of one of these runs."""
    texts = {
        (receipt.profile_id, receipt.handoff.text_digest)
        for chain in chains
        for receipt in chain.revisions.values()
        if receipt.handoff
    }
    found: defaultdict[int, list[Mirror]] = defaultdict(list)
    if texts:
        query = (
            select(mirrors, handoffs.c.run_id)
            .outerjoin(handoffs, handoffs.c.mirror_id == mirrors.c.id)
            .where(tuple_(mirrors.c.profile_id, mirrors.c.text_digest).in_(texts))
        )
        for row in tx.execute(query.order_by(mirrors.c.id)):
            mirror = Mirror(row.id, row.session, row.position, row.text_digest, row.at, row.run_id)
            found[row.profile_id].append(mirror)
    return found


def _spend(candidates: list[Mirror], mirror_id: int, run_id: str) -> None:
    candidates[:] = [
        replace(each, confirmed_run=run_id) if each.id == mirror_id else each for each in candidates
    ]


def stop_watching(tx: Transaction, run_ids: Collection[str], now: datetime) -> None:
    """A handoff whose receipt cannot be believed waits for an operator, not for the clock."""
    if run_ids:
        timed = update(handoffs).where(handoffs.c.run_id.in_(run_ids), _TIMED)
        stopped = timed.values(next_attempt_at=None, deadline=None).returning(handoffs.c.run_id)
        changes.note(tx, tx.scalars(stopped), now)
