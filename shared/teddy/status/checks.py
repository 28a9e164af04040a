"""Whether the history says what the evidence says. A run with a change still to project may not."""

from collections.abc import Iterator

from sqlalchemy import exists, func, select

from teddy.contracts.findings import Finding, Problem
from teddy.db.database import Transaction
from teddy.db.rows import finding, pages, wherever
from teddy.runs.tables import changes, executions
from teddy.status import projection
from teddy.status.tables import history, tallies


def findings(tx: Transaction) -> Iterator[Finding]:
    changed = select(changes.c.run_id)
    for page in pages(tx, select(history.c.run_id).except_(changed).subquery().select()):
        run_ids = [row.run_id for row in page]
        current = projection.current(tx, run_ids)
        for id, entry in projection.stored(tx, run_ids).items():
            if not entry.items() <= current.get(id, {}).items():
                yield finding(Problem.HISTORY_WRONG, history, entry["profile_id"], id)

    unprojected = select(executions.c.id).except_(select(history.c.run_id), changed)
    yield from wherever(tx, Problem.HISTORY_WRONG, executions, executions.c.id.in_(unprojected))

    alike = [history.c[column.name] for column in tallies.primary_key]
    counted, stated = select(*alike, func.count()).group_by(*alike), select(tallies)
    if any(
        tx.execute(select(exists(counted.except_(stated)), exists(stated.except_(counted)))).one()
    ):
        yield finding(Problem.HISTORY_WRONG, tallies, None, None)
