"""The steps that a run went through."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from teddy.contracts.receipts import Delivery, Receipt
from teddy.contracts.runs import Reason, RunItem, State
from teddy.contracts.status import Event, Step
from teddy.runs.rules.descriptions import STEPS
from teddy.status.rules.outcome import Evidence


def timeline(run: RunItem, evidence: Evidence) -> list[Event]:
    steps = [*_of_ledger(run, evidence), *_of_receipts(evidence.revisions)]
    return [Event(at=at, step=step, meaning=STEPS[step]) for at, step in steps]


def _of_ledger(run: RunItem, evidence: Evidence) -> Iterator[tuple[datetime, Step]]:
    yield run.queued_at, Step.QUEUED
    if run.started_at:
        yield run.started_at, Step.STARTED
    state = evidence.execution.state if evidence.execution else State.UNKNOWN
    if run.finished_at and state is not State.UNKNOWN and not state.live:
        yield run.finished_at, Step(state)
    if evidence.batch and run.closed_at:
        if run.reason is Reason.RESOLVED_BY_OPERATOR:
            yield run.closed_at, Step.RESOLVED
        elif run.reason is Reason.SOURCES_READ:
            yield run.closed_at, Step.NOTES_TAKEN
        else:
            yield run.closed_at, Step.SCENE_PUBLISHED if run.artifacts.scene else Step.BATCH_CLOSED


def _of_receipts(revisions: Sequence[Receipt]) -> Iterator[tuple[datetime, Step]]:
    for receipt in revisions:
        if receipt.decision:
            yield receipt.at, Step.RESOLVED
        elif receipt.delivery is Delivery.NONE:
            yield receipt.at, Step.RECEIPT_WRITTEN
        elif receipt.delivery is Delivery.WAITING:
            yield receipt.at, Step.RETRY_PLANNED if receipt.attempts else Step.HANDED_OFF
        else:
            yield receipt.at, Step(receipt.delivery)
