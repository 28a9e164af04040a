"""Every invariant of the stored data. Rows are streamed, so a database may be of any size."""

from collections.abc import Iterator

from teddy.ambient import checks as ambient
from teddy.contracts.findings import Finding
from teddy.db.database import Transaction
from teddy.dreaming import checks as dreaming
from teddy.runs import checks as core
from teddy.status import checks as status


def findings(tx: Transaction) -> Iterator[Finding]:
    for subject in (core, ambient, dreaming, status):
        yield from subject.findings(tx)
