"""Gathering what is stored about runs, without loading any of their text."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Row, select

from teddy.ambient.tables import batches, scenes
from teddy.contracts.runs import Artifacts, Reason, shown_id
from teddy.db.database import Transaction, is_transient
from teddy.dreaming import handoffs, receipts
from teddy.dreaming.tables import pointers
from teddy.logs import log
from teddy.runs import ledger
from teddy.runs.rules.ledger import Execution
from teddy.runs.rules.receipts import verify
from teddy.runs.tables import outputs
from teddy.status.rules.outcome import BatchSummary, Evidence

_BATCH = select(
    *(column for column in batches.c if column is not batches.c.packet),
    batches.c.packet.is_not(None).label("has_packet"),
    scenes.c.run_id.is_not(None).label("has_scene"),
).outerjoin_from(batches, scenes)


def gather(tx: Transaction, run_ids: Collection[str]) -> dict[str, Evidence]:
    """A run of which nothing is stored is left out. An unreadable one spoils no other."""
    try:
        return _gather(tx, run_ids, ledger.get(tx, run_ids))
    except Exception as error:
        if is_transient(error):
            raise
        if len(ids := list(run_ids)) > 1:
            return gather(tx, ids[::2]) | gather(tx, ids[1::2])
        log.exception("a run's records cannot be read", extra={"run_id": shown_id(ids[0])})
    return _unreadable(tx, ids[0])


def _unreadable(tx: Transaction, run_id: str) -> dict[str, Evidence]:
    """What can still be said. The batch, if it can be read, knows whether the run is held."""
    if (run := ledger.outline(tx, run_id)) is None:
        return {}
    try:
        return _gather(tx, [run_id], {run_id: run})
    except Exception as error:
        if is_transient(error):
            raise
    bare = Evidence(run_id, run.profile_id, run.queued_at, run, None, (), None, False, Artifacts())
    return {run_id: bare}


def _gather(
    tx: Transaction, run_ids: Collection[str], executions: Mapping[str, Execution]
) -> dict[str, Evidence]:
    batch_rows = {
        row.run_id: row for row in tx.execute(_BATCH.where(batches.c.run_id.in_(run_ids)))
    }
    answered = set(tx.scalars(select(outputs.c.run_id).where(outputs.c.run_id.in_(run_ids))))

    others = [id for id in run_ids if id not in batch_rows]
    stored = receipts.stored(tx, others)
    outbox = handoffs.states(tx, others) if others else {}
    damaged = select(pointers.c.run_id).where(pointers.c.pending, pointers.c.damaged)
    held = set(tx.scalars(damaged.where(pointers.c.run_id.in_(others)))) if others else set()

    found = {}
    for id in run_ids:
        execution, batch, chain = executions.get(id), batch_rows.get(id), verify(stored[id])
        if batch:
            profile_id = batch.profile_id
            queued_at = execution.queued_at if execution else batch.claimed_at
        elif execution:
            profile_id, queued_at = execution.profile_id, execution.queued_at
        elif chain:
            profile_id, queued_at = chain.latest.profile_id, chain.latest.at
        else:
            continue
        found[id] = Evidence(
            run_id=id,
            profile_id=profile_id,
            queued_at=queued_at,
            execution=execution,
            batch=_summary(batch) if batch else None,
            revisions=tuple(chain.revisions.values()) if chain else (),
            outbox=outbox.get(id),
            pointer_damaged=id in held,
            artifacts=Artifacts(
                packet=bool(batch and batch.has_packet),
                output=id in answered,
                scene=bool(batch and batch.has_scene),
                receipt=bool(batch.closed_at if batch else chain),
            ),
        )
    return found


def _summary(row: Row[*tuple[Any, ...]]) -> BatchSummary:
    return BatchSummary(
        claimed_at=row.claimed_at,
        closed_at=row.closed_at,
        uncertain=row.uncertain_since is not None,
        cause=row.cause and Reason(row.cause),
        reason=row.reason and Reason(row.reason),
        source_count=int(row.source_count),
        passed_over=int(row.passed_over),
        lore_count=int(row.lore_count),
    )
