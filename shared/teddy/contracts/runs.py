"""The vocabulary of runs. Whatever Teddy says about a run is one of these words."""

import re
from datetime import datetime
from enum import StrEnum, auto
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator

from teddy.contracts.values import Contract

_RUN_ID = re.compile("[0-9a-f]{23}")


def shown_id(run_id: str) -> str:
    """An id that Teddy did not make is a stored string like any other, and is never shown."""
    return run_id if _RUN_ID.fullmatch(run_id) else "unknown"


RunId = Annotated[str, AfterValidator(shown_id)]

_ADDED: dict[tuple[type, object], Any] = {}


class Word(StrEnum):
    """A closed vocabulary: any other stored string reads as `unknown`, and is never shown."""

    @classmethod
    def add(cls, value: str) -> Self:
        """The word, for a job from another package. Iterating over the class leaves it out."""
        if cls(value) != value:
            word = _ADDED[cls, value] = str.__new__(cls, value)
            word._name_, word._value_ = value.upper(), value
        return cls(value)

    @classmethod
    def _missing_(cls, value: object) -> Self:
        added: Self | None = _ADDED.get((cls, value)) if isinstance(value, str) else None
        return added or cls["UNKNOWN"]


class Job(Word):
    AMBIENT = auto()
    DREAMING = auto()
    MEMORY = auto()
    REMINDER = auto()
    CHANNEL_TEST = auto()
    CHAT = auto()
    """Only in spending: a chat app's relayed calls have no runs."""
    UNKNOWN = auto()


class State(Word):
    """An execution is queued, then running, and then ends once and for all."""

    QUEUED = auto()
    RUNNING = auto()
    COMPLETED = auto()
    FAILED = auto()
    TIMED_OUT = auto()
    CANCELLED = auto()
    UNKNOWN = auto()

    @property
    def live(self) -> bool:
        return self in (State.QUEUED, State.RUNNING)


class Fault(Word):
    """Why an execution ended without an answer that could be used."""

    MODEL_ERROR = auto()
    MODEL_REFUSED_REQUEST = auto()
    MODEL_REPLY_TOO_LONG = auto()
    MODEL_REPLY_CUT_OFF = auto()
    MODEL_PROMPT_CUT = auto()
    MODEL_TIMEOUT = auto()
    MODEL_UNAVAILABLE = auto()
    ENCODER_UNAVAILABLE = auto()
    WORKER_STOPPED = auto()
    WORKER_LOST = auto()
    NEVER_STARTED = auto()
    INTERNAL_ERROR = auto()

    # Dreaming: the rule that a refused draft broke.
    DRAFT_UNREADABLE = auto()
    DRAFT_MISCITED = auto()
    DRAFT_UNGROUNDED = auto()
    DRAFT_CONTRADICTORY = auto()
    DRAFT_EMPTY = auto()
    DRAFT_TOO_LONG = auto()
    DRAFT_CUT_OFF = auto()
    DRAFT_SILENCE_TOKEN = auto()
    DRAFT_REASONING = auto()
    DRAFT_MARKUP = auto()
    DRAFT_CODE = auto()
    DRAFT_ROLE_PREFIX = auto()
    DRAFT_TIME_STAMP = auto()
    DRAFT_PLACEHOLDER = auto()
    DRAFT_IDS = auto()
    DRAFT_PARROTS_INSTRUCTIONS = auto()
    DRAFT_PARROTS_BRIEF = auto()
    DRAFT_MISDATED = auto()
    DRAFTS_REPEATED = auto()

    CHANNEL_UNCLEAR = auto()
    CHANNEL_UNREACHABLE = auto()
    CHANNEL_BUSY = auto()
    CHANNEL_DENIED = auto()
    CHANNEL_NO_SUCH_ADDRESS = auto()

    UNKNOWN = auto()

    @property
    def blameless(self) -> bool:
        """It says nothing about the run, so it costs the profile no retry and no slot."""
        return self in (Fault.MODEL_UNAVAILABLE, Fault.WORKER_STOPPED)


class Downtime(Word):
    """Why the chat model serves nobody. A run that meets it has the fault `model_unavailable`."""

    UNREACHABLE = auto()
    KEY_REFUSED = auto()
    NO_CREDIT = auto()
    NO_SUCH_MODEL = auto()
    RATE_LIMITED = auto()
    FAILING = auto()
    UNKNOWN = auto()


