"""When a reminder is sent, held, tried again or done with."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from teddy.contracts.receipts import Delivery, Receipt
from teddy.contracts.runs import Reason, Waiting
from teddy.language.reminder_text import next_time

LOOK_AGAIN = timedelta(minutes=1)
_WORTH_SENDING = timedelta(days=1)
"""For how long a channel that cannot be reached is tried."""
_SEND_TAKES = timedelta(hours=1)
_WITHDRAWN = (
    Reason.PAUSED,
    Reason.ORIGIN_CHANGED,
    Reason.CHANNEL_CHANGED,
    Reason.RECEIPT_INTEGRITY_FAILURE,
)


@dataclass(frozen=True, slots=True)
class Stored:
    id: int
    profile_id: int
    text: str = field(repr=False)
    set_at: datetime
    at: datetime
    repeats: str | None
    due_at: datetime
    run_id: str | None = None
    """Of its handoff, until it is known whether that has left."""
    source_id: int | None = None
    """The exchange in which it was asked for."""
    is_reply: bool = False
    """It says what Teddy made of such a request, and is not on the agenda."""


def hold(
    *, paused: bool, damaged: bool, has_channel: bool, reachable: bool
) -> Waiting | Reason | None:
    """Quiet hours, limits and an unconfirmed message keep no reminder back."""
    if not has_channel:
        return Waiting.NO_CHANNEL
    if paused:
        return Waiting.REMINDERS_PAUSED
    if damaged:
        return Reason.RECEIPT_INTEGRITY_FAILURE
    return None if reachable else Reason.NO_ORIGIN


def after_handoff(
    reminder: Stored, receipt: Receipt | None, zone: ZoneInfo, now: datetime
) -> Stored | None:
    """It is sent again only if it certainly never left. None once it is done with."""
    if receipt is None or receipt.handoff is None:
        return after_its_time(reminder, now.astimezone(zone))
    is_sending = receipt.delivery is Delivery.SENDING and now < receipt.at + _SEND_TAKES
    if is_sending or receipt.delivery is Delivery.WAITING:
        return replace(reminder, due_at=now + LOOK_AGAIN)
    if receipt.delivery is Delivery.NOT_SENT and receipt.reason in _WITHDRAWN:
        return replace(reminder, run_id=None, due_at=now)
    if receipt.reason is Reason.DELIVERY_FAILED and now < reminder.at + _WORTH_SENDING:
        # The longer the channel has been down, the longer the wait.
        wait = min(receipt.at - reminder.at, _SEND_TAKES) / 2
        return replace(reminder, run_id=None, due_at=receipt.at + wait)
    return after_its_time(reminder, max(receipt.at, reminder.at).astimezone(zone))


def after_its_time(reminder: Stored, local: datetime) -> Stored | None:
    """All the times that it missed until then count as one."""
    if reminder.repeats is None:
        return None
    at = next_time(reminder.repeats, max(local, reminder.at.astimezone(local.tzinfo)))
    return replace(reminder, at=at, due_at=at, run_id=None)


def is_stale(reminder: Stored, now: datetime) -> bool:
    return reminder.is_reply and now > reminder.at + _SEND_TAKES
