"""Every invariant of the stored data. Rows are streamed, so a database may be of any size."""

from collections.abc import Iterator

from teddy.contracts.findings import Finding
from teddy.store.checks import ambient, core, dreaming, status
from teddy.store.database import Transaction


def findings(tx: Transaction) -> Iterator[Finding]:
    for subject in (core, ambient, dreaming, status):
        yield from subject.findings(tx)
