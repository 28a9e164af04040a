"""Looking at runs again that announced no change: damage never does."""

from sqlalchemy import select

from teddy.ambient.tables import batches
from teddy.contracts.runs import shown_id
from teddy.db.database import Transaction
from teddy.logs import log
from teddy.runs.tables import executions, receipts
from teddy.runtime import Runtime
from teddy.status import projection
from teddy.status.tables import audit, history
from teddy_status.follow import SET_SIZE

_KNOWN_IN = (executions.c.id, batches.c.run_id, receipts.c.run_id, history.c.run_id)


def step(runtime: Runtime, size: int = SET_SIZE) -> None:
    """Checks the next runs against their evidence, and starts over after the last."""
    with projection.alone(runtime.db) as tx:
        after = tx.execute(select(audit.c.after_run_id)).scalar() or ""
        run_ids = _runs_after(tx, after, size)
        old, new = projection.stored(tx, run_ids), projection.current(tx, run_ids)
        right = {id for id in old.keys() & new.keys() if old[id].items() <= new[id].items()}
        old, new = ({id: rows[id] for id in rows.keys() - right} for rows in (old, new))
        projection.replace(tx, old, new)
        if (reached := run_ids[-1] if len(run_ids) == size else "") != after:
            tx.upsert_all(audit, [{"id": 1, "after_run_id": reached}])
    for id, entry in new.items():
        if entry["category"] == "unresolved":
            facts = {"run_id": shown_id(id), "reason": entry["reason"]}
            log.warning("the audit found a run that cannot be accounted for", extra=facts)


def rebuild(runtime: Runtime) -> int:
    """Writes the whole projection anew, a set at a time, and says how many runs it holds."""
    after, total = "", 0
    while True:
        with projection.alone(runtime.db) as tx:
            if not (run_ids := _runs_after(tx, after, SET_SIZE)):
                projection.recount(tx)
                return total
            new = projection.current(tx, run_ids)
            projection.replace(tx, projection.stored(tx, run_ids), new)
        after, total = run_ids[-1], total + len(new)


def _runs_after(tx: Transaction, after: str, limit: int) -> list[str]:
    """Any one trace of a run is enough to find it."""
    first, *others = (
        select(id.label("id")).where(id > after).distinct().order_by(id).limit(limit).subquery()
        for id in _KNOWN_IN
    )
    known = select(first).union(*map(select, others))
    return tx.scalars(known.order_by("id").limit(limit))
