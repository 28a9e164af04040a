"""Giving Teddy messages."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta

from teddy.contracts.messages import Message
from teddy.errors import TeddyError
from teddy.queues import Service
from teddy.rules.pairing import future_dated
from teddy.runtime import Runtime
from teddy.store import intake, profiles
from teddy.store.intake import Taken

_IMPORT_HOLD = timedelta(seconds=60)
"""Renewed with every part of an import, so it also ends by itself if the import is killed."""


def post(runtime: Runtime, name: str, messages: Sequence[Message]) -> Taken:
    """All or nothing."""
    return _take(runtime, name, messages, hold=None)


def post_backlog(runtime: Runtime, name: str, parts: Iterable[Sequence[Message]]) -> Taken:
    """A transaction for each part. Ambient waits for the last, and then runs once."""
    total = Taken()
    try:
        for part in parts:
            total += _take(runtime, name, part, _IMPORT_HOLD)
    finally:
        _take(runtime, name, [], timedelta())
    return total


def _take(
    runtime: Runtime, name: str, messages: Sequence[Message], hold: timedelta | None
) -> Taken:
    with runtime.db.write() as tx:
        profile, now = profiles.get(tx, name, lock=True), tx.now()
        for place, message in enumerate(messages):
            if future_dated(message, now):
                raise TeddyError(f"messages.{place}.at: the time is in the future")
        if hold is not None:
            profile = replace(profile, cadence=replace(profile.cadence, hold_until=now + hold))
        profile, taken = intake.take(tx, profile, messages, now)
        profiles.save(tx, [profile])
    if profile.ambient_due_at and profile.ambient_due_at <= now:
        runtime.nudge(Service.SCHEDULER)
    if taken.mirrors_added:
        runtime.nudge(Service.DELIVERY)
    return taken
