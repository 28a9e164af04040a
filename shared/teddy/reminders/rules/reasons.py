"""The words of reminders in status."""

from teddy.contracts.runs import Category, Reason, Waiting
from teddy.contracts.status import Description
from teddy.runs.rules.reasons import Reasons

REASONS: Reasons = {
    Category.SUPPRESSED: {
        Reason.DUE_BEFORE_RESTORE: Description(
            "The reminder was due before a backup was restored, and may have been sent then."
        ),
    },
}

WAITS = {
    Waiting.NO_REMINDERS: Description("No reminder is set."),
    Waiting.NEXT_REMINDER: Description("The next reminder waits for its time."),
    Waiting.REMINDERS_PAUSED: Description(
        "Messages are paused, and reminders wait until the pause ends.",
        "`teddy status` says how to lift it.",
    ),
    Waiting.NO_CHANNEL: Description(
        "Reminders cannot be sent, since Teddy has no channel to reach you.",
        "Choose one with `teddy profile`, or connect an agent.",
    ),
}
