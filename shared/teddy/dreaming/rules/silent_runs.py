"""What comes of a Dreaming run that sends nothing."""

from datetime import datetime

from teddy.contracts.dreaming import FARTHEST_FOLLOW_UP, LONGEST_QUIET, Draft
from teddy.contracts.runs import Fault, Reason
from teddy.dreaming.rules.gates import Situation, first_gate

WASTED_CALLS = (
    Reason.MODEL_ERROR,
    Reason.MODEL_TIMEOUT,
    Reason.INVALID_MODEL_OUTPUT,
    Reason.DUPLICATE_MESSAGE,
)
"""These leave the cursor where it was, so without a backoff they could recur at every slot."""

_REASONS = {
    Fault.MODEL_TIMEOUT: Reason.MODEL_TIMEOUT,
    Fault.WORKER_LOST: Reason.MODEL_TIMEOUT,
    Fault.MODEL_UNAVAILABLE: Reason.MODEL_UNAVAILABLE,
    Fault.WORKER_STOPPED: Reason.WORKER_STOPPED,
    Fault.INTERNAL_ERROR: Reason.EXECUTION_FAILED,
}


def reason_for(fault: Fault) -> Reason:
    return _REASONS.get(fault, Reason.MODEL_ERROR)


def withheld(
    draft: Draft, situation: Situation, briefed_session: str | None, now: datetime
) -> Reason | None:
    """Why a valid draft goes no further. The gates are asked again, as the writer took its time."""
    if draft.decision == "silent":
        return Reason.MODEL_SILENT
    if gate := first_gate(situation, now):
        return gate
    if (situation.origin and situation.origin.session) != briefed_session:
        return Reason.ORIGIN_CHANGED
    return None


def granted_quiet(draft: Draft, situation: Situation, now: datetime) -> datetime | None:
    """A request is granted once: the writer will see it again, also after it was lifted."""
    decided_at = situation.outreach.quiet_decided_at
    if draft.quiet_until is None or (decided_at and situation.owner_wrote_at <= decided_at):
        return None
    return min(draft.quiet_until, now + LONGEST_QUIET) if draft.quiet_until > now else None


def bookable(draft: Draft, now: datetime, *, had_news: bool) -> datetime | None:
    """A run that had no new source books nothing, or an idle profile could keep a model busy."""
    at = draft.revisit_at
    return at if at and had_news and now < at <= now + FARTHEST_FOLLOW_UP else None
