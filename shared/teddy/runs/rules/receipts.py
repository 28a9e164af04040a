"""Whether a run's stored receipts can be believed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import ValidationError

from teddy.contracts.receipts import Decision, Delivery, Receipt, Result
from teddy.contracts.runs import Category, Reason
from teddy.contracts.values import digest_of_canonical
from teddy.runs.rules.descriptions import category_of
from teddy.runs.rules.ledger import Execution


@dataclass(frozen=True, slots=True)
class StoredReceipt:
    run_id: str
    revision: int
    profile_id: int
    body: str
    digest: str


@dataclass(frozen=True, slots=True)
class Chain:
    """A run's revisions by digest, oldest first, all of them intact."""

    revisions: dict[str, Receipt]

    @property
    def latest(self) -> Receipt:
        return self.revisions[self.latest_digest]

    @property
    def latest_digest(self) -> str:
        return next(reversed(self.revisions))


def verify(stored: Sequence[StoredReceipt]) -> Chain | None:
    """None if a revision is missing, malformed or altered.

    An operator's decision answers for all that came before it, so the chain starts there.
    """
    revisions: dict[str, Receipt] = {}
    for expected, row in enumerate(reversed(stored)):
        receipt = _read(row)
        if receipt is None or row.revision != stored[-1].revision - expected:
            return None
        revisions[row.digest] = receipt
        if receipt.revision == 1 or receipt.decision:
            return Chain(dict(reversed(revisions.items())))
    return None


def believable(stored: Sequence[StoredReceipt]) -> tuple[Receipt, ...]:
    """The chain, after what came before a decision if that is intact too."""
    if (chain := verify(stored)) is None:
        return ()
    return *believable(stored[: -len(chain.revisions)]), *chain.revisions.values()


def without_handoff(run: Execution, reason: Reason, now: datetime, sources: int = 0) -> Receipt:
    return Receipt(
        run_id=run.id,
        profile_id=run.profile_id,
        at=now,
        result=Result.SILENT if category_of(reason) is Category.SUPPRESSED else Result.FAILED,
        reason=reason,
        source_count=sources,
    )


def decided(
    run_id: str, profile_id: int, stored: Sequence[StoredReceipt], decision: Decision, now: datetime
) -> Receipt:
    """The revision that records an operator's decision. It keeps what can still be believed."""
    delivery = Delivery.UNCONFIRMED if decision is Decision.ASSUME_SENT else Delivery.NOT_SENT
    reason = Reason.RESOLVED_BY_OPERATOR
    if chain := verify(stored):
        return chain.latest.revised(now, delivery, reason, decision=decision, confirmation=None)
    return Receipt(
        run_id=run_id,
        profile_id=profile_id,
        revision=stored[-1].revision + 1 if stored else 1,
        at=now,
        result=Result.HANDOFF,
        reason=reason,
        delivery=delivery,
        decision=decision,
    )


def _read(row: StoredReceipt) -> Receipt | None:
    if digest_of_canonical(row.body) != row.digest:
        return None
    try:
        receipt = Receipt.model_validate_json(row.body)
    except ValidationError:
        return None
    filed_as = (row.run_id, row.revision, row.profile_id)
    in_place = (receipt.run_id, receipt.revision, receipt.profile_id) == filed_as
    whole = receipt.delivery is not Delivery.UNKNOWN and (
        not receipt.delivery.open or (receipt.handoff is not None and receipt.deadline is not None)
    )
    return receipt if in_place and whole else None
