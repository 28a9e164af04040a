"""Giving Teddy messages."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from teddy.contracts.messages import Message, Role
from teddy.conversations import clock, intake, quota
from teddy.conversations.intake import IntakeStep, Taken
from teddy.conversations.rules import screening
from teddy.conversations.rules.pairing import future_dated
from teddy.db.database import Transaction
from teddy.errors import TeddyError
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.queues import Service
from teddy.runtime import Runtime

_IMPORT_HOLD = timedelta(seconds=60)
"""Renewed with every part of an import, so it also ends by itself if the import is killed."""


def post(runtime: Runtime, name: str, messages: Sequence[Message]) -> Taken:
    """All or nothing."""
    return take(
        runtime, name, of(messages), within_quota=any(m.role is not Role.DELIVERY for m in messages)
    )


def of(messages: Sequence[Message]) -> IntakeStep:
    screened = list(map(screening.screen, messages))

    def taking(tx: Transaction, profile: Profile, now: datetime) -> tuple[Profile, Taken]:
        for place, message in enumerate(messages):
            if future_dated(message, now):
                raise TeddyError(f"messages.{place}.at: the time is in the future")
        return intake.take(tx, profile, screened, now)

    return taking


def after(messages: Sequence[Message], moment: datetime) -> list[Message]:
    return [message for message in messages if message.at > moment]


def take_backlog(runtime: Runtime, name: str, parts: Iterable[IntakeStep]) -> Taken:
    """A transaction for each part. Ambient waits for the last, and then runs once."""
    total = Taken()
    try:
        for part in parts:
            total += take(runtime, name, part, _IMPORT_HOLD)
    finally:
        take(runtime, name, of([]), timedelta(), within_quota=False)
    return total


def take(
    runtime: Runtime,
    name: str,
    taking: IntakeStep,
    hold: timedelta | None = None,
    *,
    within_quota: bool = True,
) -> Taken:
    with runtime.db.write() as tx:
        profile, now = profiles.get(tx, name, lock=True), tx.now()
        most_mb = runtime.settings.profile_quota_mb
        if not (refusal := within_quota and quota.refusal(tx, profile.id, most_mb, now)):
            profile = clock.put_back(tx, profile, now)
            if hold is not None:
                profile = replace(profile, cadence=replace(profile.cadence, hold_until=now + hold))
            profile, taken = taking(tx, profile, now)
            profiles.save(tx, [profile])
    if refusal:
        raise refusal
    if (
        taken.sources_added
        or taken.sources_restored
        or (profile.ambient_due_at and profile.ambient_due_at <= now)
    ):
        runtime.nudge(Service.SCHEDULER)
    if taken.mirrors_added:
        runtime.nudge(Service.DELIVERY)
    return taken
