"""Whether a handoff arrived, and when the pointer may move."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from teddy.contracts.receipts import Confirmation, Delivery, Handoff, Receipt
from teddy.contracts.runs import Reason
from teddy.contracts.values import CLOCK_TOLERANCE
from teddy.runs.rules.receipts import Chain

MAY_YET_BE_CONFIRMED = (
    Delivery.SENDING,
    Delivery.ACCEPTED,
    Delivery.UNCERTAIN,
    Delivery.UNCONFIRMED,
)


@dataclass(frozen=True, slots=True)
class Pointer:
    run_id: str
    receipt_digest: str
    pending: bool
    damaged: bool = False
    """Its receipt could not be believed. Only `resolve` clears this."""


@dataclass(frozen=True, slots=True)
class Mirror:
    id: int
    session: str
    position: int
    text_digest: str
    at: datetime
    confirmed_run: str | None = None


def confirms(mirror: Mirror, handoff: Handoff, now: datetime) -> bool:
    return (
        handoff.expects_mirror
        and handoff.origin is not None
        and mirror.session == handoff.origin.session
        and mirror.position > handoff.origin.high_water
        and mirror.text_digest == handoff.text_digest
        and handoff.at - CLOCK_TOLERANCE <= mirror.at <= now + CLOCK_TOLERANCE
    )


def supersedes(pending: Receipt, later: Receipt, mirrors: Sequence[Mirror], now: datetime) -> bool:
    """The supersede rule: run id, output digest, mirror and confirmation time must all agree."""
    if pending.handoff is None or later.handoff is None:
        return False
    if (later.run_id, later.handoff.text_digest) != (pending.run_id, pending.handoff.text_digest):
        return False
    if later.delivery is not Delivery.DELIVERED:
        return True
    return any(
        later.confirmation == Confirmation(mirror_id=mirror.id, at=mirror.at)
        and mirror.confirmed_run in (None, later.run_id)
        and confirms(mirror, pending.handoff, now)
        for mirror in mirrors
    )


def follow(
    pointer: Pointer, chain: Chain | None, mirrors: Sequence[Mirror], now: datetime
) -> Pointer:
    """Where a pending pointer stands, given all that is stored of the run that it names."""
    named = chain and chain.revisions.get(pointer.receipt_digest)
    if chain and not pointer.damaged:
        decided = chain.latest.decision is not None
        if decided or (named and supersedes(named, chain.latest, mirrors, now)):
            return Pointer(pointer.run_id, chain.latest_digest, chain.latest.delivery.open)
    return Pointer(pointer.run_id, pointer.receipt_digest, pending=True, damaged=True)


def reconcile(receipt: Receipt, mirrors: Sequence[Mirror], now: datetime) -> Receipt | None:
    """The next revision that a mirror or the passing of time calls for, if any."""
    if receipt.handoff and receipt.delivery in MAY_YET_BE_CONFIRMED:
        for mirror in mirrors:
            unused = mirror.confirmed_run in (None, receipt.run_id)
            if unused and confirms(mirror, receipt.handoff, now):
                proof = Confirmation(mirror_id=mirror.id, at=mirror.at)
                return receipt.revised(
                    now, Delivery.DELIVERED, Reason.DELIVERED, confirmation=proof, decision=None
                )
    if receipt.deadline is None or now < receipt.deadline:
        return None
    if receipt.delivery is Delivery.WAITING:
        return receipt.revised(now, Delivery.NOT_SENT, Reason.DELIVERY_FAILED)
    return receipt.revised(now, Delivery.UNCONFIRMED, Reason.DELIVERY_UNCONFIRMED)
