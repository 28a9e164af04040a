"""What status answers. Its only prose is Teddy's own fixed sentences."""

from datetime import date, datetime
from enum import StrEnum, auto
from typing import NamedTuple

from pydantic import ConfigDict, Field

from teddy.contracts.runs import Category, Job, Reason, RunId, RunItem, Waiting
from teddy.contracts.scene import SceneKind, SceneState
from teddy.contracts.values import Contract


class Projection(Contract):
    """How well the history keeps up with the ledger."""

    behind: bool
    lag_seconds: float
    """The age of the oldest change that the history does not show yet."""
    swept_at: datetime | None


class HistoryPage(Contract):
    items: list[RunItem]
    """Newest first, by `queued_at`."""
    next: str | None
    """The cursor of the next older page."""
    projection: Projection


class Tick(Contract):
    run_id: RunId
    at: datetime
    job: Job
    category: Category
    reason: Reason


class Day(Contract):
    date: date
    runs: list[Tick]
    """Oldest first."""
    counts: dict[Category, int]


class Week(Contract):
    timezone: str
    days: list[Day]
    """The profile's last seven local days, ending with today."""
    complete: bool
    """False if the week had so many runs that the oldest are left out."""


class Step(StrEnum):
    QUEUED = auto()
    STARTED = auto()
    COMPLETED = auto()
    FAILED = auto()
    TIMED_OUT = auto()
    CANCELLED = auto()
    BATCH_CLOSED = auto()
    NOTES_TAKEN = auto()
    SCENE_PUBLISHED = auto()
    RECEIPT_WRITTEN = auto()
    HANDED_OFF = auto()
    SENDING = auto()
    RETRY_PLANNED = auto()
    ACCEPTED = auto()
    UNCERTAIN = auto()
    DELIVERED = auto()
    SENT = auto()
    UNCONFIRMED = auto()
    NOT_SENT = auto()
    RESOLVED = auto()


class Event(Contract):
    at: datetime
    step: Step
    meaning: str


class Explanation(Contract):
    profile: str
    run: RunItem
    meaning: str
    advice: str | None
    """What to do about it; null if there is nothing to do."""
    timeline: list[Event]


class Wait(Contract):
    reason: Waiting | Reason
    until: datetime | None = None
    """When the wait ends at the latest. Null if only an event ends it; the advice names which."""
    retry_at: datetime | None = None
    run_id: RunId | None = None
    resolvable: bool = False
    """Whether `resolve` would end it."""
    meaning: str
    advice: str | None


class Outage(Contract):
    """What holds up every profile. A service that only waits for another is not named."""

    part: str
    """A service's name, or `model`."""
    since: datetime | None
    """Null for a service that has never run."""
    meaning: str
    advice: str


class SceneStatus(Contract):
    state: SceneState
    kind: SceneKind | None
    expires_at: datetime | None


class JobStatus(Contract):
    waiting: Wait
    last_run: RunItem | None


class AmbientStatus(JobStatus):
    sources_waiting: int
    sources_passed_over: int
    """Kept sources that no scene will use, since a newer one has been made."""


class DreamingStatus(JobStatus):
    on: bool = True
    next_slot: datetime | None
    """The next outside quiet hours. Null while it is off, or paused until further notice."""
    rehearsing: bool = False
    paused: bool
    quiet_until: datetime | None = None
    """The end of a pause that the owner asked for in conversation."""
    gates: list[Wait]
    """Every gate that would stop a run now."""


class MemoryStatus(JobStatus):
    unread: int
    """The sources that are not yet read and indexed, or whose statements are not yet related."""
    unread_tokens: int = 0
    """About how many a chat model needs to read them, if that is the reader."""
    set_aside: int
    """Those that could not be read. Running Memory by hand tries them again."""
    reader: str
    encoder: str | None
    """Null without its files: recall then goes by words alone."""
    awaited_encoder: str | None = None
    """The one that the owner's language calls for, until it is downloaded."""
    rereading: int = 0
    """Of the unread sources, those that an earlier reader has read."""


class IntakeStatus(Contract):
    waiting: Wait | None
    """Null while intake keeps up."""
    read_at: datetime | None
    lag_seconds: int


class ProfileStatus(Contract):
    """Each job has a section under its name, those from other packages too."""

    model_config = ConfigDict(extra="allow")

    profile: str
    timezone: str
    now: datetime
    scene: SceneStatus
    ambient: AmbientStatus
    dreaming: DreamingStatus
    memory: MemoryStatus | None = None
    reminder: JobStatus | None = None
    intake: IntakeStatus | None
    """Of the feeds, one that waits or else the one that lags most. Null if there is none."""
    feeds: dict[str, IntakeStatus] = Field(default_factory=dict)
    """By agent."""
    projection: Projection
    outages: list[Outage] = Field(default_factory=list)


class Tally(Contract):
    job: Job
    category: Category
    reason: Reason
    runs: int


class ServiceHealth(Contract):
    service: str
    swept_at: datetime | None
    healthy: bool


class Backlog(Contract):
    queued: dict[Job, int]
    """Runs that wait for a model slot."""
    oldest_since: datetime | None
    """Since when work has waited for a service: for dispatch, a slot, the heartbeat or a send."""


class Attention(Contract):
    profile: str
    reason: Waiting | Reason
    run_id: RunId | None = None
    job: Job | None = None
    at: datetime | None = None
    """When that run was queued."""
    retry_at: datetime | None = None
    meaning: str
    advice: str | None


class Fleet(Contract):
    now: datetime
    since: datetime
    """The counts are of runs queued from then on: this hour and the 24 before it."""
    categories: dict[Category, int]
    reasons: list[Tally]
    """The commonest first."""
    backlog: Backlog
    services: list[ServiceHealth]
    breaker_opened_at: datetime | None
    paused_until: datetime | None
    """The pause of all profiles."""
    integrity_failures: int
    """Handoffs and batches that wait for `resolve`."""
    to_decide: int = 0
    """Those, and the messages of which nobody knows whether they left."""
    undecided_since: datetime | None = None
    attention: list[Attention]
    """One page of it, the most pressing first."""
    attention_total: int = 0
    projection: Projection
    outages: list[Outage] = Field(default_factory=list)


class Description(NamedTuple):
    """What a word of status means, and what to do about it."""

    sentence: str
    advice: str | None = None
