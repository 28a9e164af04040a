"""What `validate` can find. A finding holds one of these words and ids, and never any text."""

from enum import StrEnum, auto

from teddy.contracts.values import Contract


class Problem(StrEnum):
    ROW_ORPHANED = auto()
    SWITCHES_MISSING = auto()
    SETTINGS_INVALID = auto()
    SOURCE_UNFORGOTTEN = auto()
    ERASED_RETURNED = auto()
    TURN_DOUBLED = auto()

    EXECUTION_INVALID = auto()
    EXECUTION_MISSING = auto()
    EXECUTION_UNACCOUNTED = auto()

    BATCH_INVALID = auto()
    BATCH_UNCERTAIN = auto()
    PACKET_CORRUPT = auto()
    CLAIM_BROKEN = auto()
    SOURCE_STRANDED = auto()
    SOURCE_WRONGLY_CONSUMED = auto()
    SCENE_INVALID = auto()
    SCENE_MISSING = auto()
    SCENE_UNEARNED = auto()

    READING_INVALID = auto()
    READING_STALLED = auto()

    RECEIPT_CORRUPT = auto()
    HANDOFF_MISMATCH = auto()
    HANDOFF_STRANDED = auto()
    MIRROR_MISMATCH = auto()
    POINTER_BROKEN = auto()
    OCCASION_REPEATED = auto()
    REHEARSAL_SENT = auto()

    REMINDER_EARLY = auto()
    REMINDER_REPEATED = auto()
    REMINDER_INVALID = auto()

    ENTRY_INVALID = auto()
    ENTRY_UNSAID = auto()
    EDIT_LOST = auto()
    FORGOTTEN_SHOWN = auto()
    REPLACEMENT_BROKEN = auto()

    HISTORY_WRONG = auto()


class Finding(Contract):
    problem: Problem
    table: str
    profile_id: int | None = None
    profile: str | None = None
    """Its name, if it still exists."""
    run_id: str | None = None


class Validation(Contract):
    total: int
    findings: list[Finding]
    """The first thousand."""
