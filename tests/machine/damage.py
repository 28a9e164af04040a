"""Ways to damage the rows of one run. Each gives the statement that does it."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, func, select, update

from teddy.ambient.tables import batches
from teddy.contracts.values import LONG_AGO
from teddy.conversations.tables import sources
from teddy.dreaming.tables import handoffs, pointers
from teddy.runs.tables import executions, outputs, receipts

_FAR_AHEAD = datetime.now(UTC) + timedelta(days=3_650)


def _set(column, **values):
    return lambda run_id: update(column.table).where(column == run_id).values(**values)


def _lose(column):
    return lambda run_id: delete(column.table).where(column == run_id)


def _lose_latest_receipt(run_id):
    revisions = receipts.alias()
    latest = select(func.max(revisions.c.revision)).where(revisions.c.run_id == run_id)
    return _lose(receipts.c.run_id)(run_id).where(receipts.c.revision == latest.scalar_subquery())


def _make_pointer_stale(run_id):
    first = select(receipts.c.digest).where(receipts.c.run_id == run_id, receipts.c.revision == 1)
    digest = func.coalesce(first.scalar_subquery(), "")
    return _set(pointers.c.run_id, receipt_digest=digest, pending=True)(run_id)


OF_AN_EXECUTION = {
    "execution lost": _lose(executions.c.id),
    "execution in no known state": _set(executions.c.id, state="levitating"),
    "execution finished in the future": _set(executions.c.id, finished_at=_FAR_AHEAD),
}
OF_A_BATCH = OF_AN_EXECUTION | {
    "execution of another job": _set(executions.c.id, job="dreaming", slot=None),
    "claim dated in the future": _set(batches.c.run_id, claimed_at=_FAR_AHEAD),
    "packet altered": _set(batches.c.run_id, packet=batches.c.packet + " "),
    "sources lost": _lose(sources.c.claimed_by),
    "sources altered": _set(sources.c.claimed_by, user_text="Something else."),
    "sources consumed": _set(sources.c.claimed_by, consumed_by="another"),
    "answer lost": _lose(outputs.c.run_id),
}
OF_A_HANDOFF = OF_AN_EXECUTION | {
    "receipts altered": _set(receipts.c.run_id, body=receipts.c.body + " "),
    "receipts lost": _lose(receipts.c.run_id),
    "latest receipt lost": _lose_latest_receipt,
    "pointer stale": _make_pointer_stale,
    "pointer names no receipt": _set(pointers.c.run_id, receipt_digest="0"),
    "pointer lost": _lose(pointers.c.run_id),
    "outbox text altered": _set(handoffs.c.run_id, text="Something else."),
    "outbox wound back": _set(handoffs.c.run_id, delivery="waiting", next_attempt_at=LONG_AGO),
    "outbox row lost": _lose(handoffs.c.run_id),
}
