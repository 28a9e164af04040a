"""Memory's words in status, each with its category and its sentence."""

from teddy.contracts.runs import Category, Reason, Waiting
from teddy.contracts.status import Description
from teddy.runs.rules.reasons import BETTER_MODEL, DOCTOR, IF_IT_LASTS, Reasons

REASONS: Reasons = {
    Category.PUBLISHED: {
        Reason.SOURCES_READ: Description("Conversations were read for the field book.")
    },
    Category.SUPPRESSED: {
        Reason.AWAITING_CONSENT: Description(
            "The chat model needs many tokens to read so much, so Memory waits for your word.",
            "`teddy run memory` starts it.",
        ),
        Reason.AWAITING_ENCODER: Description(
            "The encoder's files are missing, so conversations wait to be read.", DOCTOR
        ),
    },
    Category.FAILED: {
        Reason.NOTES_REFUSED: Description(
            "The model's notes were of no use, so the field book is unchanged.", BETTER_MODEL
        ),
    },
}

WAITS = {
    Waiting.ALL_READ: Description("Every conversation has been read."),
    Waiting.INDEXING: Description("Conversations are being made searchable.", IF_IT_LASTS),
    Waiting.READING_BACKOFF: Description(
        "The last reading failed, and Memory waits before it tries again.", DOCTOR
    ),
    Waiting.SOURCES_SET_ASIDE: Description(
        "Some conversations could not be read, and were set aside. All others have been read.",
        "`teddy run memory` tries them again. If they fail again, run `teddy doctor`.",
    ),
    Waiting.MEMORY_OFF: Description(
        "Memory is off, so new conversations are neither read nor searchable.",
        "Unset TEDDY_MEMORY_READER to turn it on.",
    ),
}
