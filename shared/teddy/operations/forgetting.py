"""Forgetting all that a profile's owner has said, and all that came of it.

The settings stay, and so does the history, which holds no text and by which the gates count.
"""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import ColumnElement, Table, delete, select

from teddy.contracts.values import Contract
from teddy.conversations import clock, pruning, sources
from teddy.db import revisions
from teddy.db.columns import holds
from teddy.db.database import Transaction
from teddy.db.scrub import scrub
from teddy.profiles import profiles
from teddy.queues import Service
from teddy.runs import end_runs, expiry, jobs, ledger
from teddy.runs.tables import outputs
from teddy.runtime import Runtime
from teddy.tables import metadata


class Forgotten(Contract):
    sources: int
    scenes: int
    lore: int
    runs_cancelled: int
    forgotten_until: datetime
    """Intake ignores every message dated up to here."""


def forget(runtime: Runtime, name: str) -> Forgotten:
    with runtime.db.write() as tx:
        revisions.refuse_newer(tx)
        id, now = profiles.get(tx, name, lock=True).id, tx.now()
        # The ledger's fence then turns away whatever a model still answers.
        live = [(run, end_runs.CANCELLED) for run in ledger.live(tx, [id])]
        cancelled = set(end_runs.end(tx, live, now))
        for job in jobs.every():
            cancelled.update(job.forget(tx, profiles.get(tx, name), now))
        profile = clock.put_back(tx, profiles.get(tx, name), now)
        # An agent's clock may be a little ahead, and this one may be far behind.
        until = max(now, sources.latest_time(tx, id), profile.forgotten_until)
        profiles.save(tx, [replace(profile, forgotten_until=until)])
        expiry.answers(tx, now, _belongs(outputs, id))
        pruning.before_forgetting(tx, id)
        deleted = _delete_rows(tx, id)
    scrub(runtime.db)
    runtime.nudge(Service.STATUS)
    return Forgotten(
        sources=deleted["sources"],
        scenes=deleted["scenes"],
        lore=deleted["lore"],
        runs_cancelled=len(cancelled),
        forgotten_until=until,
    )


def _delete_rows(tx: Transaction, profile_id: int) -> dict[str, int]:
    """How many went from each table."""
    return {
        table.name: tx.execute(delete(table).where(_belongs(table, profile_id))).rowcount
        for table in reversed(metadata.sorted_tables)
        if holds(table).forgotten
    }


def _belongs(table: Table, profile_id: int) -> ColumnElement[bool]:
    """A table that does not name the profile refers to one that does."""
    if "profile_id" in table.c:
        return table.c.profile_id == profile_id
    (key,) = table.foreign_keys
    return key.parent.in_(select(key.column).where(_belongs(key.column.table, profile_id)))
