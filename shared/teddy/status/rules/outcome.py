"""What became of a run, from the ledger, its receipt and the presence of its artifacts."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from teddy.contracts.receipts import Decision, Delivery, Receipt
from teddy.contracts.runs import Artifacts, Category, Counts, Fault, Job, Reason, RunItem
from teddy.runs.rules.descriptions import category_of
from teddy.runs.rules.ledger import Execution
from teddy.runs.rules.records import BatchSummary

_MOST_COUNTED = 1_000_000


@dataclass(frozen=True, slots=True)
class Evidence:
    """All that is stored about one run, but for its text."""

    run_id: str
    profile_id: int
    queued_at: datetime
    execution: Execution | None
    batch: BatchSummary | None
    revisions: tuple[Receipt, ...]
    """Its receipts, oldest first; none unless all are intact."""
    outbox: Delivery | None
    """The handoff's state as the delivery service sees it."""
    pointer_damaged: bool
    artifacts: Artifacts

    @property
    def receipt(self) -> Receipt | None:
        return self.revisions[-1] if self.revisions else None


class _Outcome(NamedTuple):
    reason: Reason
    open: bool = False
    closed_at: datetime | None = None
    deadline: datetime | None = None


def item(evidence: Evidence) -> RunItem:
    execution, batch, receipt = evidence.execution, evidence.batch, evidence.receipt
    outcome = _of_batch(batch, execution) if batch else _without_batch(evidence)
    # A receipt does not name its job. One that has lost its execution is most likely Dreaming's.
    stated_job = execution.job if execution else Job.DREAMING
    return RunItem(
        run_id=evidence.run_id,
        job=batch.job if batch and stated_job is not Job.UNKNOWN else stated_job,
        category=_category(outcome, _decision(evidence)),
        reason=outcome.reason,
        cause=batch.cause if batch else None,
        fault=_fault(evidence),
        decision=decision.value if (decision := _decision(evidence)) else None,
        manual=execution.manual if execution else False,
        queued_at=evidence.queued_at,
        started_at=execution.started_at if execution else None,
        finished_at=execution.finished_at if execution else None,
        closed_at=outcome.closed_at,
        deadline=outcome.deadline,
        retry_at=receipt.next_attempt_at if receipt and receipt.attempts else None,
        claim_age=batch.claim_age if batch else None,
        counts=_counts(batch, receipt),
        artifacts=evidence.artifacts,
    )


def _category(outcome: _Outcome, decision: Decision | None) -> Category:
    if outcome.reason is Reason.RESOLVED_BY_OPERATOR and decision is Decision.ASSUME_SENT:
        return Category.SENT
    return Category.PENDING if outcome.open else category_of(outcome.reason)


def _of_batch(batch: BatchSummary, execution: Execution | None) -> _Outcome:
    if batch.closed_at:
        decided = batch.cause is Reason.RESOLVED_BY_OPERATOR
        believed = decided or execution is None or execution.makes_sense
        reason = batch.reason if batch.reason and believed else Reason.UNKNOWN
        return _Outcome(reason, closed_at=batch.closed_at)
    if batch.uncertain:
        return _Outcome(Reason.LEDGER_UNCERTAIN)
    if execution and execution.state.live:
        return _Outcome(Reason.RUNNING, open=True, deadline=execution.deadline)
    return _Outcome(Reason.AWAITING_HEARTBEAT, open=True)


def _without_batch(evidence: Evidence) -> _Outcome:
    execution, receipt = evidence.execution, evidence.receipt
    if evidence.pointer_damaged:
        return _Outcome(Reason.RECEIPT_INTEGRITY_FAILURE)
    if execution and not execution.makes_sense:
        return _Outcome(Reason.UNKNOWN)
    if execution and execution.state.live:
        return _Outcome(Reason(execution.state), open=True, deadline=execution.deadline)
    if receipt and (evidence.outbox or Delivery.NONE) is receipt.delivery:
        if receipt.delivery.open:
            return _Outcome(receipt.reason, open=True, deadline=receipt.deadline)
        return _Outcome(receipt.reason, closed_at=receipt.at)
    if execution and execution.fault is Fault.INTERNAL_ERROR:
        return _Outcome(Reason.EXECUTION_FAILED, closed_at=execution.finished_at)
    return _Outcome(Reason.NO_VALID_RECEIPT)


def _fault(evidence: Evidence) -> Fault | None:
    if evidence.receipt and evidence.receipt.delivery is Delivery.UNCERTAIN:
        return Fault.CHANNEL_UNCLEAR
    return evidence.execution.fault if evidence.execution else None


def _decision(evidence: Evidence) -> Decision | None:
    if evidence.batch and evidence.batch.cause is Reason.RESOLVED_BY_OPERATOR:
        return Decision.RELEASE
    return evidence.receipt.decision if evidence.receipt else None


def _counts(batch: BatchSummary | None, receipt: Receipt | None) -> Counts:
    counts = {}
    if batch:
        counts = {
            "sources": batch.source_count,
            "passed_over": batch.passed_over,
            "lore": batch.lore_count,
        }
    elif receipt:
        counts = {"sources": receipt.source_count, "send_attempts": receipt.attempts}
    return Counts(**{name: min(max(count, 0), _MOST_COUNTED) for name, count in counts.items()})
