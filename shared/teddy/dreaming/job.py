"""The job `dreaming`, which sometimes writes to the owner first."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Column, ColumnElement, Select, exists

from teddy.contracts.runs import Job, Reason
from teddy.db.database import Transaction
from teddy.dreaming import checks, erasure, queue_runs, start_runs, status
from teddy.dreaming import follow_ups as booked
from teddy.dreaming.after_restore import mark as mark_restored
from teddy.dreaming.rules.reasons import REASONS, WAITS
from teddy.dreaming.rules.silent_runs import WASTED_CALLS
from teddy.dreaming.tables import follow_ups, handoffs, journal, memos, pointers
from teddy.errors import Conflict
from teddy.profiles.profiles import Profile
from teddy.profiles.tables import profiles
from teddy.runs.definition import JobDefinition
from teddy.runs.expiry import deleting
from teddy.runs.model_calls import Work
from teddy.settings import Settings
from teddy.status import backlog


class Dreaming(JobDefinition):
    name = Job.DREAMING
    reasons, waits = REASONS, WAITS
    due_at = profiles.c.dreaming_due_at
    never_started = Reason.SLOT_MISSED
    expiring_text = (erasure.old_handoff_texts, deleting(journal.c.at))
    expiring_history = (erasure.old_mirrors, deleting(memos.c.expires_at))

    queue = staticmethod(queue_runs.queue)
    records = staticmethod(status.records)
    held = staticmethod(status.held)
    stuck = staticmethod(status.stuck)
    status = staticmethod(status.section)
    remove_runs = staticmethod(erasure.remove_runs)
    before_sources_expire = staticmethod(booked.remove_with_sources)
    erase = staticmethod(erasure.erase)
    forget = staticmethod(erasure.forget)
    after_restore = staticmethod(mark_restored)
    findings = staticmethod(checks.findings)

    def run_now(self, tx: Transaction, profile: Profile, now: datetime) -> str:
        if not profile.settings.dreams:
            raise Conflict("Dreaming is off until the profile has a channel and a time zone")
        return super().run_now(tx, profile, now)

    def work(self, settings: Settings) -> Work:
        return start_runs.WORK

    def after_ending(
        self, tx: Transaction, profile: Profile, reason: Reason, now: datetime
    ) -> Profile:
        if reason in WASTED_CALLS:
            return replace(profile, outreach=profile.outreach.after_failure(now))
        return profile

    def waiting_since(self, now: datetime) -> Iterable[Select[datetime]]:
        yield backlog.due(handoffs.c.next_attempt_at, now)

    def has_open(self, run_id: Column[str]) -> Iterable[ColumnElement[bool]]:
        own = pointers.c.profile_id == profiles.c.id
        yield exists().where(own, pointers.c.run_id == run_id, pointers.c.pending)
        yield exists().where(handoffs.c.run_id == run_id, handoffs.c.deadline.is_not(None))

    def still_needs(
        self, run_id: Column[str], cutoff: datetime, now: datetime
    ) -> Iterable[ColumnElement[bool]]:
        yield exists().where(follow_ups.c.run_id == run_id, follow_ups.c.due_at > cutoff)


JOB = Dreaming()
