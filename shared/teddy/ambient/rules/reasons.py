"""Ambient's words in status, each with its category and its sentence."""

from teddy.contracts.runs import Category, Reason, Waiting
from teddy.contracts.status import Description
from teddy.runs.rules.reasons import BETTER_MODEL, Reasons

REASONS: Reasons = {
    Category.PUBLISHED: {
        Reason.IMPORTED: Description("A new scene was published."),
    },
    Category.FALLBACK: {
        Reason.CLAIM_EXPIRED_RECOVERED: Description(
            "The answer came too late to be used, so the scene is the plain fallback.",
            "Run `teddy doctor`; for a slow model, raise TEDDY_CLAIM_LIFETIME.",
        ),
        Reason.INVALID_COMPLETED_OUTPUT: Description(
            "The model's answer was of no use, so the scene is the plain fallback.",
            BETTER_MODEL,
        ),
    },
}

WAITS = {
    Waiting.RETRIES_EXHAUSTED: Description(
        "Three runs failed on the same conversations, so Ambient waits for a new conversation.",
        "Once `teddy doctor` finds nothing wrong, `teddy run ambient` tries again.",
    ),
    Waiting.IMPORT_RUNNING: Description("An import is under way, and the scene follows it."),
    Waiting.RETRY_WAIT: Description(
        "The last run failed, and Ambient waits before it tries again.",
        "`teddy run ambient` skips the wait.",
    ),
    Waiting.MIN_INTERVAL: Description(
        "There is new conversation, and Ambient waits out its interval.",
        "`teddy run ambient` skips the wait.",
    ),
}
