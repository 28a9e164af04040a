"""Erasing an entry, an exchange or a conversation, and saying beforehand what would go."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from babel.dates import format_timedelta
from sqlalchemy import select

from teddy.contracts.ambient import Source
from teddy.contracts.memory import Entry
from teddy.contracts.values import Contract
from teddy.conversations import erasure, sources
from teddy.db import revisions
from teddy.db.database import Transaction
from teddy.db.scrub import scrub
from teddy.db.sets import split
from teddy.errors import NotFound
from teddy.memory import entry_queries, statement_store
from teddy.memory import erasure as book_erasure
from teddy.memory.erasure import Resting
from teddy.operations.profiles import merged
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.queues import Service
from teddy.runs import end_runs, expiry, jobs, ledger
from teddy.runs.tables import executions, outputs
from teddy.runtime import Runtime

_SHOWN = 5
_SOON = timedelta(days=1)


class Erasure(Contract):
    """What goes."""

    entries: list[Entry]
    source_count: int
    sources: list[Source]
    """The latest few, shortened."""


class Expiring(Contract):
    """What a shorter `memory.keep_conversations` would erase."""

    keep: timedelta
    soon: int
    """The sources that would go within a day."""
    total: int

    @property
    def warning(self) -> str:
        term = format_timedelta(self.keep, threshold=2, locale="en")
        return (
            f"keeping conversations for {term} erases {self.soon:,} of the {self.total:,} "
            "stored exchanges for good, at once or within a day"
        )


@dataclass(frozen=True)
class _Plan:
    source_ids: list[int]
    resting: Resting
    session_id: int | None = None
    """Of a conversation that goes whole."""


def entry(runtime: Runtime, name: str, entry_id: int, *, dry_run: bool = False) -> Erasure:
    """It takes the exchanges that it cites with it, but no other entry."""
    with runtime.db.read() if dry_run else runtime.db.write() as tx:
        profile = profiles.get(tx, name, lock=not dry_run)
        if not entry_queries.get(tx, profile.id, [entry_id]):
            raise NotFound(f"the field book has no entry {entry_id}")
        cited = sources.kept(tx, profile.id, book_erasure.cited(tx, entry_id), hidden_too=True)
        gone = _carry_out(tx, profile, _Plan(cited, Resting([entry_id], {})), dry_run)
    return gone if dry_run else _finish(runtime, gone)


def source(
    runtime: Runtime, name: str, source_id: str, *, whole: bool = False, dry_run: bool = False
) -> Erasure:
    """It takes the entries that rest on it alone. With `whole`, all its conversation goes."""
    with runtime.db.read() if dry_run else runtime.db.write() as tx:
        profile = profiles.get(tx, name, lock=not dry_run)
        row = sources.shown_row(tx, profile.id, source_id)
        session_id = row.session_id if whole else None
        ids = sources.of_session(tx, session_id) if session_id else [row.id]
        resting = book_erasure.resting_on(tx, profile.id, list(map(str, ids)))
        gone = _carry_out(tx, profile, _Plan(ids, resting, session_id), dry_run)
    return gone if dry_run else _finish(runtime, gone)


def by_settings(runtime: Runtime, name: str, changes: Mapping[str, Any]) -> Expiring | None:
    """None unless these changes would soon erase a conversation that would otherwise stay."""
    with runtime.db.read() as tx:
        try:
            profile = profiles.get(tx, name)
        except NotFound:
            return None
        usual = runtime.settings.keep_conversations
        old, new = (
            each.memory.keep_conversations or usual
            for each in (profile.settings, merged(profile.settings, changes))
        )
        if new == "forever" or (old != "forever" and old <= new):
            return None
        soon = sources.count(tx, profile.id, arrived_before=tx.now() + _SOON - new)
        return Expiring(keep=new, soon=soon, total=sources.count(tx, profile.id)) if soon else None


def _carry_out(tx: Transaction, profile: Profile, plan: _Plan, dry_run: bool) -> Erasure:
    shown = sources.shown(tx, profile.id, list(map(str, plan.source_ids[-_SHOWN:])))
    entries = entry_queries.get(tx, profile.id, plan.resting.entry_ids)
    if not dry_run:
        _erase(tx, profile, plan)
    return Erasure(entries=entries, source_count=len(plan.source_ids), sources=shown)


def _erase(tx: Transaction, profile: Profile, plan: _Plan) -> None:
    """Any run that has started may have seen the words, and any stored answer may hold them."""
    revisions.refuse_newer(tx)
    now = tx.now()
    started = [(run, end_runs.CANCELLED) for run in ledger.live(tx, [profile.id]) if run.started_at]
    end_runs.end(tx, started, now)
    entry_ids = [*plan.resting.entry_ids, *plan.resting.statements]
    for job in jobs.every():
        job.erase(tx, profiles.get(tx, profile.name), plan.source_ids, entry_ids, now)
    runs = select(executions.c.id).filter_by(profile_id=profile.id)
    expiry.answers(tx, now, outputs.c.run_id.in_(runs))
    book_erasure.erase(tx, profile, plan.resting)
    for some in split(list(map(str, plan.source_ids)), 500):
        sides = (side for each in sources.whole(tx, some) for side in (each.user, each.assistant))
        statement_store.drop_asked(tx, profile, sides)
    erasure.erase(tx, profile.id, plan.source_ids)
    if plan.session_id:
        erasure.erase_rest_of_session(tx, profile.id, plan.session_id, now)


def _finish(runtime: Runtime, gone: Erasure) -> Erasure:
    scrub(runtime.db)
    runtime.nudge(Service.STATUS)
    runtime.nudge(Service.SCHEDULER)
    return gone
