"""Ambient's words in status, each with its category and its sentence."""

from teddy.contracts.runs import Category, Reason, Waiting
from teddy.runs.rules.meanings import (
    BETTER_MODEL,
    Meaning,
    Reasons,
)

REASONS: Reasons = {
    Category.PUBLISHED: {
        Reason.IMPORTED: Meaning("A new scene was published."),
    },
    Category.FALLBACK: {
        Reason.CLAIM_EXPIRED_RECOVERED: Meaning(
            "The claim expired before the answer was checked, so the answer stayed unread and the "
            "sources earned a fallback scene.",
            "Run `teddy doctor`; for a slow model, raise TEDDY_CLAIM_LIFETIME.",
        ),
        Reason.INVALID_COMPLETED_OUTPUT: Meaning(
            "The model's answer broke the contract, so the sources earned a fallback scene.",
            BETTER_MODEL,
        ),
    },
}

WAITS = {
    Waiting.RETRIES_EXHAUSTED: Meaning(
        "Three runs failed on the same sources, so Ambient waits for a new conversation.",
        "Run `teddy doctor`, then `teddy run ambient`.",
    ),
    Waiting.IMPORT_RUNNING: Meaning("An import is under way, and the scene follows it."),
    Waiting.RETRY_WAIT: Meaning(
        "The last run failed, and Ambient waits before it tries again.",
        "`teddy run ambient` skips the wait.",
    ),
    Waiting.MIN_INTERVAL: Meaning(
        "There is new conversation, and Ambient waits out its interval.",
        "`teddy run ambient` skips the wait.",
    ),
}
