"""The job `ambient`, which makes a scene of the newest sources."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Column, ColumnElement, Select, delete, exists

from teddy.ambient import checks, claim_sources, close_batches, erasure, queue_runs, status
from teddy.ambient.batches import open_runs
from teddy.ambient.rules.reasons import REASONS, WAITS
from teddy.ambient.tables import batches, scenes
from teddy.contracts.runs import Job, Reason
from teddy.contracts.values import Mark
from teddy.db.database import Transaction
from teddy.profiles.profiles import Profile, save
from teddy.profiles.tables import profiles
from teddy.runs import expiry
from teddy.runs.definition import JobDefinition
from teddy.runs.model_calls import Work
from teddy.runtime import Runtime
from teddy.settings import Settings


class Ambient(JobDefinition):
    name = Job.AMBIENT
    reasons, waits = REASONS, WAITS
    due_at = profiles.c.ambient_due_at
    makes_claims = True
    survives_restore = True
    expiring_text = (erasure.old_packets,)
    expiring_history = (expiry.without_execution(batches.c.run_id),)

    queue = staticmethod(queue_runs.queue)
    run_now = staticmethod(queue_runs.run_now)
    records = staticmethod(status.records)
    held = staticmethod(status.held)
    stuck = staticmethod(status.stuck)
    status = staticmethod(status.section)
    before_sources_expire = staticmethod(erasure.packets_that_quote)
    forget = staticmethod(erasure.forget)
    findings = staticmethod(checks.findings)

    def after_sources(
        self, tx: Transaction, profile: Profile, added: Sequence[Mark], now: datetime
    ) -> Profile:
        return profile.with_cadence(profile.cadence.after_source(max(added)), now)

    def work(self, settings: Settings) -> Work:
        return replace(claim_sources.WORK, needs_endpoint=settings.ambient_uses_endpoint)

    def settle(self, runtime: Runtime, run_ids: Sequence[str] | None) -> None:
        if run_ids is None:
            close_batches.sweep(runtime)
        else:
            close_batches.settle(runtime, run_ids)

    def after_ending(
        self, tx: Transaction, profile: Profile, reason: Reason, now: datetime
    ) -> Profile:
        return profile.with_cadence(replace(profile.cadence, ran_at=now), now)

    def erase(
        self,
        tx: Transaction,
        profile: Profile,
        source_ids: Collection[int],
        entry_ids: Collection[int],
        now: datetime,
    ) -> None:
        if erasure.cancel_claim(tx, profile, now):
            save(tx, [profile.with_cadence(profile.cadence.after_interruption(), now)])

    def open_claims(self, tx: Transaction, profile_id: int) -> Collection[str]:
        return open_runs(tx, [profile_id]).values()

    def waiting_since(self, now: datetime) -> Iterable[Select[datetime]]:
        yield status.unsettled_since(now)

    def has_open(self, run_id: Column[str]) -> Iterable[ColumnElement[bool]]:
        batch = batches.alias()
        yield exists().where(batch.c.run_id == run_id, batch.c.closed_at.is_(None))

    def still_needs(
        self, run_id: Column[str], cutoff: datetime, now: datetime
    ) -> Iterable[ColumnElement[bool]]:
        yield exists().where(scenes.c.run_id == run_id, scenes.c.expires_at > now)

    def claimed(self, run_id: Column[str]) -> Iterable[ColumnElement[bool]]:
        yield exists().where(batches.c.run_id == run_id)

    def remove_runs(self, tx: Transaction, run_ids: Collection[str]) -> None:
        tx.execute(delete(batches).where(batches.c.run_id.in_(run_ids)))


JOB = Ambient()
