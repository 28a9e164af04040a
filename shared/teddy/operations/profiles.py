"""Creating, changing, showing and deleting profiles."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import Field, ValidationError
from sqlalchemy import select

from teddy.agents import registry
from teddy.contracts.channels import AgentChannel, AppriseChannel
from teddy.contracts.profile import PROFILE_NAME, VOICE_LENGTH, ProfileSettings
from teddy.contracts.values import Contract
from teddy.conversations import sources
from teddy.conversations.tables import sessions
from teddy.db.database import Transaction
from teddy.db.scrub import scrub
from teddy.errors import Conflict, Invalid, NotFound, TeddyError
from teddy.language import secrets
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.profiles.rules import schedule
from teddy.queues import Service
from teddy.runs import jobs, switches
from teddy.runtime import Runtime
from teddy.status import projection
from teddy.status.tables import history


class ProfileView(Contract):
    name: str
    timezone: str | None
    daily_tokens: int | None = None
    ambient: dict[str, Any]
    dreaming: dict[str, Any]
    """Its channel shows no secret and no full address."""
    memory: dict[str, Any] = Field(default_factory=dict)
    paused_until: datetime | None
    next_slots: list[datetime]
    """The next three Dreaming slots, in local time."""
    warnings: list[str]


def check_name(name: str) -> None:
    if not re.fullmatch(PROFILE_NAME, name):
        raise TeddyError("a profile's name is up to 64 letters, digits and _ . @ -")


def create(runtime: Runtime, name: str) -> None:
    check_name(name)
    with runtime.db.write() as tx:
        if not profiles.create(tx, name):
            raise Conflict("that name is taken")


def put(runtime: Runtime, name: str, changes: Mapping[str, Any]) -> ProfileView:
    """Creates the profile if need be, and merges the changes into its settings."""
    check_name(name)
    if isinstance(dreaming := changes.get("dreaming"), Mapping) and "channel" in dreaming:
        _vet_channel(runtime, name, changes)
    with runtime.db.write() as tx:
        profiles.create(tx, name)
        old, now = profiles.get(tx, name, lock=True), tx.now()
        profile = old.with_settings(merged(old.settings, changes), now)
        profiles.save(tx, [profile])
        for job in jobs.every():
            job.after_settings(tx, old, profile, now)
        view = _view(runtime, tx, profile)
    if profile.ambient_due_at:
        runtime.nudge(Service.SCHEDULER)
    return view


def show(runtime: Runtime, name: str) -> ProfileView:
    with runtime.db.read() as tx:
        return _view(runtime, tx, profiles.get(tx, name))


def zone(runtime: Runtime, name: str) -> ZoneInfo | None:
    with runtime.db.read() as tx:
        settings = profiles.get(tx, name).settings
    return settings.zone if settings.timezone else None


def names(runtime: Runtime, after: str = "", limit: int | None = None) -> list[str]:
    with runtime.db.read() as tx:
        return profiles.names(tx, after, limit)


def find(runtime: Runtime, part: str, limit: int, skipped: int = 0) -> tuple[list[str], int]:
    """Names that hold `part` in any case, in a person's order, and how many there are in all."""
    with runtime.db.read() as tx:
        return profiles.find(tx, part, limit, skipped)


def has_conversations(runtime: Runtime, name: str) -> bool:
    with runtime.db.read() as tx:
        own = sessions.c.profile_id == profiles.get(tx, name).id
        return bool(tx.scalars(select(sessions.c.id).where(own).limit(1)))


def source_count(runtime: Runtime, name: str) -> int:
    with runtime.db.read() as tx:
        return sources.count(tx, profiles.get(tx, name).id)


def delete(runtime: Runtime, name: str) -> None:
    """Deletes all that belongs to the profile. The default profile comes back empty."""
    with runtime.db.write() as tx:
        profile = profiles.get(tx, name, lock=True)
        profiles.remove(tx, profile)
        projection.remove(tx, history.c.profile_id == profile.id)
    scrub(runtime.db)


def merged(settings: ProfileSettings, changes: Mapping[str, Any]) -> ProfileSettings:
    try:
        new = settings.merged(changes)
        if (voice := secrets.mask(new.dreaming.instructions)) != new.dreaming.instructions:
            return new.merged({"dreaming": {"instructions": voice[:VOICE_LENGTH]}})
    except ValidationError as error:
        raise Invalid(error.errors()) from None
    return new


def _vet_channel(runtime: Runtime, name: str, changes: Mapping[str, Any]) -> None:
    """Only Apprise can judge its URLs, and it takes too long to load for a lock to be held."""
    try:
        with runtime.db.read() as tx:
            present = profiles.get(tx, name).settings
    except NotFound:
        present = ProfileSettings()
    channel = merged(present, changes).dreaming.channel
    if isinstance(channel, AgentChannel) and channel.kind not in registry.known():
        raise Invalid.at("dreaming.channel.kind", "Teddy knows no such channel or agent")
    if isinstance(channel, AppriseChannel):
        from apprise import Apprise

        if Apprise.instantiate(channel.url) is None:
            raise Invalid.at(
                "dreaming.channel.url",
                "Apprise cannot use it; its service is unknown or needs "
                "another package, or a part of the URL is missing",
            )


def _offer(runtime: Runtime, profile: Profile) -> list[str]:
    if not profile.settings.dreams or profile.embedded_writer or runtime.settings.model_url:
        return []
    return [
        "No chat model is set, so Dreaming cannot write. The embedded writer needs none: "
        "`teddy profile dreaming.writer=embedded`."
    ]


def _view(runtime: Runtime, tx: Transaction, profile: Profile) -> ProfileView:
    now, settings = tx.now(), profile.settings
    slots = profile.schedule.next_slots(now, 3) if profile.schedule else []
    paused_until = max(profile.paused_until, switches.paused_until(tx))
    return ProfileView(
        name=profile.name,
        **settings.shown(),
        paused_until=paused_until if paused_until > now else None,
        next_slots=[slot.astimezone(settings.zone) for slot in slots],
        warnings=[*schedule.warnings(profile.name, settings, now), *_offer(runtime, profile)],
    )
