"""Gathering what is stored about runs, without loading any of their text."""

from collections.abc import Collection, Mapping

from sqlalchemy import select

from teddy.contracts.runs import Artifacts, RunItem, shown_id
from teddy.db.database import Transaction, is_transient
from teddy.logs import log
from teddy.runs import jobs, ledger, receipts
from teddy.runs.rules.ledger import Execution
from teddy.runs.rules.receipts import believable
from teddy.runs.rules.records import Records
from teddy.runs.tables import outputs
from teddy.status.rules import outcome
from teddy.status.rules.outcome import Evidence

_NONE = Records()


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


def items(tx: Transaction, run_ids: Collection[str]) -> list[RunItem]:
    return [outcome.item(found) for found in gather(tx, run_ids).values()]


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
    records: dict[str, Records] = {}
    for job in jobs.every():
        if unknown := [id for id in run_ids if id not in records]:
            records |= job.records(tx, unknown)
    answered = set(tx.scalars(select(outputs.c.run_id).where(tx.among(outputs.c.run_id, run_ids))))
    stored = receipts.stored(tx, [id for id in run_ids if not records.get(id, _NONE).batch])

    found = {}
    for id in run_ids:
        execution, own, chain = executions.get(id), records.get(id, _NONE), believable(stored[id])
        if (batch := own.batch) and own.profile_id:
            profile_id = own.profile_id
            queued_at = execution.queued_at if execution else batch.claimed_at
        elif execution:
            profile_id, queued_at = execution.profile_id, execution.queued_at
        elif chain:
            profile_id, queued_at = chain[-1].profile_id, chain[-1].at
        else:
            continue
        found[id] = Evidence(
            run_id=id,
            profile_id=profile_id,
            queued_at=queued_at,
            execution=execution,
            batch=batch,
            revisions=chain,
            outbox=own.outbox,
            pointer_damaged=own.pointer_damaged,
            artifacts=Artifacts(
                packet=own.has_packet,
                output=id in answered,
                scene=own.has_scene,
                receipt=bool(batch.closed_at if batch else chain),
            ),
        )
    return found
