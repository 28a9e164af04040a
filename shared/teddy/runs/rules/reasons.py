"""The reasons that any job's run may have, and what a job needs in order to name its own."""

from collections.abc import Mapping

from teddy.contracts.runs import Category, Reason
from teddy.contracts.status import Description

BUILT_IN_JOBS = ("teddy.ambient", "teddy.dreaming", "teddy.memory", "teddy.reminders")
"""Each package has `job.JOB`. Its `rules.reasons` is read apart, so that rules need no database."""

DOCTOR = "Run `teddy doctor`."
IF_IT_LASTS = "If this lasts, run `teddy doctor`."
VALIDATE = "Run `teddy validate` to look for other damage."
CLOCKS = "Check the clock of the database's machine."
TEST_CHANNEL = "Check the channel with `teddy channel test`."
BETTER_MODEL = "If this recurs, run `teddy doctor`, and try a more capable model."
MORE_TIME = "If this recurs, raise TEDDY_MODEL_TIMEOUT or use a faster model."


Reasons = Mapping[Category, Mapping[Reason, Description]]

OF_ANY_RUN: Reasons = {
    Category.PENDING: {
        Reason.QUEUED: Description("The run has not started yet.", IF_IT_LASTS),
        Reason.RUNNING: Description("The model is working on it."),
        Reason.AWAITING_HEARTBEAT: Description(
            "The run has ended, and its result is still to be checked.", IF_IT_LASTS
        ),
    },
    Category.SUPPRESSED: {
        Reason.NO_NEW_SOURCES: Description("There is no new conversation to work from."),
        Reason.BUDGET_SPENT: Description(
            "The day's tokens for the chat model are used up. Nothing is lost meanwhile.",
            "For more, raise `daily_tokens`, TEDDY_PROFILE_DAILY_TOKENS or TEDDY_DAILY_TOKENS.",
        ),
    },
    Category.TIMED_OUT: {
        Reason.EXECUTION_TIMED_OUT: Description("The run had no answer by its deadline.", DOCTOR),
        Reason.MODEL_TIMEOUT: Description("The model did not answer in time.", MORE_TIME),
    },
    Category.UNRESOLVED: {
        Reason.LEDGER_UNCERTAIN: Description(
            "The run's record is damaged, so no new scene is made.",
            "`teddy resolve` gives the run up, and scenes go on.",
        ),
        Reason.NO_VALID_RECEIPT: Description(
            "The run ended, but its record is missing or damaged, so its outcome is not known.",
            VALIDATE,
        ),
        Reason.UNKNOWN: Description(
            "The run's records hold a value that Teddy does not know.", VALIDATE
        ),
    },
    Category.FAILED: {
        Reason.EXECUTION_MISSING: Description("The run's own record is gone.", VALIDATE),
        Reason.EXECUTION_JOB_MISMATCH: Description(
            "The run's record names another job or profile.", VALIDATE
        ),
        Reason.CLAIM_FUTURE_DATED: Description("The run's start was dated in the future.", CLOCKS),
        Reason.EXECUTION_FAILED: Description("The run ended without an answer.", DOCTOR),
        Reason.EXECUTION_CANCELLED: Description("The run was cancelled."),
        Reason.COMPLETION_TIME_INVALID: Description(
            "The answer was dated in the future or before the run began.", CLOCKS
        ),
        Reason.PACKET_CORRUPT: Description(
            "The run's copy of the conversations was damaged.", VALIDATE
        ),
        Reason.SOURCE_MISMATCH: Description(
            "The conversations differed from the run's copy.", VALIDATE
        ),
        Reason.SOURCE_MISSING: Description("One of the run's conversations was gone.", VALIDATE),
        Reason.SOURCE_CONSUMED: Description(
            "One of its conversations had already made a scene.", VALIDATE
        ),
        Reason.SOURCE_CLAIMED: Description("Another run held one of its conversations.", VALIDATE),
        Reason.CLAIM_EXPIRED_TERMINAL: Description(
            "The run's time ran out, and nothing came of it.", DOCTOR
        ),
        Reason.MODEL_ERROR: Description("The model call failed.", DOCTOR),
        Reason.MODEL_UNAVAILABLE: Description(
            "The chat model is not available. Teddy keeps trying.",
            DOCTOR,
        ),
        Reason.WORKER_STOPPED: Description("The worker was stopped during the model call."),
        Reason.RESOLVED_BY_OPERATOR: Description("A person's decision ended the run."),
    },
}
