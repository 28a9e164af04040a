"""Each word of status in a sentence, with what to do about it."""

from typing import NamedTuple

from teddy.contracts.runs import Fault, Reason, RunItem, Waiting
from teddy.contracts.status import Step

NO_SESSION = "These runs have no agent session by design: Teddy works beside the agent, not in it."
BEHIND = "The history is behind the ledger. Check that the status service runs: `teddy doctor`."

_DOCTOR = "Run `teddy doctor`."
_IF_IT_LASTS = "If this lasts, run `teddy doctor`."
_VALIDATE = "Run `teddy validate` to look for other damage."
_CLOCKS = "Check the clock of the database's machine."
_TEST_CHANNEL = "Check the channel with `teddy channel test`."
_BETTER_MODEL = "If this recurs, run `teddy doctor`, and try a more capable model."
_MORE_TIME = "If this recurs, raise TEDDY_MODEL_TIMEOUT or use a faster model."


class Meaning(NamedTuple):
    sentence: str
    advice: str | None = None


REASONS: dict[Reason, Meaning] = {
    Reason.QUEUED: Meaning("The run waits for a free model slot.", _IF_IT_LASTS),
    Reason.RUNNING: Meaning("The model is working on it."),
    Reason.AWAITING_HEARTBEAT: Meaning(
        "The run has ended, and the heartbeat has yet to check it.", _IF_IT_LASTS
    ),
    Reason.AWAITING_SEND: Meaning("The message is written and waits to be sent.", _IF_IT_LASTS),
    Reason.LEDGER_UNCERTAIN: Meaning(
        "The run's ledger row cannot be believed, so its batch is held and no scene is made.",
        "Run `teddy resolve` to release the batch.",
    ),
    Reason.EXECUTION_MISSING: Meaning("The batch's run is not in the ledger.", _VALIDATE),
    Reason.EXECUTION_JOB_MISMATCH: Meaning(
        "The batch's run belongs to another job or profile.", _VALIDATE
    ),
    Reason.CLAIM_FUTURE_DATED: Meaning("The claim was dated in the future.", _CLOCKS),
    Reason.EXECUTION_FAILED: Meaning("The run ended without an answer.", _DOCTOR),
    Reason.EXECUTION_TIMED_OUT: Meaning("The run had no answer by its deadline.", _DOCTOR),
    Reason.EXECUTION_CANCELLED: Meaning("The run was cancelled."),
    Reason.COMPLETION_TIME_INVALID: Meaning(
        "The answer was dated in the future or before the claim.", _CLOCKS
    ),
    Reason.PACKET_CORRUPT: Meaning("The stored packet was damaged.", _VALIDATE),
    Reason.SOURCE_MISMATCH: Meaning("The claimed sources differed from the packet.", _VALIDATE),
    Reason.SOURCE_MISSING: Meaning("A claimed source was gone.", _VALIDATE),
    Reason.SOURCE_CONSUMED: Meaning("A claimed source had already made a scene.", _VALIDATE),
    Reason.SOURCE_CLAIMED: Meaning("Another batch held one of the sources.", _VALIDATE),
    Reason.CLAIM_EXPIRED_RECOVERED: Meaning(
        "The claim expired before the answer was checked, so the answer stayed unread and the "
        "sources earned a fallback scene.",
        "Run `teddy doctor`; for a slow model, raise TEDDY_CLAIM_LIFETIME.",
    ),
    Reason.CLAIM_EXPIRED_TERMINAL: Meaning(
        "The claim expired, and the batch closed with no scene.", _DOCTOR
    ),
    Reason.INVALID_COMPLETED_OUTPUT: Meaning(
        "The model's answer broke the contract, so the sources earned a fallback scene.",
        _BETTER_MODEL,
    ),
    Reason.IMPORTED: Meaning("A new scene was published."),
    Reason.PAUSED: Meaning("Dreaming is paused.", "`teddy resume` lifts the pause."),
    Reason.LOCK_HELD: Meaning("Another Dreaming run of this profile was still at work."),
    Reason.RECEIPT_INTEGRITY_FAILURE: Meaning(
        "The receipt of a pending message is missing or damaged, so nothing more is sent.",
        "See whether the message arrived, then run `teddy resolve`.",
    ),
    Reason.DELIVERY_CONFIRMATION_PENDING: Meaning(
        "A message may have gone out, and Teddy waits for its mirror before it writes again.",
        "If no mirror will come, `teddy resolve` ends the wait.",
    ),
    Reason.MODEL_NOT_CONFIGURED: Meaning(
        "Dreaming needs a chat model, and none is set.", "Set TEDDY_MODEL_URL and TEDDY_MODEL."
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
        "Any message from the owner ends the wait.",
    ),
    Reason.USER_ACTIVE: Meaning("The owner has just written, and Teddy does not interrupt."),
    Reason.NO_NEW_SOURCES: Meaning("There is no new conversation to work from."),
    Reason.NO_ORIGIN: Meaning(
        "The owner has written in no session that the channel can reach.",
        "Write to the agent on that channel, and see that its messages carry a `route`.",
    ),
    Reason.MODEL_BACKOFF: Meaning(
        "The model's last answers were of no use, so Dreaming rests before it asks again.", _DOCTOR
    ),
    Reason.SLOT_MISSED: Meaning(
        "The run could not start within two hours of its slot, and is not caught up.",
        "Unless the machine was off or asleep, run `teddy doctor`.",
    ),
    Reason.MODEL_SILENT: Meaning("The model read what was new and had nothing worth saying."),
    Reason.DUPLICATE_MESSAGE: Meaning("The draft repeated an earlier message, so it was dropped."),
    Reason.MODEL_ERROR: Meaning("The model call failed.", _DOCTOR),
    Reason.MODEL_TIMEOUT: Meaning("The model did not answer in time.", _MORE_TIME),
    Reason.MODEL_UNAVAILABLE: Meaning(
        "The model's endpoint is down or refuses the key; Teddy probes it and resumes by itself.",
        _DOCTOR,
    ),
    Reason.INVALID_MODEL_OUTPUT: Meaning(
        "The model's answer broke the contract, so nothing was sent.", _BETTER_MODEL
    ),
    Reason.WORKER_STOPPED: Meaning("The worker was stopped during the model call."),
    Reason.ORIGIN_CHANGED: Meaning(
        "The owner moved to another session before the send, so the message was withdrawn."
    ),
    Reason.CHANNEL_CHANGED: Meaning(
        "The channel was changed before the send, so the message was withdrawn."
    ),
    Reason.DELIVERED: Meaning("The message arrived, and its mirror confirms it."),
    Reason.SENT: Meaning("The channel accepted the message; it has no mirror to confirm it."),
    Reason.DELIVERY_FAILED: Meaning(
        "The channel could not be reached in time, and the message never left.", _TEST_CHANNEL
    ),
    Reason.DELIVERY_REJECTED: Meaning("The channel refused the message.", _TEST_CHANNEL),
    Reason.DELIVERY_UNCONFIRMED: Meaning(
        "The message may have arrived, but no mirror came in time; it is never sent again.",
        _TEST_CHANNEL,
    ),
    Reason.RESOLVED_BY_OPERATOR: Meaning("An operator's recorded decision ended the run."),
    Reason.NO_VALID_RECEIPT: Meaning(
        "The run ended, but its receipt is missing or damaged, so its outcome is not known.",
        _VALIDATE,
    ),
    Reason.UNKNOWN: Meaning("The run's records hold a value that Teddy does not know.", _VALIDATE),
}

