"""An execution: one row of the ledger."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from teddy.contracts.runs import Fault, Job, Reason, State

START_WITHIN = timedelta(hours=2)
"""How long a run may wait for a model slot."""
GRACE = timedelta(seconds=15)
"""How long after the model time-out a worker may take to store what came of its call."""

ENDED_BADLY = {
    State.FAILED: Reason.EXECUTION_FAILED,
    State.TIMED_OUT: Reason.EXECUTION_TIMED_OUT,
    State.CANCELLED: Reason.EXECUTION_CANCELLED,
}


@dataclass(frozen=True, slots=True)
class Execution:
    id: str
    profile_id: int
    job: Job
    queued_at: datetime
    deadline: datetime
    slot: int | None = None
    manual: bool = False
    state: State = State.QUEUED
    fault: Fault | None = None
    started_at: datetime | None = None
    finished_at: datetime | None = None

    @property
    def makes_sense(self) -> bool:
        known = self.job is not Job.UNKNOWN and self.state is not State.UNKNOWN
        return known and self.state.live == (self.finished_at is None)

    @property
    def blameless(self) -> bool:
        return self.state is State.FAILED and self.fault is not None and self.fault.blameless
