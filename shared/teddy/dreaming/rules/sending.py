"""Whether a handoff may be sent, and what an attempt's outcome makes of it."""

from datetime import datetime, timedelta

from teddy.contracts.channels import Channel
from teddy.contracts.outbox import Attempt
from teddy.contracts.profile import ProfileSettings
from teddy.contracts.receipts import Delivery, Handoff, Origin, Receipt, Result
from teddy.contracts.runs import Fault, Reason
from teddy.language.digests import text_digest
from teddy.profiles.rules.schedule import in_quiet_hours
from teddy.runs.rules.ledger import Execution

MOST_ATTEMPTS = 5
SEND_WITHIN = timedelta(hours=2)
"""After this a message that never left is no longer worth sending."""
FAULTS = {
    Attempt.NOT_SENT: Fault.CHANNEL_UNREACHABLE,
    Attempt.BUSY: Fault.CHANNEL_BUSY,
    Attempt.DENIED: Fault.CHANNEL_DENIED,
    Attempt.NO_SUCH_ADDRESS: Fault.CHANNEL_NO_SUCH_ADDRESS,
}
_TELLING_STATUSES = {
    429: Attempt.BUSY,
    **dict.fromkeys((401, 403), Attempt.DENIED),
    **dict.fromkeys((404, 410), Attempt.NO_SUCH_ADDRESS),
}


def meaning_of_status(status: int) -> Attempt:
    """Of an HTTP reply. No redirect is followed, so one is a refusal."""
    if 200 <= status < 300:
        return Attempt.ACCEPTED
    if status in _TELLING_STATUSES:
        return _TELLING_STATUSES[status]
    # 303 says that the request was handled, and 408 that it may have been.
    return Attempt.REJECTED if status < 500 and status not in (303, 408) else Attempt.UNKNOWN


def hand_off(
    run: Execution, text: str, channel: Channel, origin: Origin | None, sources: int, now: datetime
) -> Receipt:
    handoff = Handoff(
        at=now,
        text_digest=text_digest(text),
        origin=origin,
        channel_digest=channel.fingerprint(),
        expects_mirror=channel.has_mirror,
    )
    return Receipt(
        run_id=run.id,
        profile_id=run.profile_id,
        at=now,
        result=Result.HANDOFF,
        reason=Reason.AWAITING_SEND,
        delivery=Delivery.WAITING,
        source_count=sources,
        handoff=handoff,
        deadline=now + SEND_WITHIN,
    )


def objection(
    handoff: Handoff,
    settings: ProfileSettings,
    now: datetime,
    *,
    paused_until: datetime,
    current_session: str | None,
    was_asked_for: bool,
) -> Reason | None:
    """Why a waiting handoff must be withdrawn instead of sent."""
    channel = settings.dreaming.channel
    if now < paused_until:
        return Reason.PAUSED
    if in_quiet_hours(settings, now) and not was_asked_for:
        return Reason.QUIET_HOURS
    if settings.dreaming.rehearse and not was_asked_for:
        return Reason.REHEARSED
    switched_off = not (settings.dreams or was_asked_for)
    if switched_off or channel is None or channel.fingerprint() != handoff.channel_digest:
        return Reason.CHANNEL_CHANGED
    if handoff.origin and handoff.origin.session != current_session:
        return Reason.ORIGIN_CHANGED
    return None


def before_attempt(receipt: Receipt, confirm_within: timedelta, now: datetime) -> Receipt:
    """Committed before the send, so that a crash leaves a message that is never sent again."""
    return receipt.revised(
        now,
        Delivery.SENDING,
        Reason.DELIVERY_CONFIRMATION_PENDING,
        attempts=receipt.attempts + 1,
        deadline=now + confirm_within,
    )


def after_attempt(receipt: Receipt, handoff: Handoff, attempt: Attempt, now: datetime) -> Receipt:
    match attempt:
        case Attempt.ACCEPTED if handoff.expects_mirror:
            return receipt.revised(now, Delivery.ACCEPTED, Reason.DELIVERY_CONFIRMATION_PENDING)
        case Attempt.ACCEPTED:
            return receipt.revised(now, Delivery.SENT, Reason.SENT)
        case Attempt.UNKNOWN:
            return receipt.revised(now, Delivery.UNCERTAIN, Reason.DELIVERY_CONFIRMATION_PENDING)
        case Attempt.REJECTED | Attempt.DENIED | Attempt.NO_SUCH_ADDRESS:
            return receipt.revised(now, Delivery.NOT_SENT, Reason.DELIVERY_REJECTED)
        case Attempt.NOT_SENT | Attempt.BUSY if receipt.attempts < MOST_ATTEMPTS:
            deadline = handoff.at + SEND_WITHIN
            return receipt.revised(now, Delivery.WAITING, Reason.AWAITING_SEND, deadline=deadline)
        case Attempt.NOT_SENT | Attempt.BUSY:
            return receipt.revised(now, Delivery.NOT_SENT, Reason.DELIVERY_FAILED)
