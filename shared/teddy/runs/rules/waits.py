"""What a profile is waiting for, and until when."""

from datetime import datetime

from teddy.contracts.runs import Reason, RunItem, Waiting
from teddy.contracts.status import Wait
from teddy.contracts.values import FOREVER
from teddy.runs.rules import descriptions

RESOLVABLE = (
    Reason.LEDGER_UNCERTAIN,
    Reason.RECEIPT_INTEGRITY_FAILURE,
    Reason.AWAITING_SEND,
    Reason.DELIVERY_CONFIRMATION_PENDING,
)


def wait(reason: Waiting | Reason, until: datetime | None = None, run: str | None = None) -> Wait:
    sentence, advice = descriptions.of(reason)
    return Wait(
        reason=reason,
        until=until if until and until < FOREVER else None,
        run_id=run,
        resolvable=reason in RESOLVABLE,
        meaning=sentence,
        advice=advice,
    )


def on_run(run: RunItem, probe_at: datetime | None) -> Wait:
    """`probe_at` is when the endpoint is tried again, if the run needs it and it is down."""
    if probe_at and run.reason is Reason.QUEUED:
        return wait(Reason.MODEL_UNAVAILABLE, probe_at, run.run_id)
    return wait(run.reason, run.deadline, run.run_id)
