"""Memory's words in status, each with its category and its sentence."""

from teddy.contracts.runs import Category, Reason, Waiting
from teddy.runs.rules.meanings import BETTER_MODEL, DOCTOR, IF_IT_LASTS, Meaning, Reasons

REASONS: Reasons = {
    Category.PUBLISHED: {
        Reason.SOURCES_READ: Meaning("Conversations were read for the field book.")
    },
    Category.SUPPRESSED: {
        Reason.AWAITING_CONSENT: Meaning(
            "The chat model needs many tokens to read so much, so Memory waits for your word.",
            "`teddy run memory` starts it.",
        ),
    },
    Category.FAILED: {
        Reason.NOTES_REFUSED: Meaning(
            "The model's notes were of no use, so the field book is unchanged.", BETTER_MODEL
        ),
    },
}

WAITS = {
    Waiting.ALL_READ: Meaning("Every conversation has been read."),
    Waiting.INDEXING: Meaning("Conversations are being made searchable.", IF_IT_LASTS),
    Waiting.READING_BACKOFF: Meaning(
        "The last reading failed, and Memory waits before it tries again.", DOCTOR
    ),
    Waiting.SOURCES_SET_ASIDE: Meaning(
        "Some conversations could not be read, and were set aside. All others have been read.",
        "`teddy run memory` tries them again. If they fail again, run `teddy doctor`.",
    ),
    Waiting.MEMORY_OFF: Meaning(
        "Memory is off, so new conversations are neither read nor searchable.",
        "Unset TEDDY_MEMORY_READER to turn it on.",
    ),
}