WAITS: dict[Waiting, Meaning] = {
    Waiting.NO_NEW_SOURCES: REASONS[Reason.NO_NEW_SOURCES],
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
    Waiting.DUE: Meaning("A run is due, and the scheduler has yet to queue it.", _IF_IT_LASTS),
    Waiting.NEXT_SLOT: Meaning("Dreaming waits for its next slot."),
    Waiting.OFF: Meaning(
        "Dreaming is off.", "Give the profile a channel and a time zone with `teddy profile`."
    ),
    Waiting.ALL_PAUSED: Meaning(
        "Dreaming is paused for all profiles, by an operator or by a restore.",
        "`teddy resume --all` lifts the pause.",
    ),
}

FAULTS: dict[Fault, Meaning] = {
    Fault.MODEL_ERROR: Meaning("The endpoint answered with an error.", _DOCTOR),
    Fault.MODEL_REFUSED_REQUEST: Meaning(
        "The endpoint refused the request.",
        "Check TEDDY_MODEL; for a model with a short context, lower TEDDY_MODEL_PROMPT_LENGTH.",
    ),
    Fault.MODEL_REPLY_TOO_LONG: Meaning("The reply was too long to read.", _BETTER_MODEL),
    Fault.MODEL_TIMEOUT: Meaning("The call outlasted the model time-out.", _MORE_TIME),
    Fault.MODEL_UNAVAILABLE: Meaning(
        "The endpoint could not be reached, or refused the key or the model's name.",
        "Check that the server runs, and TEDDY_MODEL_URL, TEDDY_MODEL and TEDDY_MODEL_API_KEY.",
    ),
    Fault.ENCODER_UNAVAILABLE: Meaning("The embedded encoder could not be loaded.", _DOCTOR),
    Fault.WORKER_STOPPED: Meaning("Its worker was asked to stop, which costs no retry."),
    Fault.WORKER_LOST: Meaning(
        "Its worker never reported back.", "See whether the proposal service was killed."
    ),
    Fault.NEVER_STARTED: Meaning(
        "No worker took it up.", "Unless the machine was off or asleep, run `teddy doctor`."
    ),
    Fault.INTERNAL_ERROR: Meaning(
        "Teddy itself met an error.", "Look for the run's id in the log, and run `teddy validate`."
    ),
}

