"""Each word of status in a sentence, with what to do about it."""

from collections.abc import Mapping
from importlib import import_module

from teddy.contracts.runs import Category, Downtime, Fault, Reason, RunItem, Waiting
from teddy.contracts.status import Description, Step
from teddy.runs.rules.reasons import (
    BETTER_MODEL,
    BUILT_IN_JOBS,
    DOCTOR,
    IF_IT_LASTS,
    MORE_TIME,
    OF_ANY_RUN,
    Reasons,
)

NO_SESSION = "These runs have no agent session by design: Teddy works beside the agent, not in it."
BEHIND = "The history is behind, and may lack the latest runs. If this lasts, run `teddy doctor`."

REASONS: dict[Reason, Description] = {}
_CATEGORIES: dict[Reason, Category] = {}

WAITS: dict[Waiting, Description] = {
    Waiting.NO_NEW_SOURCES: OF_ANY_RUN[Category.SUPPRESSED][Reason.NO_NEW_SOURCES],
    Waiting.DUE: Description("A run is due, and about to start.", IF_IT_LASTS),
}

FAULTS: dict[Fault, Description] = {
    Fault.MODEL_ERROR: Description("The model's server answered with an error.", DOCTOR),
    Fault.MODEL_REFUSED_REQUEST: Description(
        "The model's server refused the request.",
        "Check TEDDY_MODEL, and set any header that the provider needs in TEDDY_MODEL_HEADERS. For "
        "a short context, lower TEDDY_MODEL_PROMPT_LENGTH and TEDDY_MODEL_CONTEXT_TOKENS.",
    ),
    Fault.MODEL_REPLY_TOO_LONG: Description("The reply was too long to read.", BETTER_MODEL),
    Fault.MODEL_REPLY_CUT_OFF: Description(
        "The reply reached its limit before it was finished.",
        "Raise TEDDY_MODEL_REPLY_TOKENS; a reasoning model spends them on its thoughts too. "
        "TEDDY_MODEL_BODY can give it a lower reasoning_effort.",
    ),
    Fault.MODEL_PROMPT_CUT: Description(
        "The model's server dropped the start of the prompt, so its answer was not used.",
        "Give the server a longer context (for Ollama, OLLAMA_CONTEXT_LENGTH), or lower "
        "TEDDY_MODEL_CONTEXT_TOKENS to what it has.",
    ),
    Fault.MODEL_TIMEOUT: Description("The call outlasted the model time-out.", MORE_TIME),
    Fault.MODEL_UNAVAILABLE: Description(
        "The model's server could not be reached, or refused the key or the model's name.",
        "Check that the server runs, and TEDDY_MODEL_URL, TEDDY_MODEL and TEDDY_MODEL_API_KEY.",
    ),
    Fault.ENCODER_UNAVAILABLE: Description("The embedded encoder could not be loaded.", DOCTOR),
    Fault.WORKER_STOPPED: Description("Its worker was asked to stop, which costs no retry."),
    Fault.WORKER_LOST: Description(
        "Its worker never reported back.", "See whether the proposal service was killed."
    ),
    Fault.NEVER_STARTED: Description(
        "No worker took it up.", "Unless the machine was off or asleep, run `teddy doctor`."
    ),
    Fault.INTERNAL_ERROR: Description(
        "Teddy itself met an error.", "Look for the run's id in the log, and run `teddy validate`."
    ),
    Fault.CHANNEL_UNCLEAR: Description(
        "The channel answered with an error or not at all, and the message is never sent again.",
        "See whether it arrived; `teddy resolve` then ends the wait.",
    ),
}

DOWNTIMES: dict[Downtime, Description] = {
    Downtime.UNREACHABLE: Description(
        "The chat model's server cannot be reached.", "Start it, or correct TEDDY_MODEL_URL."
    ),
    Downtime.KEY_REFUSED: Description(
        "The chat model refuses the key.", "Correct TEDDY_MODEL_API_KEY."
    ),
    Downtime.NO_CREDIT: Description(
        "The chat model's account is out of credit.", "Add credit, or raise the key's limit."
    ),
    Downtime.NO_SUCH_MODEL: Description(
        "The chat model's server knows no such model or address.",
        "Correct TEDDY_MODEL, or TEDDY_MODEL_URL, which usually ends in /v1.",
    ),
    Downtime.RATE_LIMITED: Description(
        "The chat model's server has asked Teddy to slow down.",
        "If this recurs, lower TEDDY_MODEL_CONCURRENCY or raise the account's rate limit.",
    ),
    Downtime.FAILING: Description(
        "The chat model's server is failing or overloaded.", "See its log or its status page."
    ),
    Downtime.UNKNOWN: FAULTS[Fault.MODEL_UNAVAILABLE],
}

