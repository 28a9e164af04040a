"""Dreaming's words in status, each with its category and its sentence."""

from teddy.contracts.runs import Category, Reason, Waiting
from teddy.runs.rules.meanings import (
    BETTER_MODEL,
    DOCTOR,
    IF_IT_LASTS,
    TEST_CHANNEL,
    Meaning,
    Reasons,
)

REASONS: Reasons = {
    Category.PENDING: {
        Reason.AWAITING_SEND: Meaning("The message is written and waits to be sent.", IF_IT_LASTS),
    },
    Category.DELIVERED: {
        Reason.DELIVERED: Meaning("The message arrived, and is confirmed in the chat."),
    },
    Category.SENT: {
        Reason.SENT: Meaning("The channel accepted the message. It cannot confirm more than that."),
    },
    Category.SUPPRESSED: {
        Reason.PAUSED: Meaning("Dreaming is paused.", "`teddy resume` lifts the pause."),
        Reason.LOCK_HELD: Meaning("Another Dreaming run of this profile was still at work."),
        Reason.DELIVERY_CONFIRMATION_PENDING: Meaning(
            "A message may have gone out. Teddy writes no other until it is confirmed in the chat.",
            "If it will not be, `teddy resolve` ends the wait.",
        ),
        Reason.MODEL_NOT_CONFIGURED: Meaning(
            "Dreaming's writer is the chat model, and none is set.",
            "`teddy profile dreaming.writer=embedded` needs none. "
            "Or set TEDDY_MODEL_URL and TEDDY_MODEL.",
        ),
        Reason.QUIET_HOURS: Meaning(
            "Teddy does not write in quiet hours.", "To change them, set `dreaming.quiet_hours`."
        ),
        Reason.DAILY_LIMIT: Meaning(
            "The day's messages are used up.", "To allow more, raise `dreaming.daily_limit`."
        ),
        Reason.COOLDOWN: Meaning(
            "The last message is too recent for another.",
            "To allow one sooner, lower `dreaming.cooldown`.",
        ),
        Reason.AWAITING_REPLY: Meaning(
            "Teddy's last messages are unanswered, so it keeps quiet.",
            "Any message from you ends the wait.",
        ),
        Reason.USER_ACTIVE: Meaning("Teddy does not interrupt just after you have written."),
        Reason.NO_ORIGIN: Meaning(
            "You have written in no chat that the channel can reach.",
            "Write to the agent on that channel, and see that its messages carry a `route`.",
        ),
        Reason.MODEL_BACKOFF: Meaning(
            "The model's last answers were of no use, so Dreaming rests before it asks again.",
            DOCTOR,
        ),
        Reason.MODEL_SILENT: Meaning("The writer read what was new and had nothing worth saying."),
        Reason.ALREADY_RAISED: Meaning(
            "The draft was about an event that has had its message, so it was dropped."
        ),
        Reason.SUBJECT_DECLINED: Meaning(
            "The draft was about something that you have dropped, deleted or found unwelcome."
        ),
        Reason.REHEARSED: Meaning(
            "This was a rehearsal, so the message went to the journal and was not sent.",
            "`teddy journal` shows it. `teddy profile dreaming.rehearse=false` ends rehearsals.",
        ),
        Reason.DUPLICATE_MESSAGE: Meaning(
            "The draft repeated an earlier message, so it was dropped."
        ),
        Reason.ORIGIN_CHANGED: Meaning(
            "You began another conversation before the send, so the message was withdrawn."
        ),
        Reason.CHANNEL_CHANGED: Meaning(
            "The channel was changed before the send, so the message was withdrawn."
        ),
        Reason.ERASED_BEFORE_CONFIRMATION: Meaning(
            "The message may have arrived, but was erased before that could be confirmed. "
            "It is not sent again."
        ),
    },
    Category.TIMED_OUT: {
        Reason.DELIVERY_UNCONFIRMED: Meaning(
            "The message may have arrived, but was not confirmed in time; it is never sent again.",
            TEST_CHANNEL,
        ),
    },
    Category.UNRESOLVED: {
        Reason.RECEIPT_INTEGRITY_FAILURE: Meaning(
            "The record of an unconfirmed message is missing or damaged, so nothing more is sent.",
            "See whether it arrived; `teddy resolve` then ends the wait.",
        ),
    },
    Category.FAILED: {
        Reason.SLOT_MISSED: Meaning(
            "The run could not start within two hours of its time, and is not caught up.",
            "Unless the machine was off or asleep, run `teddy doctor`.",
        ),
        Reason.INVALID_MODEL_OUTPUT: Meaning(
            "The model's answer was of no use, so nothing was sent.", BETTER_MODEL
        ),
        Reason.DELIVERY_FAILED: Meaning(
            "The channel could not be reached in time, and the message never left.", TEST_CHANNEL
        ),
        Reason.DELIVERY_REJECTED: Meaning("The channel refused the message.", TEST_CHANNEL),
    },
}

ASKED_FOR_QUIET = "You asked to be left alone, so Dreaming is paused."

WAITS = {
    Waiting.NEXT_SLOT: Meaning("Dreaming waits for its next chance to write."),
    Waiting.OFF: Meaning(
        "Dreaming is off.", "Give the profile a channel and a time zone with `teddy profile`."
    ),
    Waiting.ALL_PAUSED: Meaning(
        "Dreaming is paused for all profiles, by an operator or by a restore.",
        "`teddy resume --all` lifts the pause.",
    ),
}
