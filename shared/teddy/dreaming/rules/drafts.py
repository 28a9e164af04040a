"""What comes of a Dreaming run that sends nothing."""

from collections.abc import Collection
from datetime import datetime

from teddy.contracts.dreaming import Draft
from teddy.contracts.runs import Fault, Reason
from teddy.conversations.rules.digests import gist_digest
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
    draft: Draft | None,
    situation: Situation,
    briefed_session: str | None,
    past_gists: Collection[str],
    now: datetime,
) -> Reason | None:
    """Why a draft becomes no handoff. The gates are asked again, as the model took its time."""
    if draft is None:
        return Reason.INVALID_MODEL_OUTPUT
    if draft.decision == "silent":
        return Reason.MODEL_SILENT
    if gate := first_gate(situation, now):
        return gate
    if (situation.origin and situation.origin.session) != briefed_session:
        return Reason.ORIGIN_CHANGED
    if gist_digest(draft.message) in past_gists:
        return Reason.DUPLICATE_MESSAGE
    return None