STEPS: dict[Step, str] = {
    Step.QUEUED: "The run was queued.",
    Step.STARTED: "A worker took it up.",
    Step.COMPLETED: "The execution completed.",
    Step.FAILED: "The execution failed.",
    Step.TIMED_OUT: "The execution reached its deadline.",
    Step.CANCELLED: "The execution was cancelled.",
    Step.BATCH_CLOSED: "The batch was closed with no scene.",
    Step.SCENE_PUBLISHED: "The heartbeat closed the batch and published a scene.",
    Step.RECEIPT_WRITTEN: "A receipt recorded that nothing was sent.",
    Step.HANDED_OFF: "The message was handed to the delivery service.",
    Step.SENDING: "A send began.",
    Step.RETRY_PLANNED: "The message did not leave, and another try was planned.",
    Step.ACCEPTED: "The channel accepted it, and the wait for the mirror began.",
    Step.UNCERTAIN: "The channel gave no clear answer, so the message is never sent again.",
    Step.DELIVERED: "A mirror confirmed it.",
    Step.SENT: "The channel accepted it.",
    Step.UNCONFIRMED: "The wait for the mirror ran out.",
    Step.NOT_SENT: "The message was given up unsent.",
    Step.RESOLVED: "An operator's decision was recorded.",
}

# As a gate, these speak of an earlier run's message, which may have been settled since.
_AS_GATES = {
    Reason.DELIVERY_CONFIRMATION_PENDING: Meaning(
        "An earlier message was still waiting for its mirror.",
        "`teddy status` says whether it still is.",
    ),
    Reason.RECEIPT_INTEGRITY_FAILURE: Meaning(
        "The receipt of an earlier message was missing or damaged, so nothing was sent.",
        "`teddy status` says whether it still waits for `teddy resolve`.",
    ),
}


def of(reason: Waiting | Reason) -> Meaning:
    return WAITS[reason] if isinstance(reason, Waiting) else REASONS[reason]


def of_run(run: RunItem) -> Meaning:
    """The reason, and then whatever says more: the heartbeat's finding and the fault."""
    parts = [(run.closed_at and _AS_GATES.get(run.reason)) or REASONS[run.reason]]
    if run.cause and run.reason is Reason.CLAIM_EXPIRED_TERMINAL:
        parts.append(REASONS[run.cause])
    if run.fault in FAULTS and run.reason not in (Reason.UNKNOWN, Reason.NO_VALID_RECEIPT):
        parts.append(FAULTS[run.fault])
    return Meaning(" ".join(part.sentence for part in parts), parts[-1].advice)
