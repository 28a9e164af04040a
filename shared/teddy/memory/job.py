"""The job `memory`, which reads every source once, for the field book and the index."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from functools import partial

from sqlalchemy import Column, ColumnElement, exists

from teddy.contracts.findings import Finding
from teddy.contracts.runs import Job, Reason
from teddy.contracts.values import Mark
from teddy.conversations import sources
from teddy.db.database import Transaction
from teddy.memory import checks as book_checks
from teddy.memory import chores, status, update_entries
from teddy.memory.index import indexing
from teddy.memory.lapse import lapse
from teddy.memory.reading import checks, claims, close_claims, queue, read_sources
from teddy.memory.reading.tables import reading_turns, readings
from teddy.memory.rules.reasons import REASONS, WAITS
from teddy.memory.tables import statements
from teddy.profiles.profiles import Profile
from teddy.runs import model_calls
from teddy.runs.definition import JobDefinition
from teddy.runs.model_calls import Work
from teddy.runtime import Runtime
from teddy.settings import Settings


class Memory(JobDefinition):
    name = Job.MEMORY
    reasons, waits = REASONS, WAITS
    due_at = reading_turns.c.due_at
    background = True
    counted_in_quota = (statements.c.text,)
    makes_claims = True
    survives_restore = True

    run_now = staticmethod(queue.run_now)
    queue = staticmethod(queue.give_runs)
    open_claims = staticmethod(claims.open_ids)
    records = staticmethod(status.records)
    status = staticmethod(status.section)

    def after_sources(
        self, tx: Transaction, profile: Profile, added: Sequence[Mark], now: datetime
    ) -> Profile:
        queue.add(tx, profile.id, added, now, profile.settings.memory.reader)
        indexing.note_sources(tx, profile.id, [mark.id for mark in added])
        return profile

    def after_settings(self, tx: Transaction, old: Profile, new: Profile, now: datetime) -> None:
        if (
            keep := new.settings.memory.keep_conversations
        ) != old.settings.memory.keep_conversations:
            sources.keep_for(tx, new.id, keep)
        if new.settings.daily_tokens != old.settings.daily_tokens:
            queue.go_on(tx, new.id, now)
        if new.settings.memory.reader != old.settings.memory.reader:
            queue.choose_reader(tx, new, now)
        update_entries.date_again(tx, old, new)

    def work(self, settings: Settings) -> Work | None:
        return next(iter(self.works(settings)), None)

    def works(self, settings: Settings) -> list[Work]:
        """One for each reader, since each profile may choose."""
        if settings.memory_reader == "off":
            return []
        return [
            Work(
                Job.MEMORY,
                partial(read_sources.start, by_model=by_model),
                model_calls.store_for_heartbeat,
                needs_endpoint=by_model,
                chore=None if by_model else chores.do_some,
                only=partial(read_sources.runs_of, settings, by_model),
            )
            for by_model in ([False, True] if settings.model_url else [False])
        ]

    def needs_endpoint(self, settings: Settings, profile: Profile) -> bool:
        return queue.reader_of(settings, profile) == "endpoint"

    def settle(self, runtime: Runtime, run_ids: Sequence[str] | None) -> None:
        close_claims.settle(runtime, run_ids)
        if run_ids is None:
            lapse(runtime.db)

    def after_ending(
        self, tx: Transaction, profile: Profile, reason: Reason, now: datetime
    ) -> Profile:
        queue.go_on(tx, profile.id, now)
        return profile

    def has_open(self, run_id: Column[str]) -> Iterable[ColumnElement[bool]]:
        yield exists().where(readings.c.run_id == run_id, claims.OPEN)

    def claimed(self, run_id: Column[str]) -> Iterable[ColumnElement[bool]]:
        yield exists().where(readings.c.run_id == run_id)

    def erase(
        self,
        tx: Transaction,
        profile: Profile,
        source_ids: Collection[int],
        entry_ids: Collection[int],
        now: datetime,
    ) -> None:
        if self.forget(tx, profile, now):
            queue.go_on(tx, profile.id, now)

    def forget(self, tx: Transaction, profile: Profile, now: datetime) -> Collection[str]:
        for run_id in (cancelled := claims.open_ids(tx, profile.id)):
            claims.release(tx, run_id, Reason.EXECUTION_CANCELLED, now, failed=False)
        return cancelled

    def findings(self, tx: Transaction) -> Iterable[Finding]:
        yield from checks.findings(tx)
        yield from book_checks.findings(tx)


JOB = Memory()
