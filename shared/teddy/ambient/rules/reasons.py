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
            "The answer came too late to be used, so the scene is the plain fallback.",
            "Run `teddy doctor`; for a slow model, raise TEDDY_CLAIM_LIFETIME.",
        ),
        Reason.INVALID_COMPLETED_OUTPUT: Meaning(
            "The model's answer was of no use, so the scene is the plain fallback.",
            BETTER_MODEL,
        ),
    },
}

WAITS = {
    Waiting.RETRIES_EXHAUSTED: Meaning(
        "Three runs failed on the same conversations, so Ambient waits for a new conversation.",
        "Once `teddy doctor` finds nothing wrong, `teddy run ambient` tries again.",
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