STEPS: dict[Step, str] = {
    Step.QUEUED: "The run was queued.",
    Step.STARTED: "A worker took it up.",
    Step.COMPLETED: "Its work was done.",
    Step.FAILED: "Its work failed.",
    Step.TIMED_OUT: "Its time ran out.",
    Step.CANCELLED: "It was cancelled.",
    Step.BATCH_CLOSED: "It ended with nothing to show.",
    Step.NOTES_TAKEN: "The field book was brought up to date.",
    Step.SCENE_PUBLISHED: "A scene was published.",
    Step.RECEIPT_WRITTEN: "It ended, and nothing was sent.",
    Step.HANDED_OFF: "The message was ready to go.",
    Step.SENDING: "A send began.",
    Step.RETRY_PLANNED: "The message did not leave, and another try was planned.",
    Step.ACCEPTED: "The channel accepted it, and Teddy began to look for it in the chat.",
    Step.UNCERTAIN: "The channel gave no clear answer, so the message is never sent again.",
    Step.DELIVERED: "It was confirmed in the chat.",
    Step.SENT: "The channel accepted it.",
    Step.UNCONFIRMED: "It was not confirmed in time.",
    Step.NOT_SENT: "The message was given up unsent.",
    Step.RESOLVED: "Your decision was recorded.",
}

# As a gate, these speak of an earlier run's message, which may have been settled since.
_AS_GATES = {
    Reason.PAUSED: Description("Dreaming was paused.", "`teddy status` says whether it still is."),
    Reason.DELIVERY_CONFIRMATION_PENDING: Description(
        "An earlier message had not been confirmed in the chat yet.",
        "`teddy status` says whether it has been since.",
    ),
    Reason.RECEIPT_INTEGRITY_FAILURE: Description(
        "The record of an earlier message was missing or damaged, so nothing was sent.",
        "`teddy status` says whether it still waits for a decision.",
    ),
}


_DECISIONS = {
    "assume_sent": Description("You decided that the message counts as sent."),
    "assume_not_sent": Description("You decided that the message counts as not sent."),
    "release": Description("You gave this run up, so that its conversations can make a new scene."),
}


def of(reason: Waiting | Reason) -> Description:
    return WAITS[reason] if isinstance(reason, Waiting) else REASONS[reason]


def of_run(run: RunItem) -> Description:
    """The reason, and then whatever says more: the heartbeat's finding and the fault."""
    if run.decision and run.reason is Reason.RESOLVED_BY_OPERATOR:
        return _DECISIONS[run.decision]
    parts = [(run.closed_at and _AS_GATES.get(run.reason)) or REASONS[run.reason]]
    if run.cause and run.reason is Reason.CLAIM_EXPIRED_TERMINAL:
        parts.append(REASONS[run.cause])
    if run.fault in FAULTS and run.reason not in (Reason.UNKNOWN, Reason.NO_VALID_RECEIPT):
        parts.append(FAULTS[run.fault])
    return Description(" ".join(part.sentence for part in parts), parts[-1].advice)


def category_of(reason: Reason) -> Category:
    """The category of a run that has ended for this reason."""
    category = _CATEGORIES.get(reason, Category.FAILED)
    return Category.FAILED if category is Category.PENDING else category


def declare(
    reasons: Reasons, waits: Mapping[Waiting, Description], faults: Mapping[Fault, Description]
) -> None:
    """Adds a job's words."""
    for category, meanings in reasons.items():
        REASONS.update(meanings)
        _CATEGORIES.update(dict.fromkeys(meanings, category))
    WAITS.update(waits)
    FAULTS.update(faults)


declare(OF_ANY_RUN, {}, {})
for _words in (import_module(f"{job}.rules.reasons") for job in BUILT_IN_JOBS):
    declare(_words.REASONS, _words.WAITS, getattr(_words, "FAULTS", {}))
