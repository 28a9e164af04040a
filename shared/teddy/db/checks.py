"""Every invariant of the stored data. Rows are streamed, so a database may be of any size."""

from collections.abc import Iterator

from teddy.contracts.findings import Finding
from teddy.db.database import Transaction
from teddy.runs import checks as core
from teddy.runs import jobs
from teddy.status import checks as status


def findings(tx: Transaction) -> Iterator[Finding]:
    yield from core.findings(tx)
    for job in jobs.every():
        yield from job.findings(tx)
    yield from status.findings(tx)
