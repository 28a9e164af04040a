"""References, profiles and the ledger."""

from collections.abc import Iterator

from pydantic import BaseModel, ValidationError
from sqlalchemy import Column, exists, select

from teddy.contracts.findings import Finding, Problem
from teddy.contracts.profile import ProfileSettings
from teddy.contracts.runs import Fault, Reason, State
from teddy.db.columns import metadata
from teddy.db.database import Transaction
from teddy.db.rows import each, finding, pages, wherever
from teddy.profiles.tables import profiles
from teddy.runs import jobs, ledger
from teddy.runs.tables import executions, receipts, switches


def findings(tx: Transaction) -> Iterator[Finding]:
    if len(tx.scalars(select(switches.c.id))) != 1:
        yield finding(Problem.SWITCHES_MISSING, switches, None, None)
    yield from _orphans(tx)
    yield from invalid_settings(tx, profiles.c.id, ProfileSettings)
    yield from _ledger(tx)


def _orphans(tx: Transaction) -> Iterator[Finding]:
    """Foreign keys forbid them, but SQLite's own shell and `pg_restore` can turn those off."""
    for table in metadata.sorted_tables:
        for key in table.foreign_keys:
            orphaned = (key.parent.is_not(None), ~exists().where(key.column == key.parent))
            yield from wherever(tx, Problem.ROW_ORPHANED, table, *orphaned)


def invalid_settings(
    tx: Transaction, owner: Column[int], contract: type[BaseModel]
) -> Iterator[Finding]:
    for profile_id, settings in each(tx, select(owner, owner.table.c.settings)):
        try:
            contract.model_validate_json(settings, extra="ignore", context={"extra": "ignore"})
        except ValidationError:
            yield finding(Problem.SETTINGS_INVALID, owner.table, profile_id, None)


def _ledger(tx: Transaction) -> Iterator[Finding]:
    for page in pages(tx, select(executions.c.id)):
        for run in ledger.get(tx, [row.id for row in page]).values():
            if not run.makes_sense and not _resolved(tx, run.id):
                yield finding(Problem.EXECUTION_INVALID, executions, run.profile_id, run.id)

    with_claims = [job.name for job in jobs.every() if job.makes_claims]
    claiming = executions.c.job.in_(with_claims) & (executions.c.state == State.RUNNING)
    ended = executions.c.finished_at.is_not(None)
    yield from wherever(
        tx,
        Problem.EXECUTION_UNACCOUNTED,
        executions,
        claiming | ended,
        executions.c.fault.is_distinct_from(Fault.INTERNAL_ERROR),
        *(~claimed for job in jobs.every() for claimed in job.claimed(executions.c.id)),
        ~exists().where(receipts.c.run_id == executions.c.id),
    )


def _resolved(tx: Transaction, run_id: str) -> bool:
    claims = (each.batch for job in jobs.every() for each in job.records(tx, [run_id]).values())
    return any(claim and claim.cause is Reason.RESOLVED_BY_OPERATOR for claim in claims)
