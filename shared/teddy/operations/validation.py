"""Checking the whole database. It changes nothing, and holds up no running service."""

from collections.abc import Iterator
from itertools import islice

from sqlalchemy import select

from teddy.contracts.findings import Finding, Validation
from teddy.conversations import checks as conversation_checks
from teddy.db.database import Transaction
from teddy.profiles.tables import profiles
from teddy.runs import checks as run_checks
from teddy.runs import jobs
from teddy.runtime import Runtime
from teddy.status import checks as status_checks

_MOST_LISTED = 1_000


def validate(runtime: Runtime) -> Validation:
    with runtime.db.read() as tx:
        findings = all_findings(tx)
        listed = list(islice(findings, _MOST_LISTED))
        total = len(listed) + sum(1 for _ in findings)
        concerned = profiles.c.id.in_({each.profile_id for each in listed})
        names = {
            row.id: row.name
            for row in tx.execute(select(*profiles.c["id", "name"]).where(concerned))
        }
    named = [each.model_copy(update={"profile": names.get(each.profile_id)}) for each in listed]
    return Validation(total=total, findings=named)


def all_findings(tx: Transaction) -> Iterator[Finding]:
    """Rows are streamed, so a database may be of any size."""
    yield from run_checks.findings(tx)
    yield from conversation_checks.findings(tx)
    for job in jobs.every():
        yield from job.findings(tx)
    yield from status_checks.findings(tx)
