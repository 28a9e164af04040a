"""Checking the whole database. It changes nothing, and holds up no running service."""

from itertools import islice

from sqlalchemy import select

from teddy.contracts.findings import Validation
from teddy.db import checks
from teddy.profiles.tables import profiles
from teddy.runtime import Runtime

_MOST_LISTED = 1_000


def validate(runtime: Runtime) -> Validation:
    with runtime.db.read() as tx:
        findings = checks.findings(tx)
        listed = list(islice(findings, _MOST_LISTED))
        total = len(listed) + sum(1 for _ in findings)
        concerned = profiles.c.id.in_({each.profile_id for each in listed})
        names = {
            row.id: row.name
            for row in tx.execute(select(*profiles.c["id", "name"]).where(concerned))
        }
    named = [each.model_copy(update={"profile": names.get(each.profile_id)}) for each in listed]
    return Validation(total=total, findings=named)
