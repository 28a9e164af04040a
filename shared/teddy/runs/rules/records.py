"""What a job tells status of its runs."""

from dataclasses import dataclass
from datetime import datetime

from teddy.contracts.receipts import Delivery
from teddy.contracts.runs import Job, Reason


@dataclass(frozen=True, slots=True)
class BatchSummary:
    claimed_at: datetime
    closed_at: datetime | None
    uncertain: bool
    cause: Reason | None
    reason: Reason | None
    source_count: int
    passed_over: int
    lore_count: int
    job: Job = Job.AMBIENT

    @property
    def claim_age(self) -> int | None:
        return int((self.closed_at - self.claimed_at).total_seconds()) if self.closed_at else None


@dataclass(frozen=True, slots=True)
class Records:
    """What a job's own tables say of one run, without any text."""

    batch: BatchSummary | None = None
    profile_id: int | None = None
    """With a batch, which may outlive its execution."""
    has_packet: bool = False
    has_scene: bool = False
    outbox: Delivery | None = None
    pointer_damaged: bool = False