class Reason(Word):
    # Still open.
    QUEUED = auto()
    RUNNING = auto()
    AWAITING_HEARTBEAT = auto()
    AWAITING_SEND = auto()

    # Ambient: the heartbeat's findings.
    LEDGER_UNCERTAIN = auto()
    EXECUTION_MISSING = auto()
    EXECUTION_JOB_MISMATCH = auto()
    CLAIM_FUTURE_DATED = auto()
    EXECUTION_FAILED = auto()
    EXECUTION_TIMED_OUT = auto()
    EXECUTION_CANCELLED = auto()
    COMPLETION_TIME_INVALID = auto()
    PACKET_CORRUPT = auto()
    SOURCE_MISMATCH = auto()
    SOURCE_MISSING = auto()
    SOURCE_CONSUMED = auto()
    SOURCE_CLAIMED = auto()
    CLAIM_EXPIRED_RECOVERED = auto()
    CLAIM_EXPIRED_TERMINAL = auto()
    INVALID_COMPLETED_OUTPUT = auto()
    IMPORTED = auto()

    # Dreaming: the gates, in their order.
    PAUSED = auto()
    LOCK_HELD = auto()
    RECEIPT_INTEGRITY_FAILURE = auto()
    DELIVERY_CONFIRMATION_PENDING = auto()
    MODEL_NOT_CONFIGURED = auto()
    QUIET_HOURS = auto()
    DAILY_LIMIT = auto()
    COOLDOWN = auto()
    AWAITING_REPLY = auto()
    USER_ACTIVE = auto()
    NO_NEW_SOURCES = auto()
    NO_ORIGIN = auto()
    MODEL_BACKOFF = auto()
    BUDGET_SPENT = auto()

    # Dreaming: what came of the slot and the model.
    SLOT_MISSED = auto()
    MODEL_SILENT = auto()
    DUPLICATE_MESSAGE = auto()
    ALREADY_RAISED = auto()
    SUBJECT_DECLINED = auto()
    REHEARSED = auto()
    MODEL_ERROR = auto()
    MODEL_TIMEOUT = auto()
    MODEL_UNAVAILABLE = auto()
    INVALID_MODEL_OUTPUT = auto()
    WORKER_STOPPED = auto()

    # Dreaming: what came of a handoff.
    ORIGIN_CHANGED = auto()
    CHANNEL_CHANGED = auto()
    DELIVERED = auto()
    SENT = auto()
    DELIVERY_FAILED = auto()
    DELIVERY_REJECTED = auto()
    DELIVERY_UNCONFIRMED = auto()
    ERASED_BEFORE_CONFIRMATION = auto()

    DUE_BEFORE_RESTORE = auto()

    # Memory.
    SOURCES_READ = auto()
    NOTES_REFUSED = auto()
    AWAITING_CONSENT = auto()
    AWAITING_ENCODER = auto()

    RESOLVED_BY_OPERATOR = auto()
    NO_VALID_RECEIPT = auto()
    UNKNOWN = auto()


class Waiting(StrEnum):
    """What a profile waits for between runs, besides Dreaming's gates."""

    NO_NEW_SOURCES = auto()
    RETRIES_EXHAUSTED = auto()
    IMPORT_RUNNING = auto()
    RETRY_WAIT = auto()
    MIN_INTERVAL = auto()
    DUE = auto()
    NEXT_SLOT = auto()
    OFF = auto()
    ALL_PAUSED = auto()
    ALL_READ = auto()
    INDEXING = auto()
    READING_BACKOFF = auto()
    SOURCES_SET_ASIDE = auto()
    MEMORY_OFF = auto()
    NO_REMINDERS = auto()
    NEXT_REMINDER = auto()
    REMINDERS_PAUSED = auto()
    NO_CHANNEL = auto()
    INTAKE_BEHIND = auto()
    STORE_ABSENT = auto()
    STORE_LOCKED = auto()
    STORE_UNREADABLE = auto()
    STORE_UNKNOWN_LAYOUT = auto()
    # The first three of those, for a store of Hermes's.
    HERMES_ABSENT = auto()
    HERMES_LOCKED = auto()
    HERMES_UNREADABLE = auto()


class Category(Word):
    PUBLISHED = auto()
    FALLBACK = auto()
    DELIVERED = auto()
    SENT = auto()
    SUPPRESSED = auto()
    PENDING = auto()
    TIMED_OUT = auto()
    UNRESOLVED = auto()
    FAILED = auto()
    UNKNOWN = auto()


class Counts(Contract):
    sources: int = 0
    passed_over: int = 0
    lore: int = 0
    send_attempts: int = 0


class Artifacts(Contract):
    """Which of a run's records exist. Their content is never part of status."""

    packet: bool = False
    output: bool = False
    scene: bool = False
    receipt: bool = False


class RunItem(Contract):
    """What became of one run, in enum values, times and counts alone."""

    run_id: RunId
    job: Job
    category: Category
    reason: Reason
    cause: Reason | None = None
    """The heartbeat's finding. It differs from the reason for `claim_expired_terminal`."""
    fault: Fault | None = None
    decision: Literal["assume_sent", "assume_not_sent", "release"] | None = None
    """What `resolve` recorded."""
    manual: bool = False
    queued_at: datetime
    started_at: datetime | None = None
    finished_at: datetime | None = None
    """When the execution ended."""
    closed_at: datetime | None = None
    """When the run got its present outcome; null while it is open."""
    deadline: datetime | None = None
    """When an open run stops waiting."""
    retry_at: datetime | None = None
    """When a message that could not leave is tried again."""
    claim_age: int | None = None
    """Seconds from the claim to the close of the batch."""
    counts: Counts = Counts()
    artifacts: Artifacts = Artifacts()
