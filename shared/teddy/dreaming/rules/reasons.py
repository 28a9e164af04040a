"""Dreaming's words in status, each with its category and its sentence."""

from teddy.contracts.runs import Category, Fault, Reason, Waiting
from teddy.contracts.status import Description
from teddy.dreaming.rules.refusals import REFUSALS
from teddy.runs.rules.reasons import BETTER_MODEL, DOCTOR, IF_IT_LASTS, TEST_CHANNEL, Reasons

REASONS: Reasons = {
    Category.PENDING: {
        Reason.AWAITING_SEND: Description(
            "The message is written and waits to be sent.", IF_IT_LASTS
        ),
    },
    Category.DELIVERED: {
        Reason.DELIVERED: Description("The message arrived, and is confirmed in the chat."),
    },
    Category.SENT: {
        Reason.SENT: Description(
            "The channel accepted the message. It cannot confirm more than that."
        ),
    },
    Category.SUPPRESSED: {
        Reason.PAUSED: Description("Dreaming is paused.", "`teddy resume` lifts the pause."),
        Reason.LOCK_HELD: Description("Another Dreaming run of this profile was still at work."),
        Reason.DELIVERY_CONFIRMATION_PENDING: Description(
            "A message may have gone out. Teddy writes no other until it is confirmed in the chat.",
            "If it will not be, `teddy resolve` ends the wait.",
        ),
        Reason.MODEL_NOT_CONFIGURED: Description(
            "Dreaming's writer is the chat model, and none is set.",
            "`teddy profile dreaming.writer=embedded` needs none. "
            "Or set TEDDY_MODEL_URL and TEDDY_MODEL.",
        ),
        Reason.QUIET_HOURS: Description(
            "Teddy does not write in quiet hours.", "To change them, set `dreaming.quiet_hours`."
        ),
        Reason.DAILY_LIMIT: Description(
            "The day's messages are used up.", "To allow more, raise `dreaming.daily_limit`."
        ),
        Reason.COOLDOWN: Description(
            "The last message is too recent for another.",
            "To allow one sooner, lower `dreaming.cooldown`.",
        ),
        Reason.AWAITING_REPLY: Description(
            "Teddy's last messages are unanswered, so it keeps quiet.",
            "Any message from you ends the wait.",
        ),
        Reason.USER_ACTIVE: Description("Teddy does not interrupt just after you have written."),
        Reason.NO_ORIGIN: Description(
            "You have written in no chat that the channel can reach.",
            "Write to the agent on that channel, and see that its messages carry a `route`.",
        ),
        Reason.MODEL_BACKOFF: Description(
            "The model's last answers were of no use, so Dreaming rests before it asks again.",
            DOCTOR,
        ),
        Reason.MODEL_SILENT: Description(
            "The writer read what was new and had nothing worth saying."
        ),
        Reason.ALREADY_RAISED: Description(
            "The draft was about an event that has had its message, so it was dropped."
        ),
        Reason.SUBJECT_DECLINED: Description(
            "The draft was about something that you have dropped, deleted or found unwelcome."
        ),
        Reason.REHEARSED: Description(
            "This was a rehearsal, so the message went to the journal and was not sent.",
            "`teddy journal` shows it. `teddy profile dreaming.rehearse=false` ends rehearsals.",
        ),
        Reason.DUPLICATE_MESSAGE: Description(
            "The draft repeated an earlier message, so it was dropped."
        ),
        Reason.ORIGIN_CHANGED: Description(
            "You began another conversation before the send, so the message was withdrawn."
        ),
        Reason.CHANNEL_CHANGED: Description(
            "The channel was changed before the send, so the message was withdrawn."
        ),
        Reason.ERASED_BEFORE_CONFIRMATION: Description(
            "The message may have arrived, but was erased before that could be confirmed. "
            "It is not sent again."
        ),
    },
    Category.TIMED_OUT: {
        Reason.DELIVERY_UNCONFIRMED: Description(
            "The message may have arrived, but was not confirmed in time; it is never sent again.",
            TEST_CHANNEL,
        ),
    },
    Category.UNRESOLVED: {
        Reason.RECEIPT_INTEGRITY_FAILURE: Description(
            "The record of an unconfirmed message is missing or damaged, so nothing more is sent.",
            "See whether it arrived; `teddy resolve` then ends the wait.",
        ),
    },
    Category.FAILED: {
        Reason.SLOT_MISSED: Description(
            "The run could not start within two hours of its time, and is not caught up.",
            "Unless the machine was off or asleep, run `teddy doctor`.",
        ),
        Reason.INVALID_MODEL_OUTPUT: Description(
            "The model's answer was of no use, so nothing was sent.", BETTER_MODEL
        ),
        Reason.DELIVERY_FAILED: Description(
            "The message never left, and is given up.", TEST_CHANNEL
        ),
        Reason.DELIVERY_REJECTED: Description("The channel refused the message.", TEST_CHANNEL),
    },
}

ASKED_FOR_QUIET = "You asked to be left alone, so Dreaming is paused."

WAITS = {
    Waiting.NEXT_SLOT: Description("Dreaming waits for its next chance to write."),
    Waiting.OFF: Description(
        "Dreaming is off.",
        "It needs both a channel and a time zone. Set what is missing with `teddy profile`.",
    ),
    Waiting.ALL_PAUSED: Description(
        "Dreaming is paused for all profiles, by an operator or by a restore.",
        "`teddy resume --all` lifts the pause.",
    ),
}

_MEND = "Check `dreaming.channel`, and then `teddy channel test`."

FAULTS = REFUSALS | {
    Fault.CHANNEL_UNREACHABLE: Description("The channel could not be reached.", _MEND),
    Fault.CHANNEL_BUSY: Description("The channel answered 429: too many requests.", _MEND),
    Fault.CHANNEL_DENIED: Description("It answered 401 or 403: Teddy is not allowed in.", _MEND),
    Fault.CHANNEL_NO_SUCH_ADDRESS: Description("It answered 404 or 410: no such address.", _MEND),
}
