"""Checking the whole database. It changes nothing, and holds up no running service."""

from itertools import islice

from teddy.contracts.findings import Validation
from teddy.runtime import Runtime
from teddy.store import checks

_MOST_LISTED = 1_000


def validate(runtime: Runtime) -> Validation:
    with runtime.db.read() as tx:
        findings = checks.findings(tx)
        listed = list(islice(findings, _MOST_LISTED))
        return Validation(total=len(listed) + sum(1 for _ in findings), findings=listed)
