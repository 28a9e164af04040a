"""The reasons that any job's run may have, and what a job needs in order to name its own."""

from collections.abc import Mapping
from typing import NamedTuple

from teddy.contracts.runs import Category, Reason

BUILT_IN_JOBS = ("teddy.ambient", "teddy.dreaming", "teddy.memory")
"""Each package has `job.JOB`. Its `rules.reasons` is read apart, so that rules need no database."""

DOCTOR = "Run `teddy doctor`."
IF_IT_LASTS = "If this lasts, run `teddy doctor`."
VALIDATE = "Run `teddy validate` to look for other damage."
CLOCKS = "Check the clock of the database's machine."
TEST_CHANNEL = "Check the channel with `teddy channel test`."
BETTER_MODEL = "If this recurs, run `teddy doctor`, and try a more capable model."
MORE_TIME = "If this recurs, raise TEDDY_MODEL_TIMEOUT or use a faster model."


class Meaning(NamedTuple):
    sentence: str
    advice: str | None = None


Reasons = Mapping[Category, Mapping[Reason, Meaning]]

OF_ANY_RUN: Reasons = {
    Category.PENDING: {
        Reason.QUEUED: Meaning("The run has not started yet.", IF_IT_LASTS),
        Reason.RUNNING: Meaning("The model is working on it."),
        Reason.AWAITING_HEARTBEAT: Meaning(
            "The run has ended, and its result is still to be checked.", IF_IT_LASTS
        ),
    },
    Category.SUPPRESSED: {
        Reason.NO_NEW_SOURCES: Meaning("There is no new conversation to work from."),
        Reason.BUDGET_SPENT: Meaning(
            "The day's tokens for the chat model are used up. Nothing is lost meanwhile.",
            "For more, raise `daily_tokens`, TEDDY_PROFILE_DAILY_TOKENS or TEDDY_DAILY_TOKENS.",
        ),
    },
    Category.TIMED_OUT: {
        Reason.EXECUTION_TIMED_OUT: Meaning("The run had no answer by its deadline.", DOCTOR),
        Reason.MODEL_TIMEOUT: Meaning("The model did not answer in time.", MORE_TIME),
    },
    Category.UNRESOLVED: {
        Reason.LEDGER_UNCERTAIN: Meaning(
            "The run's record is damaged, so no new scene is made.",
            "`teddy resolve` gives the run up, and scenes go on.",
        ),
        Reason.NO_VALID_RECEIPT: Meaning(
            "The run ended, but its record is missing or damaged, so its outcome is not known.",
            VALIDATE,
        ),
        Reason.UNKNOWN: Meaning(
            "The run's records hold a value that Teddy does not know.", VALIDATE
        ),
    },
    Category.FAILED: {
        Reason.EXECUTION_MISSING: Meaning("The run's own record is gone.", VALIDATE),
        Reason.EXECUTION_JOB_MISMATCH: Meaning(
            "The run's record names another job or profile.", VALIDATE
        ),
        Reason.CLAIM_FUTURE_DATED: Meaning("The run's start was dated in the future.", CLOCKS),
        Reason.EXECUTION_FAILED: Meaning("The run ended without an answer.", DOCTOR),
        Reason.EXECUTION_CANCELLED: Meaning("The run was cancelled."),
        Reason.COMPLETION_TIME_INVALID: Meaning(
            "The answer was dated in the future or before the run began.", CLOCKS
        ),
        Reason.PACKET_CORRUPT: Meaning(
            "The run's copy of the conversations was damaged.", VALIDATE
        ),
        Reason.SOURCE_MISMATCH: Meaning(
            "The conversations differed from the run's copy.", VALIDATE
        ),
        Reason.SOURCE_MISSING: Meaning("One of the run's conversations was gone.", VALIDATE),
        Reason.SOURCE_CONSUMED: Meaning(
            "One of its conversations had already made a scene.", VALIDATE
        ),
        Reason.SOURCE_CLAIMED: Meaning("Another run held one of its conversations.", VALIDATE),
        Reason.CLAIM_EXPIRED_TERMINAL: Meaning(
            "The run's time ran out, and nothing came of it.", DOCTOR
        ),
        Reason.MODEL_ERROR: Meaning("The model call failed.", DOCTOR),
        Reason.MODEL_UNAVAILABLE: Meaning(
            "The chat model is not available. Teddy keeps trying.",
            DOCTOR,
        ),
        Reason.WORKER_STOPPED: Meaning("The worker was stopped during the model call."),
        Reason.RESOLVED_BY_OPERATOR: Meaning("A person's decision ended the run."),
    },
}
