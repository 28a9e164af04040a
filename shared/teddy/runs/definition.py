"""All that Teddy must be told of a job. The defaults suit one that makes no claim."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING

from teddy.contracts.runs import Job, Reason, RunItem, Waiting
from teddy.contracts.status import JobStatus, Wait
from teddy.queues import Service
from teddy.runs import ledger
from teddy.runs.rules import waits

if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Mapping, Sequence
    from datetime import datetime

    from sqlalchemy import Column, ColumnElement, Select, Table

    from teddy.contracts.ambient import Source
    from teddy.contracts.findings import Finding
    from teddy.contracts.status import Description
    from teddy.contracts.values import Mark
    from teddy.db.database import Transaction
    from teddy.profiles.profiles import Profile
    from teddy.runs.expiry import Step
    from teddy.runs.model_calls import Work
    from teddy.runs.restore_marker import Marked
    from teddy.runs.rules.ledger import Execution
    from teddy.runs.rules.reasons import Reasons
    from teddy.runs.rules.records import Records
    from teddy.runtime import Runtime
    from teddy.settings import Settings

Stuck = tuple[str, Waiting | Reason, str | None]
"""A profile's name, what holds it up, and the run in question."""


@dataclass(frozen=True, slots=True)
class Present:
    """What status knows of one job and one profile before it asks the job."""

    settings: Settings
    profile: Profile
    now: datetime
    on_run: Wait | None
    """The wait on the job's oldest open run."""
    last_run: RunItem | None
    probe_at: datetime | None
    """When the endpoint is tried again, if the job needs it and it is down."""
    spent_until: datetime | None = None
    """When there are tokens again, if the job needs the endpoint and a budget is spent."""


class JobDefinition(ABC):
    """Wherever a method is given profiles and a writing transaction, they are locked."""

    name: Job
    reasons: Reasons = MappingProxyType({})
    waits: Mapping[Waiting, Description] = MappingProxyType({})
    background = False
    """It yields to other jobs, its backlog raises no alarm, and history lists it on request."""

    # When it is due.

    due_at: Column[datetime]
    """Null for an idle profile, in `profiles` or a table with `profile_id`. It needs an index."""
    goes_to = Service.PROPOSAL
    """The service that is nudged when its runs are queued."""

    def is_on(self, settings: Settings) -> bool:
        return self.work(settings) is not None

    @abstractmethod
    def queue(self, tx: Transaction, profile_ids: Sequence[int]) -> list[Execution]:
        """Locks these due profiles, gives them rows in the ledger, and moves their `due_at` on."""

    def run_now(self, tx: Transaction, profile: Profile, now: datetime) -> str:
        """Queues a run by hand. Asking twice while the first still waits is asking once."""
        for run in ledger.live(tx, [profile.id]):
            if run.job is self.name and not run.started_at:
                return run.id
        return ledger.enqueue(tx, [ledger.new(profile.id, self.name, now, manual=True)], now)[0].id

    def after_sources(
        self, tx: Transaction, profile: Profile, added: Sequence[Mark], now: datetime
    ) -> Profile:
        return profile

    def after_settings(self, tx: Transaction, old: Profile, new: Profile, now: datetime) -> None:
        return None

    def after_request_to_remind(
        self, tx: Transaction, profile: Profile, request: str, source: Source, now: datetime
    ) -> None:
        """The reader has found these words in a source that it read for the first time."""
        return

    # How it starts, finishes and times out.

    makes_claims = False
    """A run that has started is accounted for by its claim, and needs no receipt."""
    never_started = Reason.EXECUTION_TIMED_OUT
    """The reason of a run that was still queued at its deadline."""

    @abstractmethod
    def work(self, settings: Settings) -> Work | None:
        """What the proposal service does. With none, the job is off, unless `is_on` differs."""

    def works(self, settings: Settings) -> list[Work]:
        """For a job that has more than one way of working."""
        return [work] if (work := self.work(settings)) else []

    def needs_endpoint(self, settings: Settings, profile: Profile) -> bool:
        return any(work.needs_endpoint for work in self.works(settings))

    def settle(self, runtime: Runtime, run_ids: Sequence[str] | None) -> None:
        """What the heartbeat does when these runs have ended, or with None when it sweeps."""
        return

    def after_ending(
        self, tx: Transaction, profile: Profile, reason: Reason, now: datetime
    ) -> Profile:
        """A run that holds no claim was ended from outside: timed out, cancelled or lost."""
        return profile

    # What it waits for.

    def status(self, tx: Transaction, present: Present) -> JobStatus:
        idle = waits.wait(Waiting.NO_NEW_SOURCES)
        return JobStatus(waiting=present.on_run or idle, last_run=present.last_run)

    def open_claims(self, tx: Transaction, profile_id: int) -> Collection[str]:
        return ()

    def records(self, tx: Transaction, run_ids: Collection[str]) -> Mapping[str, Records]:
        return {}

    def waiting_since(self, now: datetime) -> Iterable[Select[datetime]]:
        """Queries for since when its work has waited on a service, other than to be started."""
        return ()

    def held(self, tx: Transaction) -> int:
        """How many of its runs wait for `resolve`."""
        return 0

    def stuck(self, tx: Transaction, limit: int) -> Iterable[Stuck]:
        """Profiles that time alone will not help: at most this many for each reason."""
        return ()

    # Its tables. Each says what it `Holds`, and backup takes them all.

    own_tables: Sequence[Table] = ()
    """For a job from another package: `teddy migrate` creates those that are missing."""
    counted_in_quota: Sequence[Column[str]] = ()
    """Its text that grows with the conversations."""
    expiring_text: Sequence[Step] = ()
    """Retention's steps for what lasts as long as `keep_text`."""
    expiring_history: Sequence[Step] = ()
    """Its steps for what lasts as long as `keep_history`, and goes with no execution."""
    survives_restore = False
    """Whether a run that was queued in a backup may still start."""

    def has_open(self, run_id: Column[str]) -> Iterable[ColumnElement[bool]]:
        """Conditions under which a run is still open, so that retention leaves it whole."""
        return ()

    def still_needs(
        self, run_id: Column[str], cutoff: datetime, now: datetime
    ) -> Iterable[ColumnElement[bool]]:
        """Conditions under which a closed run outlasts `keep_history`."""
        return ()

    def claimed(self, run_id: Column[str]) -> Iterable[ColumnElement[bool]]:
        """Conditions under which a run has or had a claim."""
        return ()

    def before_sources_expire(self, tx: Transaction, source_ids: Collection[int]) -> None:
        return None

    def remove_runs(self, tx: Transaction, run_ids: Collection[str]) -> None:
        """Deletes what no foreign key takes along with these executions."""
        return

    def erase(
        self,
        tx: Transaction,
        profile: Profile,
        source_ids: Collection[int],
        entry_ids: Collection[int],
        now: datetime,
    ) -> None:
        """These are about to be erased. Closes its open claim, and drops what it made of them."""
        return

    def forget(self, tx: Transaction, profile: Profile, now: datetime) -> Collection[str]:
        """Closes what is open and erases its history's text. Says which runs it cancelled."""
        return ()

    def after_restore(
        self, tx: Transaction, profile_ids: Collection[int], marked: Marked, now: datetime
    ) -> None:
        return None

    def findings(self, tx: Transaction) -> Iterable[Finding]:
        """What `validate` finds wrong."""
        return ()
