"""What keeps Dreaming quiet. Code checks these before a model is asked, and again after."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from teddy.contracts.profile import ProfileSettings
from teddy.contracts.receipts import Origin
from teddy.contracts.runs import Reason
from teddy.contracts.values import Mark
from teddy.dreaming.rules.handoffs import Pointer
from teddy.profiles.rules.outreach import Outreach
from teddy.profiles.rules.schedule import in_quiet_hours


@dataclass(frozen=True, slots=True)
class Situation:
    settings: ProfileSettings
    outreach: Outreach
    newest_source: Mark
    owner_wrote_at: datetime
    paused_until: datetime
    another_run_live: bool
    pointer: Pointer | None
    has_model: bool
    maybe_sent: Sequence[datetime]
    """When each recent message went out that the owner may have received."""
    has_occasion: bool
    origin: Origin | None

    @property
    def has_news(self) -> bool:
        return self.newest_source > self.outreach.cursor

    @property
    def in_asked_quiet(self) -> bool:
        return self.paused_until == self.outreach.quiet_until

    @property
    def reachable(self) -> bool:
        channel = self.settings.dreaming.channel
        return channel is not None and (self.origin is not None or not channel.needs_origin)


def closed_gates(situation: Situation, now: datetime) -> Iterator[Reason]:
    """Every gate that holds, in order. The first is the run's reason."""
    limits, zone = situation.settings.dreaming, situation.settings.zone
    pointer, sent = situation.pointer, situation.maybe_sent
    today = now.astimezone(zone).date()

    if now < situation.paused_until:
        yield Reason.PAUSED
    if situation.another_run_live:
        yield Reason.LOCK_HELD
    if pointer and pointer.damaged:
        yield Reason.RECEIPT_INTEGRITY_FAILURE
    elif pointer and pointer.pending:
        yield Reason.DELIVERY_CONFIRMATION_PENDING
    if limits.writer == "endpoint" and not situation.has_model:
        yield Reason.MODEL_NOT_CONFIGURED
    if in_quiet_hours(situation.settings, now):
        yield Reason.QUIET_HOURS
    if sum(at.astimezone(zone).date() == today for at in sent) >= limits.daily_limit:
        yield Reason.DAILY_LIMIT
    if any(now < at + limits.cooldown for at in sent):
        yield Reason.COOLDOWN
    if sum(at > situation.owner_wrote_at for at in sent) >= limits.max_unanswered:
        yield Reason.AWAITING_REPLY
    if limits.idle_for and now < situation.owner_wrote_at + limits.idle_for:
        yield Reason.USER_ACTIVE
    if not (situation.has_news or situation.has_occasion):
        yield Reason.NO_NEW_SOURCES
    if not (situation.settings.dreams and (situation.reachable or limits.rehearse)):
        yield Reason.NO_ORIGIN
    if now < situation.outreach.backoff_until:
        yield Reason.MODEL_BACKOFF


def first_gate(situation: Situation, now: datetime) -> Reason | None:
    return next(closed_gates(situation, now), None)


def first_gate_for_test(situation: Situation, now: datetime) -> Reason | None:
    """A test message was asked for, so only the gates that guard the delivery itself apply."""
    guards = (Reason.PAUSED, Reason.RECEIPT_INTEGRITY_FAILURE, Reason.DELIVERY_CONFIRMATION_PENDING)
    closed = (gate for gate in closed_gates(situation, now) if gate in guards)
    return next(closed, None if situation.reachable else Reason.NO_ORIGIN)
